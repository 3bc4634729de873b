// The keys that a driver is given. They are stored data, described in docs/internals/database-format.md.
import {
  type Command,
  digestOf,
  escapeName,
  hashOf,
  type PageRequest,
  type RuleSpec,
} from '@weirkit/core/internal/stores'
import { MAX_KEY_LENGTH } from './driver.js'

/** What a health probe writes. No rule's id starts with `!`. */
const PROBE_KEY = 'v1:!probe'

/** Space and `%` are escaped too: some databases ignore trailing spaces, and `%` starts an escape. */
const UNPRINTABLE = /[^!-$&-~]/g

/** The keys that a command works on. A decision has one for each of its checks, in their order. */
export function keysOf(command: Command, hashKeys: boolean): string[] {
  switch (command.kind) {
    case 'decide':
      return command.checks.map((check) => keyOf(check.rule.spec, check.key, hashKeys))
    case 'adjust':
    case 'lease':
      return [keyOf(command.check.rule.spec, command.check.key, hashKeys)]
    case 'reset':
    case 'ban':
    case 'unban':
    case 'inspect':
      return [keyOf(command.rule.spec, command.key, hashKeys)]
    case 'overrides':
      return overrideKeys(command.request)
    case 'probe':
      return [PROBE_KEY]
  }
}

function keyOf(spec: RuleSpec, clientKey: string, hashKeys: boolean): string {
  return fitted(
    `v1:${spec.id}:${hashKeys ? `~${hashOf(clientKey)}` : clientKey.replace(UNPRINTABLE, escapeName)}`,
  )
}

/** The key of a limiter's index of overrides, and then that of the page, if one is asked for. */
function overrideKeys({ name, page }: PageRequest): string[] {
  const parts = page === undefined ? ['index'] : ['index', page]
  return parts.map((part) => fitted(`v1:!overrides:${escapeName(name)}:${part}`))
}

function fitted(key: string): string {
  return key.length <= MAX_KEY_LENGTH ? key : `v1:${digestOf(key)}`
}
