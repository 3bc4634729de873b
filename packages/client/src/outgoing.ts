import { AbortListeners, ignore, parseSignal } from '@weirkit/core/internal'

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

/** The options as they are now. The caller may reuse its headers and its body while the call waits. */
function snapshotOfInit(input: string | Request, init: RequestInit | undefined): RequestInit | undefined {
  const request = input instanceof Request ? input : undefined
  const headers = init?.headers ?? request?.headers
  if (!init && !headers) return undefined
  // Any `init` would reset the referrer of a `Request`.
  const copy: Record<string, unknown> = {
    ...(init ?? { referrer: request?.referrer, referrerPolicy: request?.referrerPolicy }),
  }
  // A proxy gives a `Request` as `init`, and its fields are inherited.
  for (const name in init) copy[name] = init[name as keyof RequestInit]
  if (headers) copy.headers = new Headers(headers)
  if (init?.body) copy.body = snapshotOf(init.body)
  return copy
}

type Reject = (reason: unknown) => void

const aborts = new AbortListeners<Reject>((rejects, reason) => {
  for (const reject of rejects) reject(reason)
})

/** What `ask` gives, unless the signal aborts first. */
async function unlessAborted<T>(signal: AbortSignal | undefined, ask: () => T | Promise<T>): Promise<T> {
  if (signal?.aborted) throw signal.reason
  let onAbort: Reject = ignore
  try {
    return await new Promise((resolve, reject) => {
      onAbort = reject
      if (signal !== undefined) aborts.add(signal, onAbort)
      Promise.resolve(ask()).then(resolve, reject)
    })
  } finally {
    if (signal !== undefined) aborts.delete(signal, onAbort)
  }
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
    this.input = input instanceof Request ? input : String(input)
    this.init = snapshotOfInit(this.input, init)
    const inputSignal = input instanceof Request ? input.signal : undefined
    this.signal = parseSignal((init?.signal === undefined ? inputSignal : init.signal) ?? undefined)
    // A `Request` would leave a listener on the signal until it is collected.
    this.request = new Request(this.copyOfInput(), { ...this.init, signal: null })
  }

  get host(): string {
    return new URL(this.request.url).host
  }

  /** Whether `fetch` answers it by itself, with no upstream. */
  get isLocal(): boolean {
    return /^(data|blob):/.test(this.request.url)
  }

  get onlyReads(): boolean {
    return this.request.method === 'GET' || this.request.method === 'HEAD'
  }

  get isIdempotent(): boolean {
    return IDEMPOTENT_METHODS.includes(this.request.method.toUpperCase())
  }

  async read<T>(option: PerRequest<T>): Promise<T> {
    if (typeof option !== 'function') return option
    const clone = this.request.clone()
    try {
      return await unlessAborted(this.signal, () => (option as (request: Request) => T | Promise<T>)(clone))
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

  /** Closes the stream of a request that will never be sent, unless the caller can still use it. */
  abandon(reason: unknown): void {
    if (!this.isStreamed) return
    const isTakenOver = (this.init!.body as ReadableStream).locked
    if (isTakenOver || this.signal?.aborted) this.request.body?.cancel(reason).catch(ignore)
  }

  private copyOfInput(): string | Request {
    return this.input instanceof Request ? this.input.clone() : this.input
  }
}
