import type { Entry } from './entry.js'

/** How many halves wait for their other half before the oldest are given up. */
const MAX_WAITING = 50_000

interface Response {
  readonly at: number
  readonly status: number
}

/** Joins requests to the responses that are logged on lines of their own, whichever is read first. */
export class Exchanges {
  private readonly requests = new Map<string, Entry>()
  private readonly responses = new Map<string, Response>()

  /** @param onEntry gets every request once, with its status if that was found */
  constructor(private readonly onEntry: (entry: Entry) => void) {}

  addRequest(exchange: string, entry: Entry): void {
    // A process that restarts uses its ids again.
    this.release(exchange)
    const response = this.responses.get(exchange)
    this.responses.delete(exchange)
    if (response !== undefined && response.at >= entry.at) {
      entry.status = response.status
      this.onEntry(entry)
      return
    }
    this.requests.set(exchange, entry)
    for (const oldest of overflowOf(this.requests)) this.release(oldest)
  }

  addResponse(exchange: string, response: Response): void {
    const entry = this.requests.get(exchange)
    if (entry !== undefined && response.at >= entry.at) {
      entry.status = response.status
      this.release(exchange)
      return
    }
    this.responses.set(exchange, response)
    for (const oldest of overflowOf(this.responses)) this.responses.delete(oldest)
  }

  finish(): void {
    for (const exchange of this.requests.keys()) this.release(exchange)
  }

  private release(exchange: string): void {
    const entry = this.requests.get(exchange)
    if (entry === undefined) return
    this.requests.delete(exchange)
    this.onEntry(entry)
  }
}

/** A tenth at a time: finding the first key of a map is slow after many deletions. */
function overflowOf(waiting: Map<string, unknown>): string[] {
  return waiting.size > MAX_WAITING ? [...waiting.keys()].slice(0, MAX_WAITING / 10) : []
}
