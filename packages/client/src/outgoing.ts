import { ignore } from '@weirkit/core/internal'

export type Fetch = typeof fetch

const IDEMPOTENT_METHODS = ['GET', 'HEAD', 'OPTIONS', 'TRACE', 'PUT', 'DELETE']

/** A value, or a function of a clone of the request that gives one. */
export type PerRequest<T> = T | ((request: Request) => T | Promise<T>)

type Body = NonNullable<RequestInit['body']>

/** A body as it is now, which is what `fetch` would send. Strings and blobs can't change. */
function snapshotOf(body: Body): Body {
  if (body instanceof URLSearchParams) return new URLSearchParams(body)
  if (body instanceof ArrayBuffer) return body.slice(0)
  if (ArrayBuffer.isView(body)) return new Uint8Array(body.buffer, body.byteOffset, body.byteLength).slice()
  if (!(body instanceof FormData)) return body
  const form = new FormData()
  for (const [name, value] of body) form.append(name, value)
  return form
}

/**
 * The arguments of one call of `fetch`, kept for each attempt. They are passed on in the shape in which they
 * came, so that options of one runtime alone, like undici's `dispatcher`, still reach it.
 */
export class Outgoing {
  readonly signal: AbortSignal | undefined
  /** Whether its body can be sent only once. */
  readonly isStreamed: boolean
  private readonly request: Request
  private readonly input: string | Request
  private readonly init: RequestInit | undefined

  /** Throws what `fetch` would for arguments that make no request. */
  constructor(...[input, init]: Parameters<Fetch>) {
    const body = Object(init?.body)
    this.isStreamed = 'getReader' in body || Symbol.asyncIterator in body
    // The caller may reuse its URL, its headers and its body while this call waits.
    this.input = input instanceof Request ? input : String(input)
    this.init = init && {
      ...init,
      ...(init.headers && { headers: new Headers(init.headers) }),
      ...(init.body && { body: snapshotOf(init.body) }),
    }
    const inputSignal = input instanceof Request ? input.signal : undefined
    this.signal = (init?.signal === undefined ? inputSignal : init.signal) ?? undefined
    // A `Request` would leave a listener on the signal until it is collected.
    this.request = new Request(this.copyOfInput(), { ...this.init, signal: null })
  }

  get host(): string {
    return new URL(this.request.url).host
  }

  get isIdempotent(): boolean {
    return IDEMPOTENT_METHODS.includes(this.request.method.toUpperCase())
  }

  async read<T>(option: PerRequest<T>): Promise<T> {
    if (typeof option !== 'function') return option
    const clone = this.request.clone()
    try {
      return await (option as (request: Request) => T | Promise<T>)(clone)
    } finally {
      // An unread clone would keep all of a streamed body in memory.
      if (this.isStreamed && !clone.body?.locked) clone.body?.cancel().catch(ignore)
    }
  }

  send(fetch: Fetch): Promise<Response> {
    const { init, input, signal } = this
    // Cloning the request has taken over the caller's stream.
    if (this.isStreamed) return fetch(input, { ...init, body: this.request.body })
    // Node may stop passing an abort on to a clone, so the signal is given again.
    return input instanceof Request && input.body !== null
      ? fetch(input.clone(), { ...init, signal })
      : fetch(input, init)
  }

  private copyOfInput(): string | Request {
    return this.input instanceof Request ? this.input.clone() : this.input
  }
}
