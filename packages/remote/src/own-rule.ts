import { CompiledRule, type RuleSpec } from '@weirkit/core/internal'
import type { Transport } from './transport.js'

/**
 * Opens a rule under which a layer keeps counts of its own in the store.
 * @param id starts with `!`, as no id of a user's rule does
 */
export function ownRule(
  transport: Transport,
  id: string,
  kind: RuleSpec['kind'],
  windowMs: number,
): CompiledRule {
  const unused = { period: 'day', timeZone: 'UTC', leaseMs: 0 } as const
  const spec = { ...unused, id, name: id, kind, windowMs, ladderMs: [], shadow: false }
  transport.open(spec)
  return new CompiledRule(spec, -1)
}
