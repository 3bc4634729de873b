import type { RawOptions } from '@weirkit/core/internal'
import { type Flags, usageError } from './flags.js'
import { nameOf } from './logs/source.js'
import { loadConfig } from './replay/config.js'
import { LoggedRequest } from './replay/logged-request.js'
import { Pass } from './replay/pass.js'
import {
  appWideRules,
  declarationsIn,
  isBucket,
  isRate,
  mainRuleIndex,
  policyOf,
  withRule,
} from './replay/policy.js'
import type { Brief } from './replay/study.js'

/** Lays the flags over the config, and finds any mistake in either before a log is read. */
export async function briefOf(flags: Flags): Promise<Brief> {
  const { quota, maxKeys } = flags
  const configured = keyed(
    flags.config === undefined ? { key: 'ip' } : policyOf(await loadConfig(flags.config)),
    flags,
  )
  const mainRule = mainRuleIndex(configured, flags.rule)
  const [flag] = Object.keys(quota)
  if (flag !== undefined && flags.rule === undefined && appWideRules(configured).length > 1) {
    throw usageError(`${flags.config} has several rules. Say with --rule which one --${flag} is for.`)
  }

  const asked = withRule(configured, mainRule, quota)
  const rule = appWideRules(asked)[mainRule]!
  if (quota.burst !== undefined && !isBucket(rule) && !(flags.compare && isRate(rule))) {
    throw usageError('--burst is the capacity of a bucket. Add --algorithm token-bucket or leaky-bucket.')
  }
  // A burst is dropped where the flags have made it moot, but one that was written in error is reported.
  const dropsBurst = !isBucket(rule) && (quota.algorithm ?? quota.burst) !== undefined
  const policy = dropsBurst ? withRule(asked, mainRule, { burst: undefined }) : asked
  await new Pass(policy, maxKeys).close()

  if (flags.compare && ![...appWideRules(policy), ...routeRules(policy)].some(isRate)) {
    throw usageError('--compare needs a rule with a window, and the policy has none.')
  }
  if (flags.suggestPercent !== undefined && rule.algorithm === 'concurrency') {
    throw usageError("--suggest can't size a concurrency rule: a log doesn't say which requests overlapped.")
  }
  return {
    files: flags.files.map(nameOf),
    policy,
    comparedPolicy: flags.compare ? asked : undefined,
    mainRule,
    suggestPercent: flags.suggestPercent,
    withPeaks: flags.html !== undefined,
    maxKeys,
  }
}

function keyed(policy: RawOptions, { key, ipv6Subnet }: Flags): RawOptions {
  return {
    ...policy,
    ...(key !== undefined && { key: key === 'ip' ? key : LoggedRequest.idOf }),
    ...(ipv6Subnet !== undefined && { ipv6Subnet }),
  }
}

function routeRules(policy: RawOptions): RawOptions[] {
  return declarationsIn(policy).filter(({ limit }) => limit !== undefined)
}
