// A process hears of its own releases at once, and a remote store tells nobody else. So a busy process would
// pass its slots from call to call for ever. To prevent that it now and then leaves one free for a moment,
// which is called an offer here, and calls that wait for a slot ask often enough to find it.
import { SLOT_RETRY_MS } from '../engine/algorithms/concurrency.js'
import { type Ask, type Check, refuses } from '../engine/op.js'
import type { CompiledRule } from '../rules/compiled-rule.js'

/** To ask more often would be useless, because a remote store repeats a refusal for this long. */
const POLL_MS = 100
const POLL_JITTER_MS = 20
/** Enough for one pause between questions and a round trip. */
const OFFER_MS = 150
/** The time between offers, times the number of slots. An offer that nobody takes then costs 1.5%. */
const SLOT_MS_PER_OFFER = 10_000
const LEAST_MS_BETWEEN_OFFERS = 500

/** A spell in which this process keeps taking the last free slot of one key. */
interface Streak {
  readonly betweenOffersMs: number
  /** The first release from this time on is offered. */
  offerDueAt: number
  offerEndsAt: number
  /** How many more releases there have been during the offer. This process may use those. */
  spare: number
  /** The questions that have used one, or are about to. */
  readonly passed: Set<Ask>
}

/** How long a call waits to ask for a slot again. With calls under many `keys`, it is 1,000 questions a second. */
export function slotPollMs(keys: number): number {
  return Math.min(Math.max(POLL_MS, keys) + Math.floor(Math.random() * POLL_JITTER_MS), SLOT_RETRY_MS)
}

function takesSlots({ rule, cost }: Ask): boolean {
  return rule.holdsSlots && !rule.shadow && cost > 0
}

function idOf(rule: CompiledRule, key: string): string {
  return `${rule.index}:${key}`
}

/** Says when one limiter on a remote store is to leave a slot to other processes. */
export class SlotSharing {
  private readonly streaks = new Map<string, Streak>()
  /** Since when each streak has left a slot free, the earliest first. */
  private readonly freeSince = new Map<string, number>()

  /** Notes the store's answer to a call. */
  heard(questions: readonly Ask[], asked: readonly Check[]): void {
    for (const [index, check] of asked.entries()) {
      if (!takesSlots(check)) continue
      const id = idOf(check.rule, check.key)
      if (asked.some(refuses)) this.streaks.get(id)?.passed.delete(questions[index]!)
      else if (check.available < check.cost && !check.degraded) this.tookLast(id, check)
    }
  }

  released(rule: CompiledRule, key: string): void {
    if (!rule.holdsSlots) return
    const now = Date.now()
    this.endBrokenStreaks(now)
    const id = idOf(rule, key)
    const streak = this.streaks.get(id)
    if (streak === undefined) return
    if (now < streak.offerEndsAt) streak.spare++
    else if (now >= streak.offerDueAt) {
      streak.offerEndsAt = now + OFFER_MS
      streak.offerDueAt = now + streak.betweenOffersMs
      streak.spare = 0
      streak.passed.clear()
    }
    if (!this.freeSince.has(id)) this.freeSince.set(id, now)
  }

  /** How long a question must be put off so as not to take a slot that is on offer. If 0, it counts as asked. */
  holdBackMs(check: Ask): number {
    const streak = takesSlots(check) ? this.streaks.get(idOf(check.rule, check.key)) : undefined
    const leftMs = streak === undefined ? 0 : streak.offerEndsAt - Date.now()
    // More than a whole offer is left only if the clock has been set back.
    if (streak === undefined || leftMs <= 0 || leftMs > OFFER_MS) return 0
    if (streak.passed.size >= streak.spare) return leftMs
    streak.passed.add(check)
    return 0
  }

  private tookLast(id: string, { capacity, cost }: Ask): void {
    const now = Date.now()
    this.endBrokenStreaks(now)
    this.freeSince.delete(id)
    const streak = this.streaks.get(id)
    if (streak === undefined) {
      const betweenOffersMs = Math.max((SLOT_MS_PER_OFFER * cost) / capacity, LEAST_MS_BETWEEN_OFFERS)
      const offerDueAt = now + betweenOffersMs
      this.streaks.set(id, { betweenOffersMs, offerDueAt, offerEndsAt: 0, spare: 0, passed: new Set() })
    } else if (now < streak.offerEndsAt) {
      // Either another process took the offer and may want more, or this one took it by accident.
      streak.offerDueAt = streak.offerEndsAt = now
    }
  }

  /** A slot that has been left for well over the length of an offer was there for anyone to take. */
  private endBrokenStreaks(now: number): void {
    for (const [id, since] of this.freeSince) {
      if (now - since < 2 * OFFER_MS) return
      this.freeSince.delete(id)
      this.streaks.delete(id)
    }
  }
}
