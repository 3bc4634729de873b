import { type Ask, keysOf, type Op, type RuleKey, type RuleSpec } from '@weirkit/core/internal'
import type { Hashing } from '../digests.js'
import { type Call, Failure, type Layer, type RemoteOp, type RemoteResult } from '../layer.js'
import { partitionOf, type Transport } from '../transport.js'
import { isSameForm } from './forms.js'
import type { Note } from './note.js'
import { NoteKeeper } from './note-keeper.js'
import { Seeder } from './seeder.js'

interface CarriedRule {
  readonly keeper: NoteKeeper
  /** `undefined` while the rule has no other form, which is nearly always. */
  seeder: Seeder | undefined
}

/**
 * Makes a rule's state follow its name. The store notes which forms each rule has had, and while another may hold
 * anything, a client is seeded from it before its first decision.
 */
export class Carry implements Layer {
  private readonly rules = new WeakMap<RuleSpec, CarriedRule>()

  /** @param hashingThen what the store's options meant to a release from before the notes */
  constructor(
    private readonly inner: Layer,
    private readonly transport: Transport,
    private readonly hashing: Hashing,
    private readonly hashingThen: Hashing,
  ) {}

  open(spec: RuleSpec): void {
    if (!this.transport.keepsNotes) return
    const onRead = (note: Note, now: number) => this.follow(rule, spec, note, now)
    const keeper = new NoteKeeper(this.inner, spec, this.hashing, this.hashingThen, onRead)
    const rule: CarriedRule = { keeper, seeder: undefined }
    this.rules.set(spec, rule)
  }

  run(op: RemoteOp, call: Call): Promise<RemoteResult> {
    switch (op.kind) {
      case 'decide':
        return this.isReady(op.asks, call) ? this.inner.run(op, call) : this.runCarried(op, call)
      case 'adjust': {
        if (op.delta <= 0 || op.rule.holdsSlots || this.isReady([op], call)) return this.inner.run(op, call)
        // A charge that came before the seeding would be lost in it, but one must be sent whatever happens.
        const send = () => this.inner.run(op, call)
        return this.prepare(op, call).then(send, send)
      }
      case 'inspect':
      case 'ban':
      case 'unban':
      case 'reset':
        return this.rules.has(op.rule.spec) ? this.runCarried(op, call) : this.inner.run(op, call)
      default:
        return this.inner.run(op, call)
    }
  }

  /** Whether the asks can go to the store as they are. */
  private isReady(asks: readonly Ask[], call: Call): boolean {
    const time = call.time ?? Date.now()
    let isReady = true
    for (let i = 0; i < asks.length; i++) {
      const ask = asks[i]!
      const rule = this.rules.get(ask.rule.spec)
      if (rule === undefined) continue
      rule.keeper.allowFor(ask)
      if (!rule.keeper.isCurrent(time, call) || rule.seeder?.needs(ask, givenKeyOf(ask, call)))
        isReady = false
    }
    return isReady
  }

  private async runCarried(op: Op, call: Call): Promise<RemoteResult> {
    let status: RemoteResult
    try {
      status = await this.prepare(op, call)
    } catch (failure) {
      // The operation itself has not been sent, so no late result is its own.
      throw failure instanceof Failure ? new Failure(failure.kind, failure.cause) : failure
    }
    return status ?? this.inner.run(op, call)
  }

  /** Does what has to come before an operation. An inspection that spans several forms is answered here. */
  private async prepare(op: Op, call: Call): Promise<RemoteResult> {
    const results = await Promise.all(
      keysOf(op).map(async (keyed) => {
        const rule = this.rules.get(keyed.rule.spec)
        if (rule === undefined) return undefined
        await this.readNote(rule.keeper, op, call)
        const givenKey = givenKeyOf(keyed, call)
        if (op.kind === 'inspect') return rule.seeder?.inspect(op, givenKey, call)
        if (op.kind === 'ban' || op.kind === 'unban' || op.kind === 'reset')
          await rule.seeder?.change(op, givenKey, call)
        else await rule.seeder?.seed(keyed as Ask, givenKey, call)
        return undefined
      }),
    )
    return results[0]
  }

  private async readNote(keeper: NoteKeeper, op: Op, call: Call): Promise<void> {
    // What an operator does must also reach a form that came into use a moment ago.
    const isChange = op.kind === 'ban' || op.kind === 'unban' || op.kind === 'reset'
    if (!isChange && keeper.isCurrent(call.time ?? Date.now(), call)) return
    try {
      await keeper.refresh(call, op.kind === 'ban' ? op.durationMs : 0)
    } catch (failure) {
      const { kind } = failure as Failure
      if (kind !== 'rejected' && partitionOf(op, this.transport) === 0) throw failure
      // The key's own part of the store may work, and then decides better than this process could alone.
      keeper.doWithout()
      if (kind === 'unanswered' && !isChange) throw failure
    }
  }

  private follow(rule: CarriedRule, spec: RuleSpec, { changedAt, forms }: Note, now: number): void {
    const others = forms.filter((form) => !isSameForm(form, rule.keeper.form))
    if (others.length === 0) {
      rule.seeder = undefined
      return
    }
    if (rule.seeder?.changedAt !== changedAt || rule.seeder.forms.length !== others.length)
      rule.seeder = new Seeder(this.inner, this.transport, spec, changedAt, others)
    rule.seeder.markMs = Math.max(...others.map(({ until }) => until)) - now
  }
}

/** The key as the limiter gave it, before any digest took its place. */
function givenKeyOf({ rule, key }: RuleKey, { given }: Call): string {
  return (given && keysOf(given).find((each) => each.rule === rule)?.key) ?? key
}
