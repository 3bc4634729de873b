import { ignore, isPromise } from '../runtime/promises.js'

/** Stands in for the answer of an async function until it comes. */
export const PENDING: unique symbol = Symbol('pending')

interface Known {
  readonly question: unknown
  answer: unknown
  readonly earlier: Known | undefined
}

/**
 * What the user's functions say about one subject. Each is asked once, however many rules share it,
 * and the async ones run side by side.
 */
export class Answers<S> {
  /** A chain, not an array: it is usually one link long. */
  private latest: Known | undefined = undefined
  private waiting: Promise<void>[] | undefined = undefined

  constructor(private readonly subject: S) {}

  /** The function's answer, unchecked, or `PENDING`. */
  ask(question: (subject: S) => unknown): unknown {
    for (let known = this.latest; known !== undefined; known = known.earlier) {
      if (known.question === question) return known.answer
    }
    const answer = question(this.subject)
    this.latest = { question, answer, earlier: this.latest }
    return isPromise(answer) ? this.wait(answer, this.latest) : answer
  }

  private wait(answer: PromiseLike<unknown>, known: Known): typeof PENDING {
    known.answer = PENDING
    const arrival = Promise.resolve(answer).then((value) => {
      known.answer = value
    })
    // If another function throws first, nobody will wait for this one.
    arrival.catch(ignore)
    this.waiting ??= []
    this.waiting.push(arrival)
    return PENDING
  }

  /** Resolves when every pending answer is in. `undefined` if none is pending. */
  arrivals(): Promise<unknown> | undefined {
    const { waiting } = this
    this.waiting = undefined
    return waiting && Promise.all(waiting)
  }
}
