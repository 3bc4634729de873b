import type { Command, RuleSpec } from '@weirkit/core/internal/stores'
import { type Layout, shardOf } from './layout.js'
import {
  ADJUST,
  type Amounts,
  BAN,
  CONSUME,
  CONSUME_PART,
  HEADER_LENGTH,
  INSPECT,
  LEASE,
  type OperationOptions,
  PEEK,
  REFUSE_PART,
  RESET,
  UNBAN,
} from './protocol.js'

const DECIDING_VERBS = { consume: CONSUME, part: CONSUME_PART, 'refused-part': REFUSE_PART, peek: PEEK }
const KEY_VERBS = { reset: RESET, unban: UNBAN, inspect: INSPECT }

const NO_AMOUNTS: Amounts = { limit: 0, capacity: 0, cost: 0 }

/** What a request holds so far for the rules of one id. */
interface Section {
  readonly id: string
  /** By the client's key, which is much quicker to look up than the whole name. */
  readonly keyPositions: Map<string, number>
  /** The last operation without options, and its position. Most calls ask for the same again. */
  spec: RuleSpec | undefined
  verb: number
  amounts: Amounts
  position: number
}

/** Writes commands as one call of the script, as `protocol.ts` describes. Lua counts from 1. */
export class Request {
  readonly keys: string[]
  /** For each command, where its numbers begin. */
  private readonly starts: number[] = []
  private readonly numbers: number[] = []
  private readonly sections: Section[] = []
  private operations = ''
  private lastPosition = HEADER_LENGTH

  /** @param times where on Redis's clock calendars may be needed */
  constructor(
    private readonly layout: Layout,
    receiptKey: string,
    private readonly times: readonly number[],
  ) {
    this.keys = [receiptKey]
  }

  add(command: Command): void {
    const { layout, numbers } = this
    this.starts.push(numbers.length)
    numbers.push(command.kind === 'decide' ? command.checks.length : command.kind === 'probe' ? 0 : 1)
    if (command.kind === 'decide') {
      const verb = DECIDING_VERBS[command.mode]
      for (const check of command.checks) {
        const options = check.rule.holdsSlots ? { holder: layout.uniqueName(check.leaseId) } : undefined
        this.addKey(verb, check.rule.spec, check.key, check, options)
      }
    } else if (command.kind === 'adjust') {
      const { check, delta } = command
      const { chargedAt, generation } = check
      this.addKey(ADJUST, check.rule.spec, check.key, check, { delta, chargedAt, generation })
    } else if (command.kind === 'lease') {
      const { check, amount, earlierAmounts } = command
      const holder = layout.uniqueName(check.leaseId)
      this.addKey(LEASE, check.rule.spec, check.key, check, { holder, amount, earlierAmounts })
    } else if (command.kind === 'ban') {
      this.addKey(BAN, command.rule.spec, command.key, NO_AMOUNTS, { durationMs: command.durationMs })
    } else if (command.kind === 'reset' || command.kind === 'unban' || command.kind === 'inspect') {
      this.addKey(KEY_VERBS[command.kind], command.rule.spec, command.key, NO_AMOUNTS, undefined)
    }
  }

  /** The names of the keys of the command that was added as number `index`. */
  keysOf(index: number): string[] {
    const { keys, numbers } = this
    const start = this.starts[index]!
    return Array.from({ length: numbers[start]! }, (_, i) => keys[numbers[start + 1 + 2 * i]! - 1]!)
  }

  arguments(deadline: number, id: number, receiptMs: number): string[] {
    return [`[${deadline},${id},"${receiptMs}"${this.operations}]`, String.fromCharCode(...this.numbers)]
  }

  private addKey(
    verb: number,
    spec: RuleSpec,
    key: string,
    amounts: Amounts,
    options: OperationOptions | undefined,
  ): void {
    const rule = this.layout.ruleOf(spec)
    const section = this.sectionOf(spec.id)
    let keyPosition = section.keyPositions.get(key)
    if (keyPosition === undefined) {
      const suffix = this.layout.suffixOf(key)
      keyPosition = this.keys.push(rule.keyPrefixes[shardOf(suffix)] + suffix)
      section.keyPositions.set(key, keyPosition)
    }
    if (
      options !== undefined ||
      section.spec !== spec ||
      section.verb !== verb ||
      differ(section.amounts, amounts)
    ) {
      this.operations += `,${rule.operation(verb, amounts, options, this.times)}`
      section.spec = options === undefined ? spec : undefined
      section.verb = verb
      section.amounts = amounts
      section.position = ++this.lastPosition
    }
    this.numbers.push(keyPosition, section.position)
  }

  private sectionOf(id: string): Section {
    for (const section of this.sections) if (section.id === id) return section
    const section = {
      id,
      keyPositions: new Map(),
      spec: undefined,
      verb: 0,
      amounts: NO_AMOUNTS,
      position: 0,
    }
    this.sections.push(section)
    return section
  }
}

function differ(a: Amounts, b: Amounts): boolean {
  return a.cost !== b.cost || a.limit !== b.limit || a.capacity !== b.capacity
}
