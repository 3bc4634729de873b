/** A batch of values up to this size is small, however many it has. */
const SMALL_VALUE_BYTES = 2048

const MAX_KEYS = 20_000

/**
 * Remembers which keys have large values: long logs, and many leases. Clients decide how long those get,
 * and a full batch of them could take longer than the timeout, which would pass for an outage.
 */
export class ValueSizes {
  private readonly sizes = new Map<string, number>()

  note(key: string, value: Uint8Array | undefined): void {
    const { sizes } = this
    sizes.delete(key)
    if (value === undefined || value.byteLength <= SMALL_VALUE_BYTES) return
    // A map keeps its order, so the first key is the one that was read longest ago.
    if (sizes.size === MAX_KEYS) sizes.delete(sizes.keys().next().value!)
    sizes.set(key, value.byteLength)
  }

  /** The size of the key's value when it was last read, or 0 if that was small. */
  bytesOf(key: string): number {
    return this.sizes.get(key) ?? 0
  }
}
