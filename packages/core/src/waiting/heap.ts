export interface Ranked {
  readonly priority: number
  readonly order: number
  heapIndex: number
}

export function precedes(one: Ranked, other: Ranked): boolean {
  return one.priority === other.priority ? one.order < other.order : one.priority > other.priority
}

/** A binary heap of calls, in the order in which they are served. Each knows its place, so any can leave. */
export class Heap<T extends Ranked> {
  private readonly waiters: T[] = []

  get first(): T | undefined {
    return this.waiters[0]
  }

  add(waiter: T): void {
    this.raise(waiter, this.waiters.length)
  }

  remove({ heapIndex }: T): void {
    const { waiters } = this
    const last = waiters.pop()!
    if (heapIndex === waiters.length) return
    // The gap sinks to the bottom, where the last call nearly always belongs.
    let gap = heapIndex
    for (let child = 2 * gap + 1; child < waiters.length; child = 2 * gap + 1) {
      if (child + 1 < waiters.length && precedes(waiters[child + 1]!, waiters[child]!)) child++
      this.put(waiters[child]!, gap)
      gap = child
    }
    this.raise(last, gap)
  }

  private raise(waiter: T, from: number): void {
    let index = from
    while (index > 0) {
      const parent = (index - 1) >> 1
      if (!precedes(waiter, this.waiters[parent]!)) break
      this.put(this.waiters[parent]!, index)
      index = parent
    }
    this.put(waiter, index)
  }

  private put(waiter: T, index: number): void {
    this.waiters[index] = waiter
    waiter.heapIndex = index
  }
}
