import type { Adjustment, Check } from '../../engine/check.js'
import { codedError, messageOf } from '../../errors.js'
import { invalidOption, type RawOptions, wholeNumber } from '../../options/checks.js'
import { parseDuration } from '../../options/duration.js'
import type { CompiledRule } from '../../rules/compiled-rule.js'
import type { RuleSpec } from '../../rules/spec.js'
import { ignore } from '../../runtime/promises.js'
import type { Warnings } from '../../runtime/warnings.js'
import { MemoryStore } from '../memory/store.js'
import type { ConnectableStore, StoreConnection, StoreContext } from '../store.js'
import type { Backend } from './backend.js'
import { Breaker } from './breaker.js'
import { inTime, type Line, PendingDecision } from './calls.js'
import { Deadlines } from './deadlines.js'
import { Fallback } from './fallback.js'

export type { Backend, Call } from './backend.js'
export { undoing } from './calls.js'

/** The most keys that a process remembers for an outage, for each store. */
const FALLBACK_KEYS = 100_000

const LONGEST_TIMEOUT_MS = 3_600_000

const MEANWHILE = {
  local: "decided from this process's memory",
  allow: 'all allowed',
  deny: 'all refused',
}

export interface RemoteSettings {
  readonly timeoutMs: number
  /** How many processes share the limit. */
  readonly replicas: number
}

/** @internal Reads the `timeout` and `replicas` options that every remote store has. */
export function parseRemoteSettings({ timeout = '250ms', replicas = 1 }: RawOptions): RemoteSettings {
  const timeoutMs = parseDuration(timeout, 'timeout')
  if (timeoutMs > LONGEST_TIMEOUT_MS) throw invalidOption('timeout', timeout, 'a duration of at most an hour')
  return { timeoutMs, replicas: wholeNumber(replicas, 1, 1_000_000, 'replicas') }
}

/** @internal A store that asks `backend`, and keeps answering when that doesn't. */
export function remoteStore(kind: string, backend: Backend, settings: RemoteSettings): ConnectableStore {
  const { timeoutMs, replicas } = settings
  const memory = new MemoryStore(FALLBACK_KEYS)
  const deadlines = new Deadlines(timeoutMs)
  const hosts = new Set<StoreContext>()
  const breaker = new Breaker(backend, timeoutMs, () => {
    for (const host of hosts) announce(host)
  })

  function announce({ warnings, whenDown }: StoreContext): void {
    if (!breaker.down) warnings.emit('WEIRKIT_STORE_RECOVERED', `The ${kind} store is answering again.`)
    else {
      const message = `The ${kind} store is down. Until it is back, calls are ${MEANWHILE[whenDown]}.`
      const text = `${message} ${messageOf(breaker.cause)} ${backend.diagnose?.() ?? ''}`
      warnings.emit('WEIRKIT_STORE_DOWN', text.trimEnd(), breaker.cause)
    }
  }

  return {
    kind,
    connect(host) {
      hosts.add(host)
      if (breaker.down) announce(host)
      const fallback = new Fallback(memory, host, replicas)
      return new RemoteConnection(kind, backend, breaker, deadlines, fallback, host, () => {
        if (!hosts.delete(host) || hosts.size > 0) return
        breaker.clear()
        backend.close()
      })
    },
  }
}

class RemoteConnection implements StoreConnection, Line {
  readonly remote = true
  readonly warnings: Warnings

  constructor(
    readonly kind: string,
    readonly backend: Backend,
    readonly breaker: Breaker,
    readonly deadlines: Deadlines,
    readonly fallback: Fallback,
    private readonly host: StoreContext,
    private readonly onClose: () => void,
  ) {
    this.warnings = host.warnings
  }

  open(spec: RuleSpec): number {
    const table = this.fallback.open(spec)
    this.backend.open(spec, table, this.host)
    return table
  }

  decide(checks: readonly Check[], peek: boolean): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.breaker.down) {
        this.fallback.decide(checks, peek)
        resolve()
        return
      }
      const call = new PendingDecision(this, checks, peek, resolve, reject)
      this.deadlines.add(call)
      try {
        this.backend.decide(call)
      } catch (error) {
        call.failed(error)
      }
    })
  }

  async adjust(adjustments: readonly Adjustment[]): Promise<void> {
    for (const adjustment of adjustments) this.fallback.adjust(adjustment)
    const stored = adjustments.filter(({ check }) => !check.degraded)
    if (stored.length === 0) return
    const work = this.backend.adjust(stored)
    work.catch(ignore)
    try {
      if (this.breaker.down) throw this.breaker.cause
      await inTime(this.deadlines, work)
    } catch (error) {
      this.warnings.once(
        'WEIRKIT_SETTLE_LOST',
        `The ${this.kind} store did not confirm a settle or release, so the first charge may stand. ${messageOf(error)}`,
        error,
      )
    }
  }

  async reset(rule: CompiledRule, key: string): Promise<void> {
    await this.insist('reset', () => this.backend.reset(rule, key))
    this.fallback.reset(rule, key)
  }

  async ban(rule: CompiledRule, key: string, durationMs: number): Promise<void> {
    await this.insist('ban', () => this.backend.ban(rule, key, durationMs))
    this.fallback.ban(rule, key, durationMs)
  }

  close(): void {
    this.fallback.close()
    this.onClose()
  }

  /** Does what has no meaning without the store, or throws. */
  private async insist(verb: string, work: () => Promise<void>): Promise<void> {
    try {
      if (this.breaker.down) throw this.breaker.cause
      await inTime(this.deadlines, work())
    } catch (error) {
      throw codedError(
        'WEIRKIT_STORE_UNAVAILABLE',
        `The ${this.kind} store did not confirm the ${verb}. Try again when it is back. ${messageOf(error)}`,
        error,
      )
    }
  }
}
