import { codedError } from '../errors.js'
import type { LimiterCore } from '../limiter/core.js'
import { type RawOptions, readOptions } from '../options/checks.js'
import { isInForce, pageOf, type StoredOverride, type StoredTarget } from '../overrides/format.js'
import type { ListedOverride, Overrides } from '../overrides/override.js'
import { DELETE_OPTIONS, onlyRuleOf, parseOverride, parseTarget, SET_OPTIONS } from '../overrides/parse.js'
import { hashOf } from '../rules/digests.js'
import { rulesNamed } from '../rules/policy.js'
import type { ClientNames } from './client-names.js'

const ADVICE = { key: '`id`', ttl: '`duration`', expiresAt: '`duration`', reason: '`note`' }

/** A limiter's `overrides`. When the limiter is off, they check their arguments and do nothing more. */
export function overrideControls<S>(core: LimiterCore<S>, names: ClientNames<S>): Overrides<string> {
  const { resolver } = names
  const source = core.overrides?.source

  function requireOption(): void {
    if (core.hasOverrides) return
    throw codedError(
      'WEIRKIT_OVERRIDES_OFF',
      'This limiter has no overrides. Give it `overrides: true`, in every process that should follow them.',
    )
  }

  function read(value: unknown, known: readonly string[]): [RawOptions, StoredTarget] {
    requireOption()
    const options = readOptions(value, known, '', ADVICE)
    return [options, parseTarget(options, names)]
  }

  function edit(target: StoredTarget, rule: unknown, adds: StoredOverride | undefined, now: number) {
    const only = onlyRuleOf(resolver)
    const isSameTarget = matcherOf(target)
    // Where there is one rule, naming it and leaving it out come to the same.
    const removes = (each: StoredOverride) => (each.rule ?? only) === (rule ?? only) && isSameTarget(each)
    return source?.edit({ page: pageOf(target), removes, adds, now }) ?? false
  }

  function listed(override: StoredOverride): ListedOverride<string> {
    const { key, digest, label, ip, everyone, rule, limit, burst, block, note, setAt, expiresAt } = override
    const client = key === undefined ? digest && { id: digest, hashed: true } : names.clientOf(key)
    const fields = Object.entries({ ip, everyone, label, ...client, rule, limit, burst, block, note })
    const given = Object.fromEntries(fields.filter(([, value]) => value !== undefined))
    return { ...given, setAt, expiresAt } as ListedOverride<string>
  }

  return {
    async set(value) {
      const [options, target] = read(value, SET_OPTIONS)
      const { override, rules } = parseOverride(options, target, resolver, core.clock())
      // A store may hold less under a rule than the rule's algorithm allows.
      for (const { spec } of rules) core.open(spec, override.limit)
      await edit(target, override.rule, override, override.setAt)
    },

    async delete(value) {
      const [{ rule }, target] = read(value, DELETE_OPTIONS)
      if (await edit(target, rule, undefined, core.clock())) return true
      // An override can outlive its rule, so an unknown name is a mistake only if it found nothing.
      const rules = resolver.rules.map(({ compiled }) => compiled)
      if (rule !== undefined) rulesNamed(rules, rule)
      return false
    },

    async list() {
      requireOption()
      await source?.refresh()
      const now = core.clock()
      const inForce = source?.copy.pages.flat().filter((each) => isInForce(each, now)) ?? []
      return inForce.sort((a, b) => a.setAt - b.setAt).map(listed)
    },
  }
}

/** An id is one target whether it is kept as a key or as a digest, as `hashKeys` may have changed. */
function matcherOf({ key, digest, ip, everyone }: StoredTarget): (override: StoredOverride) => boolean {
  if (key !== undefined) {
    const hash = hashOf(key)
    return (each) => each.key === key || each.digest === hash
  }
  if (digest !== undefined)
    return (each) => (each.key === undefined ? each.digest : hashOf(each.key)) === digest
  return (each) => each.ip === ip && each.everyone === everyone
}
