/** A client, and how often it has been counted. */
export interface Hitter {
  readonly key: string
  /** The rule that it was last counted under. */
  rule: string
  /** What it has had since it was last let in, so never more than it has had in all. */
  count: number
  /** The most that it can have had before then. */
  readonly missed: number
}

/**
 * Finds the most frequent keys of a stream, in fixed memory. It is the Space-Saving algorithm, except that
 * it evicts half of its keys at once, which needs no ordered structure. A key that makes up more than
 * `2 / capacity` of the stream is always kept.
 */
export class HeavyHitters {
  private hitters = new Map<string, Hitter>()
  /** The most that a key which is not kept can have had. */
  private floor = 0

  constructor(private readonly capacity: number) {}

  add(key: string, rule: string, weight: number): void {
    const known = this.hitters.get(key)
    if (known !== undefined) {
      known.count += weight
      known.rule = rule
      return
    }
    if (this.hitters.size >= this.capacity) this.keepOnly(this.capacity / 2)
    // A key may be a slice of a far longer string, all of which it would keep alive. This makes a copy.
    const copy = ` ${key}`.slice(1)
    this.hitters.set(copy, { key: copy, rule, count: weight, missed: this.floor })
  }

  keepOnly(size: number): void {
    const most = ({ count, missed }: Hitter) => count + missed
    const ranked = [...this.hitters.values()].sort((a, b) => most(b) - most(a) || b.count - a.count)
    if (ranked.length <= size) return
    this.floor = most(ranked[size]!)
    this.hitters = new Map(ranked.slice(0, size).map((hitter) => [hitter.key, hitter]))
  }

  values(): Iterable<Hitter> {
    return this.hitters.values()
  }
}
