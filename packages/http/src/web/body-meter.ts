import { ignore } from '@weirkit/core/internal/runtime'

/** The bytes of a request's body, as far as they are known. */
export interface BodySize {
  readonly bytes: number
  /** For when the request has ended. It calls `listener` when `bytes` may have grown, and last when it is final. */
  follow(listener: () => void): Promise<void>
}

/** The most of an unread body that is taken into memory in order to count it. */
const MAX_READ_AHEAD_BYTES = 65_536

/** Counts a body as it is read. A stream can't be watched from outside, so the handler gets a copy of the request. */
export class BodyMeter implements BodySize {
  bytes = 0
  readonly request: Request
  private readonly reader: ReadableStreamDefaultReader<Uint8Array>
  private controller!: ReadableStreamDefaultController<Uint8Array>
  private started = false

  constructor(original: Request) {
    this.reader = original.body!.getReader()
    const body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          this.controller = controller
        },
        pull: async () => {
          this.started = true
          await this.pass()
        },
        cancel: (reason) => this.reader.cancel(reason),
      },
      { highWaterMark: 0 },
    )
    this.request = withBody(original, body)
  }

  async follow(listener: () => void): Promise<void> {
    // The handler may have read nothing because something before the limiter read a clone.
    while (!this.started && this.bytes < MAX_READ_AHEAD_BYTES && (await this.pass()));
    listener()
    await this.reader.closed.catch(ignore)
    listener()
  }

  /** Hands one chunk on, and says whether more may follow. */
  private async pass(): Promise<boolean> {
    try {
      const { done, value } = await this.reader.read()
      if (done) this.controller.close()
      else {
        this.bytes += value.byteLength
        this.controller.enqueue(value)
      }
      return !done
    } catch (error) {
      this.controller.error(error)
      return false
    }
  }
}

/** The size of a body that the framework has read and kept. */
export function sizeOfKept(body: Promise<ArrayBuffer>, onUnknown: () => void): BodySize {
  const known = body.then((buffer) => {
    size.bytes = buffer.byteLength
  }, onUnknown)
  const size = { bytes: 0, follow: (listener: () => void) => known.then(listener) }
  return size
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
