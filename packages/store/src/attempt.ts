import { type Check, refuses } from '@weirkit/core/internal'
import { codedError } from '@weirkit/core/internal/options'
import { systemClock } from '@weirkit/core/internal/runtime'
import {
  type AlgorithmName,
  applyWrite,
  type Batch,
  blankCopy,
  type Command,
  copyAnswer,
  type DecideCommand,
  engine,
  type OverridesCommand,
} from '@weirkit/core/internal/stores'
import type { Write } from './driver.js'
import { StoredState } from './stored-state.js'
import { decode, encode, FORMAT, timeIn } from './values.js'

const PROBE_LIFETIME_MS = 60_000

/** What a driver has read: a value for each key, and the database's time if it has one. */
export interface Snapshot {
  readonly values: readonly (Uint8Array | undefined)[]
  readonly now: number | undefined
}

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
  /** The keys whose last change was a refusal. */
  private readonly refused = new Set<string>()
  private readonly overrideWrites: Write[] = []
  private readonly deliveries: ((batch: Batch) => void)[] = []

  /**
   * @param databaseNow the database's time, if the driver gave it
   * @param readOnly whether nothing will be written. It is then given only decisions and inspections.
   */
  constructor(
    private readonly values: ReadonlyMap<string, Uint8Array | undefined>,
    readonly databaseNow: number | undefined,
    private readonly storeId: number,
    private readonly readOnly: boolean,
  ) {}

  /** Returns false, and leaves the command unanswered, if it needs a write and the attempt is read-only. */
  run(command: Command, keys: readonly string[]): boolean {
    try {
      if (command.kind === 'decide') return this.decide(command, keys)
      if (command.kind === 'overrides') this.applyOverrides(command, keys)
      else this.apply(command, keys)
    } catch (error) {
      if (!(error instanceof UnreadableKey)) throw error
      const message = `Key ${JSON.stringify(error.key)}: its value is not a state in format ${FORMAT}.`
      this.deliveries.push((batch) => batch.reject(command, codedError('WEIRKIT_UNREADABLE_KEY', message)))
    }
    return true
  }

  hasNoneOf(keys: readonly string[]): boolean {
    return keys.every((key) => this.values.get(key) === undefined)
  }

  /** If the last command to change a key was a refusal: the key's time as it was read, or 0 if it was missing. */
  changedBeforeRefusalAt(key: string): number | undefined {
    return this.refused.has(key) ? timeIn(this.values.get(key)) : undefined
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

  private apply(command: Exclude<Command, OverridesCommand | DecideCommand>, keys: readonly string[]): void {
    const key = keys[0]!
    const now = this.timeOf(command)
    switch (command.kind) {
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

  private decide(command: DecideCommand, keys: readonly string[]): boolean {
    const now = this.timeOf(command)
    const peek = command.mode === 'peek' || this.readOnly
    const answers = command.checks.map(question)
    const loaded = answers.map((check, i) => this.load(keys[i]!, check.rule.spec.kind, now))
    const states = peek ? loaded.map((state) => state.copy()) : loaded
    engine.decide(answers, states, now, peek)
    const isRefused = answers.some(refuses)
    if (!peek) {
      answers.forEach((check, i) => {
        if (check.rule.holdsSlots && check.generation !== 0) states[i]!.addLease(this.storeId, check)
        this.markChanged(keys[i]!)
        if (isRefused) this.refused.add(keys[i]!)
      })
    } else if (command.mode !== 'peek') {
      if (!isRefused || answers.some((check, i) => refusalChanges(check, loaded[i]!))) return false
    }
    this.deliveries.push(() => {
      for (let i = 0; i < answers.length; i++) copyAnswer(answers[i]!, command.checks[i]!)
    })
    return true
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
    this.refused.delete(key)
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

/** Whether a refused call would do more to a key than move its time on: start a lockout, or raise its rate. */
function refusalChanges({ rule, reason, limit }: Check, state: StoredState): boolean {
  if (reason === 'limit' && rule.spec.ladderMs.length > 0 && !rule.shadow) return true
  return state.generation !== 0 && limit > state.limit
}

function question(check: Check): Check {
  const copy = blankCopy(check)
  copy.leaseId = check.leaseId
  return copy
}
