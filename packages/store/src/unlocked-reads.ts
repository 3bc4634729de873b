// A lock is held for a round trip, so the processes that want one key take turns. A client that kept calling
// through all of them could hold up everybody's batches, though it is only ever refused. So calls that need no
// write are answered from a plain read, if the driver can make one.
import { onlyReads } from '@weirkit/core/internal/stores'
import type { Attempt, Snapshot } from './attempt.js'
import type { Step, Transaction } from './transactions.js'

/** Reads keys at one instant, and waits for no row's lock. Its driver must give the database's time. */
export type ReadUnlocked = (keys: readonly string[], signal: AbortSignal) => Promise<Snapshot>

const MAX_KEYS = 20_000

const COMMITS_REMEMBERED = 256

/** Knows which calls are worth a try without a lock. A try that fails costs a round trip. */
export class UnlockedReads {
  /** The keys of calls that were refused here, just after another process had changed them. */
  private readonly contended = new Set<string>()
  /** The database's time at each of this process's last commits, and the latest time of those before them. */
  private readonly ownTimes: number[] = []
  private forgottenUntil = 0

  constructor(readonly read: ReadUnlocked) {}

  /** Learns from an attempt that was committed. A key bears the time of its last change, which tells whose that was. */
  note(keys: readonly string[], attempt: Attempt): void {
    const { contended, ownTimes } = this
    if (contended.size >= MAX_KEYS) contended.clear()
    for (const key of keys) {
      const changedAt = attempt.changedBeforeRefusalAt(key)
      if (changedAt === undefined) contended.delete(key)
      else if (changedAt > this.forgottenUntil && !ownTimes.includes(changedAt)) contended.add(key)
    }
    if (ownTimes.push(attempt.databaseNow!) > COMMITS_REMEMBERED)
      this.forgottenUntil = Math.max(this.forgottenUntil, ownTimes.shift()!)
  }

  /** The keys to read without a lock. It is empty if no step is worth a try. */
  keysToRead({ steps }: Transaction): string[] {
    return [...new Set(steps.flatMap((step) => (this.isWorthTrying(step) ? step.keys : [])))].sort()
  }

  /** Runs the steps that need no write in a read-only `attempt`, and returns the others. */
  answer({ steps }: Transaction, attempt: Attempt): Transaction {
    const left: Step[] = []
    const leftKeys = new Set<string>()
    for (const step of steps) {
      const { op, keys } = step
      // A step must see what the earlier ones do to its keys.
      const mayTry = this.isWorthTrying(step) && !keys.some((key) => leftKeys.has(key))
      // A refusal stores its time, which matters if the clock is set back. That is given up only for a reason.
      const mayGoUnstored = onlyReads(op) || this.isContended(keys) || attempt.hasNoneOf(keys)
      if (mayTry && mayGoUnstored && attempt.run(step)) continue
      left.push(step)
      for (const key of keys) leftKeys.add(key)
    }
    return { steps: left, keys: [...leftKeys] }
  }

  private isWorthTrying({ op, keys }: Step): boolean {
    if (onlyReads(op)) return true
    if (op.kind !== 'decide') return false
    return this.isContended(keys) || op.asks.some((ask) => ask.cost > ask.capacity)
  }

  private isContended(keys: readonly string[]): boolean {
    return this.contended.size > 0 && keys.some((key) => this.contended.has(key))
  }
}
