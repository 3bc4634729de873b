import type { Ask } from '@weirkit/core/internal'

/** Names one client's count under one rule, for a map in this process. */
export function idOf({ rule, key }: Pick<Ask, 'rule' | 'key'>): string {
  return `${rule.index}:${key}`
}
