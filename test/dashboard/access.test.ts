import { once } from 'node:events'
import { connect } from 'node:net'
import cors from 'cors'
import express from 'express'
import { describe, expect, test } from 'vitest'
import { createLimiter } from 'weirkit'
import { createDashboard } from 'weirkit/dashboard'
import { inFull } from '../matrix.ts'
import { COMMAND, command, serveApi } from './rig.ts'

const BLOCK = { action: 'set', target: { id: 'acme' }, block: true }

describe('authorisation', () => {
  test.for([
    ['something truthy', () => 'yes'],
    ['a rejection', () => Promise.reject(new Error('secret'))],
    ...inFull(
      ['false', () => false],
      ['a promise of false', async () => false],
      ['a throw', () => JSON.parse('secret')],
    ),
  ])('%s shows and changes nothing, on any path or method', async ([, authorize]) => {
    const { url, limiter, dashboard } = await serveApi({ options: { authorize } })
    for (const method of ['GET', 'HEAD', 'POST', 'PUT', 'DELETE', 'OPTIONS']) {
      const init = { method, headers: COMMAND, body: /^P/.test(method) ? JSON.stringify(BLOCK) : null }
      const responses = await Promise.all([
        ...['', '/', '/main.js', '//a/%2f?action=overview'].map((path) => fetch(url + path, init)),
        dashboard.fetch(new Request(url, init)),
      ])
      for (const response of responses) {
        const body = method === 'HEAD' ? '' : '{"message":"You are not allowed to use this page."}'
        expect([response.status, await response.text()]).toEqual([403, body])
      }
    }
    expect(await limiter.overrides.list()).toEqual([])
  })

  test('is asked anew for each request', async () => {
    const { url } = await serveApi({
      options: { authorize: async (request) => request.get('x-staff') === 'yes' },
    })
    expect((await command(url, BLOCK, { 'x-staff': 'yes' })).status).toBe(200)
    expect((await command(url, { action: 'overview' })).status).toBe(403)
  })

  test('readOnly shows, and refuses every change', async () => {
    const { send, call, limiter } = await serveApi({ options: { readOnly: true } })
    await call({ id: 'acme' })
    const under = { target: { id: 'acme' }, rule: 'daily' }
    const restore = { action: 'restore', ...under, ruleId: '', amount: 1, bannedUntil: 0 }
    for (const change of [
      BLOCK,
      restore,
      ...['reset', 'unban', 'delete'].map((action) => ({ action, ...under })),
    ]) {
      expect(await send(change)).toEqual({ status: 403, message: 'This dashboard is read-only.' })
    }
    expect(await send({ action: 'client', target: { id: 'acme' } })).toMatchObject({
      usage: [{ used: 1 }, { used: 1 }],
    })
    expect(await limiter.overrides.list()).toEqual([])
  })

  test.for([
    [{ authorize: undefined }, '`authorize` must be a function'],
    [{ limiters: [] }, '`limiters` must be a list of one or more'],
    [{ limiters: [{ reset() {} }] }, "`limiters[0]` must be weirkit's middleware"],
    [{ readonly: true }, 'Unknown option `readonly`'],
    [{ readOnly: 'false' }, '`readOnly` must be true or false'],
  ])('%o is refused when the dashboard is built', ([options, message]) => {
    expect(() => createDashboard({ limiters: [createLimiter()], authorize: () => true, ...options })).toThrow(
      message,
    )
  })
})

describe('another origin', () => {
  test.for([
    { 'Weirkit-Dashboard': '' },
    { 'Sec-Fetch-Site': 'cross-site' },
    { 'Sec-Fetch-Site': 'same-site' },
    { Origin: 'http://other.example' },
    { Origin: 'null' },
  ])('changes nothing with %o', async (headers) => {
    const { url, limiter, origin } = await serveApi()
    expect((await command(url, BLOCK, headers)).status).toBe(403)
    expect(await limiter.overrides.list()).toEqual([])
    expect((await command(url, BLOCK, { Origin: origin })).status).toBe(200)
  })

  test("can't read, frame or cache the page, even under the app's own CORS", async () => {
    const { url } = await serveApi({ before: [cors({ origin: true, credentials: true })] })
    const headers = Object.fromEntries(
      (await fetch(url, { headers: { Origin: 'http://other.example' } })).headers,
    )
    expect(Object.keys(headers).filter((name) => name.startsWith('access-control'))).toEqual([])
    expect(headers).toMatchObject({ 'cache-control': 'no-store', 'x-frame-options': 'DENY' })
    expect(headers['content-security-policy']).toMatch(/^default-src 'none';.*frame-ancestors 'none'$/)
    expect(headers['content-security-policy']).not.toMatch(/unsafe|http|\*/)
  })
})

describe('a bad request', () => {
  test('that is malformed gets a 400 that says why, and changes nothing', async () => {
    const { url, limiter } = await serveApi()
    const limit = { action: 'set', target: { id: 'acme' }, rule: 'daily', limit: 5 }
    for (const [body, reason] of [
      ...['', '{', 'null', '[]', '['.repeat(30_000)].map((text) => [text, 'must be a JSON object']),
      [{ action: 'constructor' }, '`action` must be one of'],
      [{ action: 'overview', limiter: 1 }, 'no such limiter'],
      ['{"action":"overview","__proto__":{}}', "'__proto__'"],
      [{ action: 'client', target: { id: 'a', ip: '192.0.2.1' } }, "'target'"],
      [{ action: 'client', target: { ip: 'nowhere' } }, 'nowhere'],
      [{ action: 'client', target: { id: 'short', hashed: true } }, 'must be a digest'],
      [{ action: 'reset', target: { everyone: true }, rule: 'daily' }, "'target'"],
      [{ ...limit, limit: null }, "'limit'"],
      [{ ...limit, limit: 1e300 }, '`limit` must be'],
      [{ ...limit, rule: 'weekly' }, "no rule named 'weekly'"],
      [{ ...limit, duration: 'soon' }, '`duration`'],
      [{ ...limit, note: 'x'.repeat(201) }, '`note`'],
      [{ ...BLOCK, target: { ip: '0.0.0.0/0' } }, '/0'],
    ]) {
      const text = typeof body === 'string' ? body : JSON.stringify(body)
      const response = await fetch(url, { method: 'POST', headers: COMMAND, body: text })
      expect([response.status, (await response.json()).message]).toEqual([
        400,
        expect.stringContaining(reason),
      ])
    }
    expect((await fetch(url, { method: 'PUT', headers: COMMAND })).status).toBe(405)
    expect(await limiter.overrides.list()).toEqual([])
  })

  test.for([
    ['declared', 'Content-Length: 1000000000\r\n\r\n'],
    ['chunked', `Transfer-Encoding: chunked\r\n\r\n9000\r\n${'x'.repeat(0x9000)}\r\n`],
  ])('with a %s body that is too large gets a 413 before the body ends', async ([, rest]) => {
    const { origin } = await serveApi()
    const socket = connect(new URL(origin).port, '127.0.0.1').on('error', () => {})
    socket.write(`POST /admin/limits HTTP/1.1\r\nHost: localhost\r\nWeirkit-Dashboard: 1\r\n${rest}`)
    expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 413 .*Connection: close/s)
  })

  test('with an endless Web body gets a 413', async () => {
    const { dashboard, url } = await serveApi()
    const body = new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(1024)) })
    const request = new Request(url, { method: 'POST', headers: COMMAND, body, duplex: 'half' })
    expect((await dashboard.fetch(request)).status).toBe(413)
  })

  test('whose body the app has thrown away says so, and one that it has parsed works', async () => {
    const drain = (request, _response, next) => request.resume().on('end', next)
    const drained = await serveApi({ before: [drain] })
    expect(await drained.send(BLOCK)).toEqual({
      status: 400,
      message: expect.stringContaining('Mount the dashboard earlier'),
    })
    for (const parser of [express.json, express.text, express.raw]) {
      const parsed = await serveApi({ before: [parser({ type: '*/*' })] })
      expect((await parsed.send(BLOCK)).status).toBe(200)
    }
  })
})
