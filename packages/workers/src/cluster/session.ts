import { Check, CompiledRule } from '@weirkit/core/internal'
import { systemClock, Warnings } from '@weirkit/core/internal/runtime'
import {
  engine,
  type MemoryConnection,
  type MemoryStore,
  type StoreConnection,
} from '@weirkit/core/internal/stores'
import { uptimeMs } from '../uptime.js'
import { HeldSlots } from './held-slots.js'
import type { OverridePages } from './override-pages.js'
import {
  ADJUST,
  BAN,
  CONSUME,
  type Operation,
  type OperationResult,
  PEEK,
  RESET,
  Reader,
  type Reply,
  type Request,
  SYSTEM_TIME,
  TOO_LATE,
  writeAnswer,
} from './protocol.js'

export type Outcome = Pick<Reply, 'error' | 'baseTime' | 'answers' | 'results' | 'fullAt'>

/** The primary's end of one worker's link: it carries the worker's calls out on the memory store. */
export class Session {
  private readonly onSystemClock: MemoryConnection
  /** For limiters with a clock of their own. Opened at need: a second clock slows the store's sweeping. */
  private onOwnClock: MemoryConnection | undefined = undefined
  /** What that connection's clock says: the time of the call in hand, or else of the last that was no peek. */
  private ownClockTime = 0
  private readonly rules: CompiledRule[] = []
  private readonly held = new HeldSlots()
  private full = false

  constructor(
    private readonly store: MemoryStore,
    private readonly overrides: OverridePages,
  ) {
    this.onSystemClock = this.connect(systemClock)
  }

  serve({ rules, firstRule, calls, operations, expiresAt }: Request): Outcome {
    rules.forEach((spec, index) => {
      this.rules[firstRule + index] ??= new CompiledRule(spec, this.onSystemClock.open(spec))
    })
    // The worker may have decided these calls by itself, so they must not be charged now.
    const late = uptimeMs() > expiresAt
    const baseTime = Date.now()
    const answers: number[] = []
    const reader = new Reader(calls)
    while (!reader.done) this.carryOut(reader, late, baseTime, answers)
    if (late) return { error: TOO_LATE }
    const outcome = { baseTime, answers, results: operations?.map((operation) => this.operate(operation)) }
    return this.full ? { ...outcome, fullAt: this.store.maxKeys } : outcome
  }

  /** The worker is gone, or can no longer be heard. */
  end(): void {
    const { onSystemClock, onOwnClock } = this
    for (const { check, delta } of this.held.releaseAll()) {
      // At time 0, so the key's own time stays as it is, whichever clock it is on.
      onSystemClock.edit(check.rule, check.key, (state) => engine.adjust(check, delta, state, 0))
    }
    onSystemClock.close()
    onOwnClock?.close()
  }

  private connect(clock: () => number): MemoryConnection {
    // A memory store warns of nothing else. The worker tells its limiters.
    const warnings = new Warnings(() => {
      this.full = true
    })
    return this.store.connect({ clock, whenDown: 'local', warnings })
  }

  private connectionAt(time: number): MemoryConnection {
    if (time === SYSTEM_TIME) return this.onSystemClock
    this.ownClockTime = time
    this.onOwnClock ??= this.connect(() => this.ownClockTime)
    return this.onOwnClock
  }

  private carryOut(reader: Reader, late: boolean, baseTime: number, answers: number[]): void {
    const verb = reader.number()
    const { ownClockTime } = this
    const connection = this.connectionAt(reader.number())

    if (verb === CONSUME || verb === PEEK) {
      const checks: Check[] = []
      for (let left = reader.number(); left > 0; left--) checks.push(this.readCheck(reader))
      if (!late) this.decide(connection, checks, verb === PEEK, baseTime, answers)
      // A peek changes nothing, so it must not let keys be swept either.
      if (verb === PEEK && ownClockTime !== 0) this.ownClockTime = ownClockTime
    } else if (verb === ADJUST) {
      // However late: nothing else would ever free a slot.
      this.adjust(connection, reader)
    } else {
      const rule = this.rules[reader.number()]!
      const key = reader.text()
      const durationMs = verb === BAN ? reader.number() : 0
      if (late) return
      if (verb === RESET) connection.reset(rule, key)
      else connection.ban(rule, key, durationMs)
    }
  }

  private operate(operation: Operation): OperationResult {
    if (operation.kind === 'overrides') return this.overrides.serve(operation.request)
    const { kind, time, rule, key } = operation
    const { ownClockTime } = this
    const connection = this.connectionAt(time)
    if (kind === 'unban') {
      connection.unban(this.rules[rule]!, key)
      return {}
    }
    const status = connection.inspect(this.rules[rule]!, key)
    if (ownClockTime !== 0) this.ownClockTime = ownClockTime
    return status
  }

  private readCheck(reader: Reader): Check {
    const rule = this.rules[reader.number()]!
    return new Check(rule, reader.text(), reader.number(), reader.number(), reader.number())
  }

  private decide(
    connection: StoreConnection,
    checks: readonly Check[],
    peek: boolean,
    baseTime: number,
    answers: number[],
  ): void {
    connection.decide(checks, peek)
    for (const check of checks) {
      // Only a check that was charged has a generation.
      if (check.rule.holdsSlots && check.generation !== 0) this.held.change(check, check.cost)
      writeAnswer(answers, check, baseTime)
    }
  }

  private adjust(connection: StoreConnection, reader: Reader): void {
    const check = this.readCheck(reader)
    check.chargedAt = reader.number()
    check.generation = reader.number()
    const asked = reader.number()
    // A worker's last messages can arrive after its exit, when its slots are already free.
    const delta = check.rule.holdsSlots ? this.held.change(check, asked) : asked
    connection.adjust([{ check, delta }])
  }
}
