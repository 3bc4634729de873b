import type { OverrideSource } from '../../overrides/copy.js'
import type { PageReply, PageRequest } from '../../overrides/format.js'
import { ignore } from '../../runtime/promises.js'
import { OverrideSync } from './override-sync.js'
import type { Sender } from './sender.js'
import type { SharedState } from './shared-state.js'
import type { OverridesCommand } from './transport.js'

/** A decision that finds the copy this old has it checked, but doesn't wait. So a busy process never does. */
const REFRESH_AFTER_MS = 1000

/** A decision waits for a copy this old to be checked. */
const MAX_AGE_MS = 2000

/** After a check that was slow or failed, how long decisions go ahead with the copy as it is. */
const SLOW_GRACE_MS = 100
const FAILED_GRACE_MS = 1000

/** The overrides of each store, by limiter name. */
const byStore = new WeakMap<SharedState, Map<string, RemoteOverrides>>()

/** Decides when a copy of a remote store's overrides is checked. Only decisions prompt it: it has no timer. */
class RemoteOverrides {
  readonly sync: OverrideSync
  /** Why the last check failed, if it did. It is one object for a whole run of failures. */
  failure: { readonly cause: unknown } | undefined = undefined
  everRead = false
  /** These are by `Date.now`, which goes on while a machine sleeps. */
  private checkedAt = 0
  private refreshAt = 0
  private usableUntil = 0
  private checking: Promise<void> | undefined = undefined

  constructor(
    private readonly shared: SharedState,
    name: string,
  ) {
    this.sync = new OverrideSync(name, (request) => this.send(request))
  }

  ready(): Promise<void> | undefined {
    const now = Date.now()
    // A clock that was set back must not make the copy young.
    const ranBack = now < this.checkedAt
    if (now < this.refreshAt && !ranBack) return undefined
    const outage = this.shared.queue.outage(0)
    if (outage !== undefined) {
      this.failure ??= { cause: outage.cause }
      return undefined
    }
    this.checking ??= this.check()
      .catch(ignore)
      .then(() => {
        this.checking = undefined
      })
    return now < this.usableUntil && !ranBack ? undefined : this.checking
  }

  async check(): Promise<void> {
    const startedAt = Date.now()
    try {
      await this.sync.read()
      this.failure = undefined
      this.everRead = true
      this.refreshAt = startedAt + REFRESH_AFTER_MS
      this.usableUntil = Math.max(startedAt + MAX_AGE_MS, Date.now() + SLOW_GRACE_MS)
    } catch (cause) {
      this.failure ??= { cause }
      this.refreshAt = Date.now() + FAILED_GRACE_MS / 2
      this.usableUntil = Date.now() + FAILED_GRACE_MS
      throw cause
    } finally {
      this.checkedAt = Date.now()
    }
  }

  private async send(request: PageRequest): Promise<PageReply> {
    const { queue } = this.shared
    const outage = queue.outage(0)
    if (outage !== undefined) throw outage.cause
    const command: OverridesCommand = { kind: 'overrides', request, reply: {} }
    // Behind a backlog of decisions, a change would take longer to arrive than is promised.
    await queue.run(command, () => 0, 'urgent')
    return command.reply
  }
}

/** One limiter's way to the overrides under `name`, which warns it when they can't be trusted. */
export function remoteSource({ shared, reporter, context }: Sender, name: string): OverrideSource {
  const byName = byStore.get(shared) ?? new Map<string, RemoteOverrides>()
  const overrides = byName.get(name) ?? new RemoteOverrides(shared, name)
  byStore.set(shared, byName.set(name, overrides))
  const { sync } = overrides
  const { kind } = shared.transport
  const { warnings } = context
  let toldFailure: unknown
  let toldLosses = sync.losses

  function warn(): void {
    const { failure, everRead } = overrides
    if (failure !== undefined && failure !== toldFailure) {
      toldFailure = failure
      const meanwhile = everRead
        ? 'the last copy of them holds'
        : "the code's limits hold and nobody is blocked"
      warnings.emit(
        'WEIRKIT_OVERRIDES_STALE',
        `The overrides could not be read from the ${kind} store. Until they can, ${meanwhile}. ${reporter.explain(failure.cause)}`,
        failure.cause,
      )
    }
    if (sync.losses === toldLosses) return
    toldLosses = sync.losses
    warnings.emit(
      'WEIRKIT_OVERRIDES_LOST',
      `Overrides have gone from the ${kind} store without being deleted, and no longer hold. It may have been emptied, have evicted them, or have restarted without its data. Set them again.`,
    )
  }

  const unavailable = (what: string) => (error: unknown) => {
    if (Object(error).code === 'WEIRKIT_TOO_MANY_OVERRIDES') throw error
    throw reporter.unavailable(what, error)
  }

  return {
    copy: sync.copy,
    ready() {
      const checking = overrides.ready()
      if (checking !== undefined) return checking.then(warn)
      warn()
      return undefined
    },
    refresh: () => overrides.check().then(warn, unavailable('give its overrides')),
    async edit(edit) {
      // The limit on their number is checked against the copy.
      await overrides.ready()
      return sync.write(edit).catch(unavailable('confirm the change to its overrides'))
    },
  }
}
