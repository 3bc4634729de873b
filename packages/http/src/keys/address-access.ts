import { andThen, type LimiterCore, type MaybePromise } from '@weirkit/core/internal'
import type { RawOptions } from '@weirkit/core/internal/options'
import type { RequestContext } from '../context.js'
import type { Subject } from '../request.js'
import { type Access, parseAccessLists } from './access-lists.js'
import type { ClientKeys } from './client-keys.js'
import type { RangeMap } from './ranges.js'

/** What a request's address alone decides: the `deny` and `exempt` lists, and blocks set at run time. */
export class AddressAccess<Request> {
  readonly lists: RangeMap<Access> | undefined
  /** The time left of each block that `blocksEarly` has found. It is not asked again, as it may end meanwhile. */
  private readonly earlyBlocks = new WeakMap<RequestContext<Request>, number>()

  constructor(
    options: RawOptions,
    private readonly keys: ClientKeys<Request>,
    private readonly core: LimiterCore<Subject<Request>>,
  ) {
    this.lists = parseAccessLists(options, keys.subnetBits)
  }

  /** Whether a request's address has settled its fate, so that it needs no rule and no later hook. */
  settles(context: RequestContext<Request>): boolean {
    return this.applyLists(context) || (context.policy.hook !== 'onRequest' && this.blocksEarly(context))
  }

  /** Marks a request as denied or skipped if its address is on a list, and returns whether it did. */
  private applyLists(context: RequestContext<Request>): boolean {
    if (this.lists === undefined) return false
    // Behind a proxy that isn't trusted, `deny` would match nobody, and `exempt` perhaps everybody.
    this.keys.checkProxy(context)
    const access = this.lists.get(context.address)
    context.skipped = access === 'exempt'
    context.denied = access === 'deny' && this.core.mode === 'enforce'
    return context.skipped || context.denied
  }

  /** How long a request's address stays blocked, or 0. */
  blockMs(context: RequestContext<Request>): MaybePromise<number> {
    if (context.denied) return Infinity
    const { overrides } = this.core
    if (overrides === undefined) return 0
    const early = context.policy.exempt ? this.earlyBlocks.get(context) : undefined
    return early ?? andThen(overrides.source.ready(), this.lookUp, context)
  }

  /** Keeps a blocked address from the hooks before a late limiter, such as a login, unless the copy is too old. */
  private blocksEarly(context: RequestContext<Request>): boolean {
    const { overrides } = this.core
    if (overrides === undefined || overrides.source.ready() !== undefined) return false
    const blockMs = this.lookUp(undefined, context)
    if (blockMs > 0) this.earlyBlocks.set(context, blockMs)
    return blockMs > 0
  }

  private readonly lookUp = (_: unknown, context: RequestContext<Request>): number => {
    const overrides = this.core.overrides!
    if (!overrides.hasRanges()) return 0
    this.keys.checkProxy(context)
    return overrides.addressBlockMs(context)
  }
}
