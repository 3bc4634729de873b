const DIGIT_BITS = 11
const RADIX = 1 << DIGIT_BITS
/** Keys are split in two, as bitwise operators take only 32 bits. */
const LOW_RANGE = 2 ** (2 * DIGIT_BITS)

/**
 * The indexes of `keys`, whole numbers below 2^53, in the order of their values. Equal keys keep their order.
 * It is a radix sort, because sorting with a comparison function would be a large part of a replay's time.
 */
export function orderOf(keys: Float64Array): Uint32Array {
  const { length } = keys
  let order = new Uint32Array(length)
  let spare = new Uint32Array(length)
  const low = new Int32Array(length)
  const high = new Int32Array(length)
  for (let i = 0; i < length; i++) {
    order[i] = i
    high[i] = Math.floor(keys[i]! / LOW_RANGE)
    low[i] = keys[i]! - high[i]! * LOW_RANGE
  }
  for (const part of [low, high]) {
    // Digits that all keys share are skipped, and the times of one run share most of theirs.
    for (
      let varying = varyingBits(part), shift = 0;
      varying !== 0;
      varying >>>= DIGIT_BITS, shift += DIGIT_BITS
    ) {
      if (varying % RADIX === 0) continue
      distribute(part, shift, order, spare)
      ;[order, spare] = [spare, order]
    }
  }
  return order
}

function varyingBits(values: Int32Array): number {
  let bits = 0
  for (let i = 1; i < values.length; i++) bits |= values[i]! ^ values[0]!
  return bits
}

function distribute(values: Int32Array, shift: number, from: Uint32Array, to: Uint32Array): void {
  const starts = new Uint32Array(RADIX + 1)
  for (let i = 0; i < values.length; i++) starts[((values[i]! >> shift) & (RADIX - 1)) + 1]!++
  for (let digit = 1; digit < RADIX; digit++) starts[digit]! += starts[digit - 1]!
  for (let i = 0; i < from.length; i++) to[starts[(values[from[i]!]! >> shift) & (RADIX - 1)]!++] = from[i]!
}
