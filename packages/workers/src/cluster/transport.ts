import { codedError } from '@weirkit/core/internal/options'
import { systemClock } from '@weirkit/core/internal/runtime'
import {
  type Batch,
  type Command,
  type KeyStatus,
  type PageReply,
  type RuleSpec,
  type Transport,
  warnStoreFull,
} from '@weirkit/core/internal/stores'
import type { Link } from './link.js'
import {
  ADJUST,
  BAN,
  CONSUME,
  type Item,
  type Operation,
  type OperationResult,
  PEEK,
  RESET,
  Reader,
  readAnswer,
  SYSTEM_TIME,
  TOO_LATE,
  writeCheck,
} from './protocol.js'

/** Sends each batch as one message to the primary. */
export class ClusterTransport implements Transport {
  readonly kind = 'cluster'
  /** Small, so that the primary works on one batch while the worker fills the next. */
  readonly maxCommands = 32
  readonly maxKeys: number = Infinity
  /** The primary frees a worker's slots when that worker is gone. */
  readonly leasesSlots = false
  /** The limiter's own clock may decide, and that need not keep real time. */
  readonly cachesRefusals = false
  /** By spec, not by id: rules that share counts may still differ in their ladders. */
  private readonly ruleNumbers = new WeakMap<RuleSpec, number>()

  constructor(private readonly link: Link) {}

  open(spec: RuleSpec): void {
    this.ruleNumbers.set(spec, this.link.numberOf(spec))
  }

  partitionOf(): number {
    return 0
  }

  maxInFlight(): number {
    return 32
  }

  async send(batch: Batch): Promise<void> {
    const calls: Item[] = []
    const operations: Operation[] = []
    for (const command of batch.commands) this.write(command, calls, operations)
    const reply = await this.link.request(
      calls,
      batch.timeoutMs,
      operations.length > 0 ? operations : undefined,
    )
    const { error, answers = [], results, baseTime = 0, fullAt } = reply
    if (operations.length > 0 && error !== TOO_LATE) readResults(batch, results)
    const reader = new Reader(answers)
    for (const command of batch.commands) {
      // The primary carries out an adjustment however late it is.
      if (command.kind === 'adjust') continue
      if (error === TOO_LATE) batch.retry(command)
      else if (command.kind === 'decide')
        for (const check of command.checks) readAnswer(reader, check, baseTime)
    }
    if (fullAt === undefined) return
    for (const command of batch.commands)
      if ('context' in command) warnStoreFull(command.context.warnings, fullAt)
  }

  advise(error: unknown): string {
    return this.link.advise(error)
  }

  private write(command: Command, calls: Item[], operations: Operation[]): void {
    // Any reply at all answers a probe.
    if (command.kind === 'probe') return
    if (command.kind === 'overrides') {
      operations.push({ kind: command.kind, request: command.request })
      return
    }
    // The system's clock is left for the primary to read as it decides, so that calls from different
    // workers are decided in the order of their times. Only a limiter's own clock has to travel.
    const time = command.context.clock === systemClock ? SYSTEM_TIME : command.time
    if (command.kind === 'decide') {
      calls.push(command.mode === 'peek' ? PEEK : CONSUME, time, command.checks.length)
      for (const check of command.checks) writeCheck(calls, this.numberOf(check.rule.spec), check)
    } else if (command.kind === 'adjust') {
      const { check, delta } = command
      calls.push(ADJUST, time)
      writeCheck(calls, this.numberOf(check.rule.spec), check)
      calls.push(check.chargedAt, check.generation, delta)
    } else if (command.kind === 'reset')
      calls.push(RESET, time, this.numberOf(command.rule.spec), command.key)
    else if (command.kind === 'ban') {
      calls.push(BAN, time, this.numberOf(command.rule.spec), command.key, command.durationMs)
    } else if (command.kind === 'unban' || command.kind === 'inspect') {
      operations.push({ kind: command.kind, time, rule: this.numberOf(command.rule.spec), key: command.key })
    }
  }

  private numberOf(spec: RuleSpec): number {
    return this.ruleNumbers.get(spec)!
  }
}

function readResults(batch: Batch, results: readonly OperationResult[] | undefined): void {
  const commands = batch.commands.filter(
    ({ kind }) => kind === 'unban' || kind === 'inspect' || kind === 'overrides',
  )
  for (const [index, command] of commands.entries()) {
    if (results === undefined) {
      const message =
        'The primary runs an older weirkit, without usage, unban and overrides. Restart the primary.'
      batch.reject(command, codedError('WEIRKIT_UNSUPPORTED_VERSION', message))
    } else if (command.kind === 'inspect') command.status = results[index] as KeyStatus
    else if (command.kind === 'overrides') command.reply = results[index] as PageReply
  }
}
