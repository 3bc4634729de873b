/** Stands in for the answer of an async function until it comes. */
export const PENDING: unique symbol = Symbol('pending')

export function isPromise(value: unknown): value is PromiseLike<unknown> {
  return (
    typeof value === 'object' && value !== null && typeof (value as PromiseLike<unknown>).then === 'function'
  )
}

export function ignore(): void {}

/**
 * What the user's functions say about one subject. Each is asked once, however many rules share it,
 * and the async ones run side by side.
 */
export class Answers<S> {
  /** Each function asked so far, followed by its answer. */
  private readonly known: unknown[] = []
  private waiting: Promise<void>[] | undefined = undefined

  constructor(private readonly subject: S) {}

  /** The function's answer, unchecked, or `PENDING`. */
  ask(question: (subject: S) => unknown): unknown {
    const { known } = this
    for (let i = 0; i < known.length; i += 2) if (known[i] === question) return known[i + 1]

    const answer = question(this.subject)
    if (!isPromise(answer)) {
      known.push(question, answer)
      return answer
    }
    const index = known.push(question, PENDING) - 1
    const arrival = Promise.resolve(answer).then((value) => {
      known[index] = value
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
