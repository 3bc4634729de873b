import { createHash } from 'node:crypto'
import { codedError, show } from '@weirkit/core/internal/options'
import type { RuleSpec } from '@weirkit/core/internal/stores'
import { MOST_RULES } from './layout.js'

/** The number that every thread gives a rule, whichever opens it first: the place of its id's digest. */
export function numberOfRule(digests: BigInt64Array, { id, name }: RuleSpec): number {
  const sha = createHash('sha256').update(id).digest()
  const digest = sha.readBigInt64LE(0) | 1n
  const home = sha.readUInt32LE(8)
  for (let step = 0; step < MOST_RULES; step++) {
    const place = (home + step) % MOST_RULES
    const found = Atomics.compareExchange(digests, place, 0n, digest)
    if (found === 0n || found === digest) return place
  }
  throw codedError(
    'WEIRKIT_TOO_MANY_RULES',
    `There is no room for rule ${show(name)}: a threadStore holds ${MOST_RULES} different rules in its life. Tell clients apart by key, not by the name of a limiter.`,
  )
}
