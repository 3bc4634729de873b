// Whole-number arithmetic whose products may pass 2^53. Doubles serve while they are exact; BigInt
// takes over beyond. A quotient past 2^53 is rounded, and callers only compare it or cap it.

const SAFE = Number.MAX_SAFE_INTEGER

/** ⌊(a × b + c) / divisor⌋, for a × b + c ≥ 0. */
export function divideDown(a: number, b: number, c: number, divisor: number): number {
  const product = a * b
  if (product <= SAFE && product + c <= SAFE) return Math.floor((product + c) / divisor)
  return Number((BigInt(a) * BigInt(b) + BigInt(c)) / BigInt(divisor))
}

/** ⌈(a × b + c) / divisor⌉, for a × b + c ≥ 0. */
export function divideUp(a: number, b: number, c: number, divisor: number): number {
  return divideDown(a, b, c + divisor - 1, divisor)
}

/** (a × b + c) mod divisor, for c ≥ 0. */
export function remainder(a: number, b: number, c: number, divisor: number): number {
  const total = a * b + c
  // `%` on doubles is a slow library call.
  if (total <= SAFE) return total - Math.floor(total / divisor) * divisor
  return Number((BigInt(a) * BigInt(b) + BigInt(c)) % BigInt(divisor))
}
