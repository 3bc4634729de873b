/** The most clients that may be refused while `percent` of them never are. */
export function tolerated(clients: number, percent: number): number {
  // In whole millionths of a percent: 100 − 99.9 is not 0.1 in binary.
  return Number((BigInt(clients) * BigInt(100e6 - Math.round(percent * 1e6))) / 100_000_000n)
}

/**
 * Bisects for a limit from 0 to `most` that is enough while the one below it is not, starting from `guess`.
 * It calls `isEnough` on both of those. Resolves to `undefined` if even `most` is not enough.
 */
export async function smallestLimit(
  guess: number,
  most: number,
  isEnough: (limit: number) => Promise<boolean>,
): Promise<number | undefined> {
  let tooLow = -1
  let enough = Math.min(Math.max(guess, 1), most)
  for (let doublings = 0; !(await isEnough(enough)); doublings++) {
    // Another rule or a fixed burst may be what refuses, and then no number of doublings would help.
    if (enough === most || (doublings === 2 && !(await isEnough(most)))) return undefined
    tooLow = enough
    enough = Math.min(enough * 2, most)
  }
  while (enough - tooLow > 1) {
    const middle = Math.floor((tooLow + enough) / 2)
    if (await isEnough(middle)) enough = middle
    else tooLow = middle
  }
  return enough
}
