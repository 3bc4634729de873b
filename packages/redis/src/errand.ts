import { codedError } from '@weirkit/core/internal'
import type { Lane, Operation } from './lane.js'
import type { Question } from './protocol.js'
import type { Place } from './rule.js'

export function unreadableError(places: readonly Place[], problem: string): Error {
  const keys = places.map((place) => JSON.stringify(place.key)).join(' or ')
  return codedError('WEIRKIT_UNREADABLE_KEY', `Key ${keys}: ${problem}.`)
}

/** An operation on one key, or on none, whose only answer is that it is done. */
export interface Errand {
  readonly verb: number
  readonly place: Place | undefined
  readonly question: Question
  /** Called when it takes its turn in a request. */
  readonly onSend?: () => void
}

/** Sends an errand, unless the client stays disconnected for `timeoutMs`. */
export function runErrand(
  lane: Lane,
  { verb, place, question, onSend }: Errand,
  timeoutMs: number,
): Promise<void> {
  const dueAt = performance.now() + timeoutMs
  return new Promise((resolve, reject) => {
    const operation: Operation = {
      get wanted() {
        return performance.now() < dueAt
      },
      periodTimes: undefined,
      write(request) {
        request.begin(verb, place === undefined ? 0 : 1)
        if (place !== undefined) request.add(place, question)
        onSend?.()
      },
      read(reply) {
        reply.next()
        resolve()
      },
      unreadable: (problem) => reject(unreadableError(place === undefined ? [] : [place], problem)),
      fail: reject,
    }
    lane.push(operation)
  })
}
