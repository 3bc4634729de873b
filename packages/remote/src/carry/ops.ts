// What carrying asks of a store, beside operations on keys. Both travel alone, to partition 0. Their `name` is the
// start of a rule's id, which no change of policy touches: `<limiter>:<rule>`.

/** Reads a rule's note, which it may first replace. Doing it twice changes nothing more. */
export interface NoteOp {
  readonly kind: 'note'
  readonly name: string
  /** It is only made if the store still has `expected`, which is `''` for no note. */
  readonly write?: { readonly expected: string; readonly text: string; readonly keepMs: number }
}

export interface NoteReply {
  /** What the store has afterwards, or `''`. */
  readonly text: string
  /** The store's time. */
  readonly now: number
}

/** Looks through the keys of a rule that has no note. The result is `undefined` if the store can't see them all. */
export interface LookOp {
  readonly kind: 'look'
  readonly name: string
}

/** Some of a rule's keys that a look has found. */
export interface Sighting {
  /** `<algorithm>:<span>`, as in their names. */
  readonly counter: string
  /** How they name their clients. In Redis an id may look just like a digest. */
  readonly clients: 'clear' | 'digests' | 'either'
  /** When the last of them expires. */
  readonly until: number
}
