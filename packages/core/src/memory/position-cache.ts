/** A `Map` of this many keys takes about a megabyte, and rehashes in under a millisecond. */
export const MOST_CACHED_POSITIONS = 32_768

/**
 * Remembers where the keys of a small table are. A `Map` finds a string by the hash that V8 keeps in
 * it, which is several times quicker than hashing it again in JavaScript.
 */
export class PositionCache {
  /** For each rule, the positions by key. */
  private readonly positions: Map<string, number>[] = []
  /** For each position that is cached, the map that holds it. */
  private readonly mapOfPosition = new Map<number, Map<string, number>>()

  get(rule: number, key: string): number | undefined {
    return this.positions[rule]?.get(key)
  }

  add(rule: number, key: string, position: number): void {
    this.positions[rule] ??= new Map()
    this.mapOfPosition.set(position, this.positions[rule].set(key, position))
  }

  /** Call this before a key leaves its position. */
  drop(key: string, position: number): void {
    this.mapOfPosition.get(position)?.delete(key)
    this.mapOfPosition.delete(position)
  }
}
