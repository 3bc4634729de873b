// The keys that a driver is given. They are stored data, described in docs/database-format.md.
import { type Command, digestOf, escapeName, type RuleSpec } from '@weirkit/core/internal/stores'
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
      return [keyOf(command.rule.spec, command.key, hashKeys)]
    case 'probe':
      return [PROBE_KEY]
  }
}

function keyOf(spec: RuleSpec, clientKey: string, hashKeys: boolean): string {
  const key = `v1:${spec.id}:${hashKeys ? digestOf(clientKey) : clientKey.replace(UNPRINTABLE, escapeName)}`
  return key.length <= MAX_KEY_LENGTH ? key : `v1:${digestOf(key)}`
}
