const RADIX = 2048

/** The indexes of `keys` in the order of their values, which are whole numbers. Equal keys keep their order. */
export function orderOf(keys: Float64Array): Uint32Array {
  const { length } = keys
  let order = new Uint32Array(length)
  let least = Infinity
  let most = -Infinity
  let sorted = true
  for (let i = 0; i < length; i++) {
    const key = keys[i]!
    order[i] = i
    if (key < least) least = key
    if (key < most) sorted = false
    else most = key
  }
  if (sorted) return order

  let spare = new Uint32Array(length)
  const digits = new Uint16Array(length)
  for (let unit = 1; unit <= most - least; unit *= RADIX) {
    const scale = 1 / unit
    for (let i = 0; i < length; i++) digits[i] = ((keys[i]! - least) * scale) & (RADIX - 1)
    distribute(digits, order, spare)
    ;[order, spare] = [spare, order]
  }
  return order
}

function distribute(digits: Uint16Array, from: Uint32Array, to: Uint32Array): void {
  const starts = new Uint32Array(RADIX + 1)
  for (let i = 0; i < digits.length; i++) starts[digits[i]! + 1]!++
  for (let digit = 1; digit < RADIX; digit++) starts[digit]! += starts[digit - 1]!
  for (let i = 0; i < from.length; i++) to[starts[digits[from[i]!]!]!++] = from[i]!
}
