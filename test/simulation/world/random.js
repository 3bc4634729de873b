import { createHash } from 'node:crypto'

/** Random numbers (xorshift) for one user of one seed. As each has its own, a new one changes no other's choices. */
export function randomFor(seed, user) {
  let state = createHash('sha1').update(`${seed} ${user}`).digest().readInt32LE() || 1
  const next = () => {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return (state >>> 0) / 2 ** 32
  }
  const between = (least, most) => least + Math.floor(next() * (most - least + 1))
  const oneOf = (values) => values[between(0, values.length - 1)]
  return {
    next,
    between,
    oneOf,
    pick: (...values) => oneOf(values),
    chance: (share) => next() < share,
    times: (least, most, make) => Array.from({ length: between(least, most) }, make),
  }
}
