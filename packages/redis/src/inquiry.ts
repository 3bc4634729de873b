import { type Call, refuses } from '@weirkit/core/internal/stores'
import { unreadableError } from './errand.js'
import type { Holders } from './holders.js'
import type { Operation } from './lane.js'
import { CONSUME, CONSUME_PART } from './protocol.js'
import type { Refusals } from './refusals.js'
import type { Reply } from './reply.js'
import type { Request } from './request.js'
import type { Place } from './rule.js'

/** The operation that decides a call whose keys all take one lane. */
export class Inquiry implements Operation {
  periodTimes: number[] | undefined = undefined
  /** Who takes the call's slots, by the position of the check. */
  private holderIds: number[] | undefined = undefined

  constructor(
    private readonly call: Call,
    private readonly places: readonly Place[],
    private readonly verb: number,
    private readonly holders: Holders,
    private readonly refusals: Refusals,
  ) {}

  get size(): number {
    return this.places.length
  }

  wanted(): boolean {
    return this.call.waiting
  }

  write(request: Request): void {
    const { verb, places, holders } = this
    const { checks } = this.call
    request.begin(checks.length)
    for (let i = 0; i < checks.length; i++) {
      const check = checks[i]!
      if (check.rule.holdsSlots) {
        const id = holders.newId()
        this.holderIds ??= []
        this.holderIds[i] = id
        request.add(verb, places[i]!, check, { holder: holders.nameOf(id) })
      } else request.add(verb, places[i]!, check, undefined)
    }
  }

  read(reply: Reply): void {
    const { call, places, verb } = this
    const { checks } = call
    for (let i = 0; i < checks.length; i++) reply.answer(checks[i]!)
    if (checks.some(refuses)) {
      if (verb === CONSUME) this.refusals.remember(checks, places, reply.sentAt)
    } else if (verb === CONSUME || verb === CONSUME_PART) {
      this.holderIds?.forEach((id, i) => {
        const check = checks[i]!
        if (check.reason !== undefined || check.cost === 0) return
        // The receipt for slots is who holds them.
        check.generation = id
        this.holders.add(id, places[i]!, check.cost, reply.sentAt)
      })
    }
    call.answered()
  }

  unreadable(problem: string): void {
    this.call.failedAlone(unreadableError(this.places, problem))
  }

  fail(error: unknown): void {
    this.call.failed(error)
  }
}
