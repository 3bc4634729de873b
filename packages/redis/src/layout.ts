// The names of keys. They are stored data, described in docs/redis-keys.md: later releases must find them.
import { createHash } from 'node:crypto'
import { escapeName } from '@weirkit/core/internal/stores'

/**
 * A Cluster runs a script on one slot at a time, so keys are gathered under a few hash tags, where
 * they can travel together. Tag i has a slot near the middle of the i-th sixteenth of all slots.
 */
const TAGS = 'ma qp dj wz lg pv uh iy ly ph uv yc rz qn dt ha'.split(' ')

export const SHARDS: number = TAGS.length

const UNPRINTABLE = /[^!-$&-~]/g

export class Layout {
  constructor(
    private readonly prefix: string,
    private readonly hashKeys: boolean,
  ) {}

  /** A client's key as it ends the name of a Redis key. Clients would mangle a lone surrogate. */
  tailOf(key: string): string {
    if (this.hashKeys) return createHash('sha256').update(key, 'utf16le').digest('base64url')
    return key.search(UNPRINTABLE) < 0 ? key : key.replace(UNPRINTABLE, escapeName)
  }

  /** What comes before the tail, for each shard. */
  stemsOf(ruleId: string): string[] {
    return TAGS.map((tag) => `${this.prefix}v1:{${tag}}:${ruleId}:`)
  }

  /** What comes before the id of a request, in the key that keeps its reply. */
  receiptStem(shard: number): string {
    return `${this.prefix}v1:{${TAGS[shard]}}:!`
  }
}

/** FNV-1a, folded. It ignores the rule, so all the rules of one client are in one slot. */
export function shardOf(tail: string): number {
  let hash = 0x811c9dc5
  for (let i = 0; i < tail.length; i++) hash = Math.imul(hash ^ tail.charCodeAt(i), 0x01000193)
  return (hash ^ (hash >>> 16)) & (SHARDS - 1)
}
