/** A `Map` of this many keys takes about a megabyte, and rehashes in under a millisecond. */
export const MOST_CACHED_SLOTS = 32_768

/**
 * Remembers where the keys of a small table are. A `Map` finds a string by the hash that V8 keeps in
 * it, which is several times quicker than hashing it again in JavaScript.
 */
export class SlotCache {
  /** For each rule, the slots by key. */
  private readonly slots: Map<string, number>[] = []
  /** For each slot that is cached, the map that holds it. */
  private readonly mapOfSlot = new Map<number, Map<string, number>>()

  get(rule: number, key: string): number | undefined {
    return this.slots[rule]?.get(key)
  }

  add(rule: number, key: string, slot: number): void {
    this.slots[rule] ??= new Map()
    this.mapOfSlot.set(slot, this.slots[rule].set(key, slot))
  }

  /** Call this before a key leaves its slot. */
  drop(key: string, slot: number): void {
    this.mapOfSlot.get(slot)?.delete(key)
    this.mapOfSlot.delete(slot)
  }
}
