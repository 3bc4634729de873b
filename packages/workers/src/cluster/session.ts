import { Check, Counter, type MemoryLedger, type MemoryStore, Warnings } from '@weirkit/core/internal'
import { uptimeMs } from '../uptime.js'
import { HeldSlots } from './held-slots.js'
import {
  ADJUST,
  BAN,
  CONSUME,
  PEEK,
  RESET,
  Reader,
  type Reply,
  type Request,
  SYSTEM_TIME,
  writeAnswer,
} from './protocol.js'

export type Outcome = Pick<Reply, 'error' | 'baseTime' | 'answers' | 'fullAt'>

/** The primary's end of one worker's link: it carries the worker's calls out on the memory store. */
export class Session {
  private readonly ledger: MemoryLedger
  private readonly counters: Counter[] = []
  private readonly held = new HeldSlots()
  /** The time of the call in hand. */
  private callTime: number | undefined = undefined
  /** The last time that a limiter with a clock of its own has charged at. Keys are swept no sooner. */
  private ownClockTime = Infinity
  private full = false

  constructor(private readonly store: MemoryStore) {
    this.ledger = store.openLedger({
      clock: () => this.callTime ?? Math.min(this.ownClockTime, Date.now()),
      whenDown: 'local',
      // A memory store warns of nothing else. The worker tells its limiters.
      warnings: new Warnings(() => {
        this.full = true
      }),
    })
  }

  serve({ rules, firstRule, calls, expiresAt }: Request): Outcome {
    rules.forEach((spec, index) => {
      this.counters[firstRule + index] ??= new Counter(spec, this.ledger.open(spec))
    })
    // The worker has decided these calls by itself, so they must not be charged now.
    const late = uptimeMs() > expiresAt
    const baseTime = Date.now()
    const answers: number[] = []
    const reader = new Reader(calls)
    try {
      while (!reader.done) this.carryOut(reader, late, baseTime, answers)
    } finally {
      this.callTime = undefined
    }
    if (late) return { error: 'The primary got to the call too late.' }
    return this.full ? { baseTime, answers, fullAt: this.store.maxKeys } : { baseTime, answers }
  }

  /** The worker is gone, or can no longer be heard. */
  end(): void {
    this.ledger.adjust(this.held.surrender())
    this.ledger.close()
  }

  private carryOut(reader: Reader, late: boolean, baseTime: number, answers: number[]): void {
    const verb = reader.number()
    const time = reader.number()
    this.callTime = time === SYSTEM_TIME ? baseTime : time
    if (time !== SYSTEM_TIME && verb !== PEEK) this.ownClockTime = time

    if (verb === CONSUME || verb === PEEK) {
      const checks: Check[] = []
      for (let left = reader.number(); left > 0; left--) checks.push(this.readCheck(reader))
      if (!late) this.decide(checks, verb === PEEK, baseTime, answers)
    } else if (verb === ADJUST) {
      // However late: nothing else would ever free a slot.
      this.adjust(reader)
    } else {
      const counter = this.counters[reader.number()]!
      const key = reader.text()
      const durationMs = verb === BAN ? reader.number() : 0
      if (late) return
      if (verb === RESET) this.ledger.reset(counter, key)
      else this.ledger.ban(counter, key, durationMs)
    }
  }

  private readCheck(reader: Reader): Check {
    const counter = this.counters[reader.number()]!
    return new Check(counter, reader.text(), reader.number(), reader.number(), reader.number())
  }

  private decide(checks: readonly Check[], peek: boolean, baseTime: number, answers: number[]): void {
    this.ledger.decide(checks, peek)
    for (const check of checks) {
      // Only a check that was charged has an epoch.
      if (check.counter.holdsSlots && check.epoch !== 0) this.held.change(check, check.cost)
      writeAnswer(answers, check, baseTime)
    }
  }

  private adjust(reader: Reader): void {
    const check = this.readCheck(reader)
    check.chargedAt = reader.number()
    check.epoch = reader.number()
    const asked = reader.number()
    // A worker's last messages can arrive after its exit, when its slots are already free.
    const delta = check.counter.holdsSlots ? this.held.change(check, asked) : asked
    this.ledger.adjust([{ check, delta }])
  }
}
