import { BodyCharges } from '../connection/body-charges.js'

/** The most of an unread body that is taken into memory in order to count it. */
const MAX_READ_AHEAD_BYTES = 65_536

/** Counts a body as it is read. A stream can't be watched from outside, so the handler gets a copy of the request. */
export class BodyMeter extends BodyCharges {
  readonly request: Request
  private readonly reader: ReadableStreamDefaultReader<Uint8Array>
  private controller!: ReadableStreamDefaultController<Uint8Array>
  private started = false

  constructor(original: Request) {
    super()
    this.reader = original.body!.getReader()
    const body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          this.controller = controller
        },
        pull: async () => {
          this.started = true
          await this.pass(true)
        },
        cancel: (reason) => this.reader.cancel(reason),
      },
      { highWaterMark: 0 },
    )
    this.request = withBody(original, body)
  }

  /**
   * For when the request has ended, and says whether it found more bytes. The handler may have read nothing
   * because something before the limiter read a clone.
   */
  async countUnread(): Promise<boolean> {
    const { bytes } = this
    while (!this.started && this.bytes < MAX_READ_AHEAD_BYTES && (await this.pass(false)));
    return !this.started && this.bytes > bytes
  }

  /**
   * Hands one chunk on, and says whether more may follow.
   *
   * @param mayRefuse false for bytes that the app may have had already, which are paid for by settling
   */
  private async pass(mayRefuse: boolean): Promise<boolean> {
    try {
      const { done, value } = await this.reader.read()
      if (done) this.controller.close()
      else {
        if (mayRefuse) await this.payFor(value.byteLength)
        else this.bytes += value.byteLength
        this.controller.enqueue(value)
      }
      return !done
    } catch (error) {
      this.controller.error(error)
      return false
    }
  }
}

/** A copy of a request with another body. What its framework added, such as Next's `nextUrl`, still works. */
function withBody(original: Request, body: ReadableStream): Request {
  const { url, method, headers, signal, redirect, cf } = original as Request & { cf?: unknown }
  const copy = new Request(url, {
    method,
    headers,
    signal,
    redirect,
    cf,
    body,
    duplex: 'half',
  } as RequestInit)
  for (let layer = original; layer !== null; layer = Object.getPrototypeOf(layer)) {
    for (const name of Object.getOwnPropertyNames(layer)) {
      if (name in copy) continue
      Object.defineProperty(copy, name, {
        get: () => Reflect.get(original, name),
        set: (value) => void Reflect.set(original, name, value),
        configurable: true,
      })
    }
  }
  return copy
}
