import { codedError } from '@weirkit/core/internal/options'
import type { Lane } from './lane.js'
import type { Particulars } from './protocol.js'
import type { Place } from './rule.js'

export function unreadableError(places: readonly Place[], problem: string): Error {
  const keys = places.map((place) => JSON.stringify(place.key)).join(' or ')
  return codedError('WEIRKIT_UNREADABLE_KEY', `Key ${keys}: ${problem}.`)
}

/** An operation on one key, whose only answer is that it is done. */
export interface Errand {
  readonly verb: number
  readonly place: Place
  readonly limit: number
  readonly particulars: Particulars
  /** Called when it takes its turn in a request. */
  readonly onSend: () => void
}

/** Sends an errand, unless the client stays disconnected for `timeoutMs`. */
export function runErrand(lane: Lane, errand: Errand, timeoutMs: number): Promise<void> {
  const { verb, place, limit, particulars, onSend } = errand
  const dueAt = performance.now() + timeoutMs
  return new Promise((resolve, reject) => {
    lane.push({
      size: 1,
      periodTimes: undefined,
      wanted: () => performance.now() < dueAt,
      write(request) {
        request.begin(1)
        request.add(verb, place, { limit, capacity: 0, cost: 0 }, particulars)
        onSend()
      },
      read(reply) {
        reply.next()
        resolve()
      },
      unreadable: (problem) => reject(unreadableError([place], problem)),
      fail: reject,
    })
  })
}
