import {
  type Adjustment,
  blankCopy,
  type Call,
  type Check,
  copyAnswer,
  refuses,
  undoing,
} from '@weirkit/core/internal/stores'
import { CONSUME_PART, PEEK, REFUSE_PART } from './protocol.js'
import type { Place } from './rule.js'

/** What a split call needs of its backend. */
export interface Splitter {
  ask(part: Call, places: readonly Place[], verb: number): void
  undo(adjustments: readonly Adjustment[]): void
  /** Called with the answers, just before the call gets them. */
  joined(checks: readonly Check[]): void
}

/**
 * Decides a call whose keys lie in different slots of a Cluster. Each slot decides its part, and if
 * one refuses or fails, what the others charged is given back. The answer doesn't wait for that.
 */
export function splitCall(call: Call, places: readonly Place[], splitter: Splitter): void {
  const answers = call.checks.map(blankCopy)
  const hopeless = answers.some((check) => check.cost > check.capacity && !check.rule.shadow)
  const verb = call.peek ? PEEK : hopeless ? REFUSE_PART : CONSUME_PART
  const shards = new Set(places.map((place) => place.shard))
  /** The parts that have answered, and still stand charged. */
  const charged: Check[][] = []
  let pending = shards.size
  let doomed = false

  function undoIfDoomed(): void {
    if (!doomed) return
    for (const part of charged.splice(0)) {
      const refunds = undoing(part)
      for (const { check } of refunds) {
        check.available += check.cost
        if (!check.rule.holdsSlots) check.resetAt = check.chargedAt + check.delayMs
      }
      splitter.undo(refunds)
    }
  }

  function answered(part: Check[]): void {
    if (verb === CONSUME_PART) charged.push(part)
    doomed ||= part.some(refuses)
    undoIfDoomed()
    if (--pending > 0) return
    const { checks } = call
    answers.forEach((answer, index) => {
      if (doomed || !answer.rule.queues) answer.delayMs = 0
      copyAnswer(answer, checks[index]!)
    })
    splitter.joined(checks)
    call.answered()
  }

  function giveUp(): void {
    doomed = true
    undoIfDoomed()
  }

  for (const shard of shards) {
    const here = (_: unknown, index: number) => places[index]!.shard === shard
    const checks = answers.filter(here)
    const part: Call = {
      checks,
      peek: call.peek,
      get waiting() {
        return call.waiting
      },
      answered: () => answered(checks),
      failed(error) {
        giveUp()
        call.failed(error)
      },
      failedAlone(error) {
        giveUp()
        call.failedAlone(error)
      },
    }
    splitter.ask(part, places.filter(here), verb)
  }
}
