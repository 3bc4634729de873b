import type { RequestLine } from './json-log.js'

/** How many doubtful lines are held before their file is taken to have no other kind. */
const MAX_HELD = 1000

type Meaning = 'request' | 'other'

/**
 * Sorts out the lines that have a request with an id, but no status. pino-http writes one for all that a handler
 * logs, beside the line that stands for the request. Other apps log a request in no other way. So these
 * doubtful lines count as requests only in a file that has no certain one.
 */
export class HandlerLineFilter {
  private readonly held: RequestLine[] = []
  /** What a doubtful line means in this file, once that is known. */
  private meaning: Meaning | undefined = undefined

  constructor(
    private readonly onRequest: (line: RequestLine) => void,
    private readonly onOther: () => void,
  ) {}

  add(line: RequestLine): void {
    if (!line.isDoubtful && this.meaning !== 'other') this.settle('other')
    if (!line.isDoubtful || this.meaning === 'request') this.onRequest(line)
    else if (this.meaning === 'other') this.onOther()
    else if (this.held.push(line) === MAX_HELD) this.settle('request')
  }

  finishFile(): void {
    this.settle('request')
    this.meaning = undefined
  }

  private settle(meaning: Meaning): void {
    this.meaning = meaning
    for (const line of this.held.splice(0)) this.add(line)
  }
}
