// Handlers called with no server. This is apart from the shared suite, whose server replaces the global `Response`.
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { rateLimit } from 'weirkit/fetch'

const ok = () => new Response('ok')
const at = (path = '/', init = {}) => new Request(`http://localhost${path}`, init)
const chunked = (bytes) =>
  at('/', { method: 'POST', body: new Blob([new Uint8Array(bytes)]).stream(), duplex: 'half' })
const left = ({ headers }) => Number(headers.get('ratelimit-remaining'))

function limits(options) {
  const warnings = []
  const shared = {
    clock: () => 0,
    address: () => '203.0.113.7',
    onWarning: ({ code }) => warnings.push(code),
  }
  return { ...rateLimit({ ...shared, ...options }), warnings }
}

async function statuses(handler, ...requests) {
  const found = []
  for (const request of requests) {
    const response = await handler(request)
    await response.arrayBuffer()
    found.push(response.status)
  }
  return found
}

describe('wrap', () => {
  test('passes on `this`, the request and the rest, which `address` and `respond` get too', async () => {
    const respond = (_decision, _request, env) => new Response(env.ip, { status: 503 })
    const limiter = limits({ limit: 1, address: (_request, _env, { ip }) => ip, respond })
    const handler = vi.fn(ok)
    const server = { fetch: limiter.wrap(handler) }
    const call = [at(), { ip: 'env' }, { ip: '203.0.113.1' }]
    await server.fetch(...call)
    expect(handler.mock.contexts[0]).toBe(server)
    for (const [index, each] of call.entries()) expect(handler.mock.calls[0][index]).toBe(each)
    const refused = await server.fetch(...call)
    expect([refused.status, left(refused), await refused.text()]).toEqual([503, 0, 'env'])
    expect((await server.fetch(at(), {}, { ip: '203.0.113.2' })).status).toBe(200)
  })

  test('charges a Request each time it is sent, one after another or at once', async () => {
    const [handler, request] = [limits({ limit: 3 }).wrap(ok), at()]
    expect(await statuses(handler, request, request)).toEqual([200, 200])
    const responses = await Promise.all([handler(request), handler(request)])
    expect(responses.map(({ status }) => status)).toEqual([200, 429])
  })

  test('decides a refused request anew when a handler further out tries again', async () => {
    const inner = limits({ limit: 0 }).wrap(ok)
    const outer = limits().wrap(async (request) => Response.json(await statuses(inner, request, request)))
    expect(await (await outer(at())).json()).toEqual([429, 429])
  })

  test('takes false, a cost or a named limit', async () => {
    const limiter = limits({ routes: { '/table': { limit: 10 } } })
    expect((await limiter.wrap(ok, false)(at())).headers.has('ratelimit-limit')).toBe(false)
    expect(left(await limiter.wrap(ok, 20)(at()))).toBe(80)
    expect(left(await limiter.wrap(ok, { cost: 8 })(at('/table')))).toBe(2)
    const login = { name: 'login', limit: 1 }
    expect(await statuses((request) => limiter.wrap(ok, login)(request), at('/a'), at('/b'))).toEqual([
      200, 429,
    ])
  })

  test("a route's own limit leaves the table's for that path in force", async () => {
    const limiter = limits({ routes: { '/admin/*': { limit: 1 } } })
    const handler = limiter.wrap(ok, { name: 'export', limit: 10 })
    expect(await statuses(handler, at('/admin/export'), at('/admin/export'), at('/export'))).toEqual([
      200, 429, 200,
    ])
  })

  test("a route may hold requests, at the table's cost until their client leaves", async () => {
    const limiter = limits({ algorithm: 'sliding-log', limit: 2, routes: { '/': 2 } })
    const [handler, leaving] = [limiter.wrap(ok, { maxWait: '2m' }), new AbortController()]
    expect(left(await handler(at()))).toBe(0)
    const held = handler(at('/', { signal: leaving.signal }))
    await new Promise(setImmediate)
    leaving.abort()
    expect((await held).status).toBe(499)
  })

  test.for([
    [[ok, { limit: 5 }], /needs a `name`/],
    [[ok, { rules: [{ name: 'a', limit: 5 }] }], /needs a `name`/],
    [[ok, { window: '1s' }], /no `limit`/],
    [[ok, true], /`route` must be/],
    [[{ fetch: ok }], /`handler` must be a function/],
  ])('throws at %o', ([given, message]) => {
    expect(() => limits().wrap(...given)).toThrow(message)
  })

  test("rejects what is no Request, such as that of Next's Pages Router", async () => {
    await expect(limits().wrap(ok)({ headers: {} })).rejects.toThrow(/must be a Request/)
    expect(() => limits().decisionOf(at())).toThrow(/that `wrap` gave/)
  })

  test('a respond function that returns nothing lets nobody through', async () => {
    await expect(limits({ limit: 0, respond() {} }).wrap(ok)(at())).rejects.toThrow(/must return a Response/)
  })

  test('a response with immutable headers gets ours, and a network error stays one', async () => {
    const limiter = limits()
    const fetched = await limiter.wrap(() => fetch('data:,text'))(at())
    expect([left(fetched), await fetched.text()]).toEqual([99, 'text'])
    expect((await limiter.wrap(() => Response.error())(at())).type).toBe('error')
  })
})

describe('the address', () => {
  const deno = (hostname) => ({ remoteAddr: { hostname } })

  test.for([
    ['203.0.113.1', { address: () => '203.0.113.1', trustProxy: 1 }],
    ['10.0.0.2', { address: () => 'junk', trustProxy: 1 }],
    ['10.0.0.1', { trustProxy: 2 }],
    ['192.0.2.9', { trustProxy: 3 }],
    ['192.0.2.9', { address: () => null }],
    ['192.0.2.9', {}],
  ])('is %s under %o', async ([ip, options]) => {
    const limiter = limits({ address: undefined, ...options })
    const headers = {
      'x-forwarded-for': '10.0.0.1 , 10.0.0.2',
      'cf-connecting-ip': '10.1.1.1',
      'x-real-ip': '10.1.1.1',
    }
    await limiter.ban({ ip }, '1h')
    expect((await limiter.check(at('/', { headers }), deno('192.0.2.9'))).decision.reason).toBe('banned')
  })

  test('if there is none, is one key for all', async () => {
    const limiter = limits({ limit: 1, address: undefined, key: ({ headers }) => headers.get('user') })
    await limiter.check(at('/', { headers: { user: 'ann' } }))
    expect(limiter.warnings).toEqual([])
    expect(await statuses(limiter.wrap(ok), at(), at())).toEqual([200, 429])
  })

  test('warns of a proxy that is not trusted', async () => {
    const limiter = limits({ address: () => null, exempt: ['192.0.2.0/24'] })
    await limiter.check(at('/', { headers: { 'x-forwarded-for': '10.0.0.1' } }), deno('192.0.2.9'))
    expect(limiter.warnings).toContain('WEIRKIT_UNTRUSTED_PROXY')
  })

  test.for([true, -1, 1.5, '1'])('trustProxy: %o throws', (trustProxy) => {
    expect(() => limits({ trustProxy })).toThrow(/number of proxies/)
  })
})

describe('the end of a request', () => {
  function oneSlot(options) {
    const limiter = limits({ algorithm: 'concurrency', limit: 1, ...options })
    return { ...limiter, isFree: async () => (await limiter.peek(at())).allowed }
  }
  const streaming = (source) => () => new Response(new ReadableStream(source))

  test('is when its body is cancelled, which its source hears of', async () => {
    const [{ wrap, isFree }, cancel] = [oneSlot(), vi.fn()]
    const response = await wrap(streaming({ cancel }))(at())
    expect(await isFree()).toBe(false)
    await response.body.cancel('enough')
    expect([await isFree(), cancel.mock.calls]).toEqual([true, [['enough']]])
  })

  test('is when its body fails, or its handler throws', async () => {
    const { wrap, isFree } = oneSlot()
    const broken = () => Promise.reject(new Error('broken'))
    await expect((await wrap(streaming({ pull: broken }))(at())).text()).rejects.toThrow('broken')
    await expect(wrap(broken)(at())).rejects.toThrow('broken')
    expect(await isFree()).toBe(true)
  })

  test('is when its signal aborts, and then no handler starts', async () => {
    const [{ wrap, isFree }, leaving, handler] = [oneSlot(), new AbortController(), vi.fn(ok)]
    const request = at('/', { signal: leaving.signal })
    await wrap(handler)(request)
    leaving.abort()
    expect((await wrap(handler)(request)).status).toBe(499)
    expect([await isFree(), handler.mock.calls.length]).toEqual([true, 1])
  })

  test('is at once with no body, no response, or HEAD, whose body is cancelled', async () => {
    const [{ wrap, isFree }, cancel] = [oneSlot(), vi.fn()]
    expect((await wrap(() => new Response(null, { status: 204 }))(at())).status).toBe(204)
    expect(await wrap(() => {})(at())).toBeUndefined()
    expect((await wrap(streaming({ cancel }))(at('/', { method: 'HEAD' }))).status).toBe(200)
    expect([await isFree(), cancel.mock.calls.length]).toEqual([true, 1])
  })

  test('is after one lease if nobody starts to read, but not if somebody does', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    onTestFinished(() => vi.useRealTimers())
    const { wrap, isFree } = oneSlot({ lease: '45s' })
    const unread = await wrap(ok)(at())
    await vi.advanceTimersByTimeAsync(44_999)
    expect(await isFree()).toBe(false)
    await vi.advanceTimersByTimeAsync(1)
    expect([await isFree(), await unread.text()]).toEqual([true, 'ok'])

    ;(await wrap(streaming({}))(at())).body.getReader().read()
    await vi.advanceTimersByTimeAsync(3_600_000)
    expect(await isFree()).toBe(false)
  })

  test.for(['failures', 'successes'])(
    'leaves a handler that throws charged under count: %s',
    async (count) => {
      const limiter = limits({ limit: 1, count })
      await expect(limiter.wrap(() => Promise.reject(new Error('NEXT_REDIRECT')))(at())).rejects.toThrow()
      expect((await limiter.peek(at())).allowed).toBe(false)
    },
  )
})

describe('a body of unknown length', () => {
  const bySize = () => limits({ cost: { bytes: 1000 } })
  const remaining = async (limiter) => (await limiter.peek(at())).remaining

  test('pays though the handler forwards it', async () => {
    const limiter = bySize()
    await statuses(
      limiter.wrap(async (request) => new Response(await new Request(request).blob())),
      chunked(9000),
    )
    expect(await remaining(limiter)).toBe(91)
  })

  test('pays in full though it is read after the answer', async () => {
    const limiter = bySize()
    const body = new ReadableStream({
      start(controller) {
        for (let i = 0; i < 9; i++) controller.enqueue(new Uint8Array(30_000))
        controller.close()
      },
    })
    let kept: Request
    function accept(request) {
      kept = request
      return new Response(null, { status: 202 })
    }
    await limiter.wrap(accept, { name: 'big', limit: 1000, replace: true })(
      at('/', { method: 'POST', body, duplex: 'half' }),
    )
    await new Promise(setImmediate)
    expect((await kept.arrayBuffer()).byteLength).toBe(270_000)
    await expect.poll(async () => (await limiter.peek(kept)).remaining).toBe(730)
  })

  test('that was read before the limiter is an error, except in shadow mode', async () => {
    const [handler, request] = [vi.fn(ok), chunked(9000)]
    await request.text()
    await expect(bySize().wrap(handler)(request)).rejects.toMatchObject({ code: 'WEIRKIT_BODY_UNCOUNTED' })
    expect(handler).not.toHaveBeenCalled()
    expect(await statuses(limits({ mode: 'shadow', cost: { bytes: 1000 } }).wrap(ok), request)).toEqual([200])
  })

  test('that is cut off gets a 429, though the handler throws', async () => {
    const response = await bySize().wrap(async (request) => new Response(await request.blob()))(
      chunked(200_000),
    )
    expect([response.status, response.headers.get('cache-control')]).toEqual([429, 'no-store'])
  })

  test('that is cut off fails a response that has begun', async () => {
    const response = await bySize().wrap((request) => new Response(request.body))(chunked(200_000))
    await expect(response.text()).rejects.toMatchObject({ code: 'WEIRKIT_RATE_LIMITED' })
  })

  test('pays under the key that it came with', async () => {
    const key = vi.fn(() => 'ann')
    const limiter = limits({ key, cost: { bytes: 1000 } })
    await statuses(
      limiter.wrap(async (request) => new Response(await request.blob())),
      chunked(9000),
    )
    expect([key.mock.calls.length, await remaining(limiter)]).toEqual([1, 91])
  })
})

describe("Next's proxy", () => {
  const next = () => new Response(null, { headers: { 'x-middleware-next': '1' } })

  test.for([{ count: 'failures' }, { cost: { bytes: 10 } }, { algorithm: 'concurrency', limit: 1 }])(
    'throws at %o, each time',
    async (options) => {
      const proxy = limits(options).wrap(next)
      for (let i = 0; i < 2; i++) {
        await expect(proxy(chunked(1))).rejects.toMatchObject({
          code: 'WEIRKIT_END_UNSEEN',
          message: expect.stringContaining('route handler'),
        })
      }
    },
  )

  test('charges a body of known length, and holds a request for its turn', async () => {
    const proxy = limits({ algorithm: 'leaky-bucket', window: '100ms', cost: { bytes: 10 } }).wrap(next)
    const sized = () => at('/', { method: 'POST', body: 'x', headers: { 'content-length': '50' } })
    expect([left(await proxy(sized())), left(await proxy(sized()))]).toEqual([95, 90])
  })
})

describe('check', () => {
  test('gives a decision and headers, and then a refusal', async () => {
    const [limiter, request] = [limits({ algorithm: 'sliding-log', limit: 1 }), at()]
    const first = await limiter.check(request)
    expect([first.decision.allowed, left(first), first.refusal]).toEqual([true, 0, undefined])
    const { decision, headers, refusal } = await limiter.check(request)
    expect([decision.allowed, refusal.status, (await refusal.json()).retryAfter]).toEqual([false, 429, 60])
    expect([headers.get('retry-after'), refusal.headers.get('retry-after')]).toEqual(['60', '60'])
  })

  test('charges nothing more inside a handler that the limiter wraps', async () => {
    const limiter = limits()
    const response = await limiter.wrap(async (request) => Response.json(left(await limiter.check(request))))(
      at(),
    )
    expect([await response.json(), left(response)]).toEqual([99, 99])
  })

  test("charges each call inside another limiter's handler, one after another or at once", async () => {
    const limiter = limits({ limit: 2, key: async () => 'ann' })
    const response = await limits().wrap(async (request) => {
      const check = async () => (await limiter.check(request)).refusal?.status ?? 200
      return Response.json([await check(), ...(await Promise.all([check(), check()])), await check()])
    })(at())
    expect(await response.json()).toEqual([200, 200, 429, 429])
  })

  test('never gives the decision of another limiter', async () => {
    const slots = limits({ algorithm: 'concurrency', limit: 1 })
    const response = await slots.wrap(async (request) => {
      await (await limits({ skip: () => true }).check(request)).decision.release()
      const { decision } = await limits({ cost: { bytes: 10, unknownLength: 'refuse' } }).check(request)
      return Response.json({ slotIsFree: (await slots.peek(request)).allowed, allowed: decision.allowed })
    })(chunked(1))
    expect(await response.json()).toEqual({ slotIsFree: false, allowed: false })
  })

  test("takes under mode: 'shadow' the cost by size that it takes otherwise", async () => {
    const limiter = limits({ mode: 'shadow', cost: { bytes: 10, unknownLength: 'refuse' } })
    expect((await limiter.check(chunked(1))).refusal).toBeUndefined()
  })

  test.for([{ count: 'failures' }, { cost: { bytes: 10 } }, { algorithm: 'concurrency' }])(
    'throws at %o, and charges nothing',
    async (options) => {
      const limiter = limits(options)
      await expect(limiter.check(at())).rejects.toThrow(/`check` can't .* Use `wrap`/)
      expect((await limiter.peek(at())).remaining).toBe(100)
    },
  )

  test('refuses a body of unknown length with a decision that says no', async () => {
    const { decision, refusal } = await limits({ cost: { bytes: 10, unknownLength: 'refuse' } }).check(
      chunked(1),
    )
    expect([decision.allowed, refusal.status]).toEqual([false, 411])
  })
})
