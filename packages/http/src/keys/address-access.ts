import { andThen, type LimiterCore, type MaybePromise, type RawOptions } from '@weirkit/core/internal'
import type { RequestContext } from '../context.js'
import type { Subject } from '../request.js'
import { type Access, parseAccessLists } from './access-lists.js'
import type { ClientAddresses } from './client-addresses.js'
import type { RangeMap } from './ranges.js'

/** What a request's address alone decides: the `deny` and `exempt` lists, and blocks set at run time. */
export class AddressAccess<Request> {
  readonly lists: RangeMap<Access> | undefined
  /** The time left of each block that `blocksEarly` has found. */
  private readonly earlyBlocks = new WeakMap<RequestContext<Request>, number>()

  constructor(
    options: RawOptions,
    subnetBits: number,
    private readonly addresses: ClientAddresses<Request>,
    private readonly core: LimiterCore<Subject<Request>>,
  ) {
    this.lists = parseAccessLists(options, subnetBits)
  }

  /** Marks a request as denied or skipped if its address is on a list, and returns whether it did. */
  applyLists(context: RequestContext<Request>): boolean {
    if (this.lists === undefined) return false
    this.addresses.check(context)
    const access = this.lists.get(context.address)
    // A proxy that isn't trusted would otherwise pass its exemption on to everybody.
    context.skipped = access === 'exempt' && !this.addresses.isProxy(context)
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

  /** Looks for a block ahead of the decision, which will then refuse the request even if the block has ended. */
  blocksEarly(context: RequestContext<Request>): MaybePromise<boolean> {
    return andThen(this.blockMs(context), this.noteEarlyBlock, context)
  }

  private readonly noteEarlyBlock = (blockMs: number, context: RequestContext<Request>): boolean => {
    if (blockMs > 0) this.earlyBlocks.set(context, blockMs)
    return blockMs > 0
  }

  private readonly lookUp = (_: unknown, context: RequestContext<Request>): number => {
    const overrides = this.core.overrides!
    if (!overrides.hasRanges()) return 0
    this.addresses.check(context)
    return overrides.addressBlockMs(context)
  }
}
