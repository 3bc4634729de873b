import { codedError } from '@weirkit/core/internal/options'
import {
  type AlgorithmName,
  applyWrite,
  type Batch,
  blankCopy,
  type Check,
  type Command,
  copyAnswer,
  type DecideCommand,
  engine,
  type OverridesCommand,
  systemClock,
} from '@weirkit/core/internal/stores'
import type { Write } from './driver.js'
import { StoredState } from './stored-state.js'
import { decode, encode, FORMAT } from './values.js'

const PROBE_LIFETIME_MS = 60_000

/** Thrown within an attempt, before the command that met the key has changed anything. */
class UnreadableKey {
  constructor(readonly key: string) {}
}

/**
 * One run of a transaction's commands over the values that were read. A driver may throw a run away and
 * ask for another, so nothing outside the attempt changes until `deliver`.
 */
export class Attempt {
  private readonly states = new Map<string, StoredState>()
  private readonly systemNow = systemClock()
  private readonly changed = new Set<string>()
  private readonly overrideWrites: Write[] = []
  private readonly deliveries: ((batch: Batch) => void)[] = []

  /** @param databaseNow the database's time, if the driver gave it */
  constructor(
    private readonly values: ReadonlyMap<string, Uint8Array | undefined>,
    private readonly databaseNow: number | undefined,
    private readonly storeId: number,
  ) {}

  run(command: Command, keys: readonly string[]): void {
    try {
      if (command.kind === 'overrides') this.applyOverrides(command, keys)
      else this.apply(command, keys)
    } catch (error) {
      if (!(error instanceof UnreadableKey)) throw error
      const message = `Key ${JSON.stringify(error.key)}: its value is not a state in format ${FORMAT}.`
      this.deliveries.push((batch) => batch.reject(command, codedError('WEIRKIT_UNREADABLE_KEY', message)))
    }
  }

  /** What the commands have changed, in the order of the keys. */
  writes(): Write[] {
    const writes = [...this.overrideWrites]
    for (const [key, before] of this.values) {
      if (!this.changed.has(key)) continue
      const state = this.states.get(key)!
      const expiresAt = state.keepUntil
      if (expiresAt !== 0) writes.push({ key, value: encode(state), expiresAt })
      else if (before !== undefined) writes.push({ key, value: undefined })
    }
    return writes
  }

  /** Gives the commands their answers, once the writes are committed. */
  deliver(batch: Batch): void {
    for (const delivery of this.deliveries) delivery(batch)
  }

  /** Overrides are UTF-8 text that never expires. Their command is alone in its transaction. */
  private applyOverrides(command: OverridesCommand, keys: readonly string[]): void {
    const [index, text] = keys
      .map((key) => this.values.get(key))
      .map((value) => value && new TextDecoder().decode(value))
    const held = { index, text }
    const reply = applyWrite(command.request, held)
    if (reply !== held) {
      const texts = [reply.index, reply.text]
      const writes = keys.map((key, i) => ({
        key,
        value: new TextEncoder().encode(texts[i]),
        expiresAt: undefined,
      }))
      this.overrideWrites.push(...writes.sort((a, b) => (a.key < b.key ? -1 : 1)))
    }
    this.deliveries.push(() => {
      command.reply = reply
    })
  }

  private apply(command: Exclude<Command, OverridesCommand>, keys: readonly string[]): void {
    const key = keys[0]!
    const now = this.timeOf(command)
    switch (command.kind) {
      case 'decide':
        this.decide(command, keys, now)
        return
      case 'adjust':
        engine.adjust(command.check, command.delta, this.load(key, command.check.rule.spec.kind, now), now)
        break
      case 'lease': {
        const counted = this.load(key, 'concurrency', now).changeLease(this.storeId, command, now)
        this.deliveries.push(() => {
          command.lost = !counted
        })
        break
      }
      case 'ban':
        engine.ban(command.rule, command.durationMs, this.load(key, command.rule.spec.kind, now), now)
        break
      case 'unban':
        engine.unban(command.rule, this.load(key, command.rule.spec.kind, now), now)
        break
      case 'inspect': {
        const status = engine.inspect(command.rule, this.load(key, command.rule.spec.kind, now).copy(), now)
        this.deliveries.push(() => {
          command.status = status
        })
        return
      }
      case 'reset':
        this.states.set(key, new StoredState())
        break
      case 'probe':
        this.states.set(
          key,
          Object.assign(new StoredState(), { at: now, expiresAt: now + PROBE_LIFETIME_MS }),
        )
        break
    }
    this.markChanged(key)
  }

  private decide(command: DecideCommand, keys: readonly string[], now: number): void {
    const peek = command.mode === 'peek'
    const answers = command.checks.map(question)
    const states = answers.map((check, i) => {
      const state = this.load(keys[i]!, check.rule.spec.kind, now)
      return peek ? state.copy() : state
    })
    engine.decide(answers, states, now, peek)
    if (!peek) {
      answers.forEach((check, i) => {
        if (check.rule.holdsSlots && check.generation !== 0) states[i]!.addLease(this.storeId, check)
        this.markChanged(keys[i]!)
      })
    }
    this.deliveries.push(() => {
      for (let i = 0; i < answers.length; i++) copyAnswer(answers[i]!, command.checks[i]!)
    })
  }

  private load(key: string, algorithm: AlgorithmName, now: number): StoredState {
    let state = this.states.get(key)
    if (state === undefined) {
      const value = this.values.get(key)
      state = value === undefined ? new StoredState() : decode(value, algorithm)
      if (state === undefined) throw new UnreadableKey(key)
      this.states.set(key, state)
    }
    state.dropEndedLeases(now)
    return state
  }

  private markChanged(key: string): void {
    this.changed.add(key)
    // A state that holds nothing is deleted, so later commands must see what they would after a commit.
    const state = this.states.get(key)!
    if (state.expiresAt === 0) state.clear()
  }

  private timeOf(command: Exclude<Command, OverridesCommand>): number {
    if (this.databaseNow !== undefined) return this.databaseNow
    // A call that has queued belongs to the present: the window that it came in may have been swept by now.
    return command.kind === 'probe' || command.context.clock === systemClock ? this.systemNow : command.time
  }
}

function question(check: Check): Check {
  const copy = blankCopy(check)
  copy.leaseId = check.leaseId
  return copy
}
