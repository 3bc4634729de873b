import type { Ask } from '../engine/op.js'
import type { OverrideLookup } from '../overrides/lookup.js'
import { ignore } from '../runtime/promises.js'
import { backgroundTimer, type Timer } from '../runtime/timers.js'
import type { Waiter } from './waiter.js'

/** How often waiting calls are compared with the overrides, which may have changed or ended. */
const LOOK_EVERY_MS = 500

/** Finds the waiting calls whose limits are no longer those that they began to wait under. */
export class OverrideWatcher<S> {
  /** Each call's checks with the code's limits, so that the user's functions are asked only once. */
  private readonly coded = new WeakMap<Waiter<S>, Ask[]>()
  private timer: Timer | undefined = undefined

  /** @param look called now and then for as long as any of `waiters` is left */
  constructor(
    private readonly overrides: OverrideLookup<S>,
    private readonly waiters: { readonly size: number },
    private readonly look: () => void,
  ) {}

  /** A call's checks under the overrides of this moment, or the time left of its block. */
  apply(waiter: Waiter<S>, coded: Ask[] = this.coded.get(waiter)!): Ask[] | number {
    this.coded.set(waiter, coded)
    return this.overrides.apply(coded, waiter.subject)
  }

  /** The time left of a block on the call's client, if there is one. */
  blockedMs(waiter: Waiter<S>): number | undefined {
    try {
      const current = this.apply(waiter)
      return typeof current === 'number' ? current : undefined
    } catch {
      // The user's clock has thrown, so the call goes by the overrides that it asked under.
      return undefined
    }
  }

  isOutdated(waiter: Waiter<S>): boolean {
    if (waiter.state !== 'parked' && waiter.state !== 'sleeping') return false
    const { checks } = waiter
    try {
      const current = this.apply(waiter)
      if (typeof current === 'number' || current.length !== checks.length) return true
      return current.some(
        ({ limit, capacity }, i) => limit !== checks[i]!.limit || capacity !== checks[i]!.capacity,
      )
    } catch {
      // The user's clock has thrown. Starting the call again passes that on to its caller.
      return true
    }
  }

  private async lookWhenReady(): Promise<void> {
    await this.overrides.source.ready()
    this.look()
  }

  start(): void {
    this.timer ??= backgroundTimer(() => {
      this.timer = undefined
      if (this.waiters.size === 0) return
      this.start()
      this.lookWhenReady().catch(ignore)
    }, LOOK_EVERY_MS)
  }
}
