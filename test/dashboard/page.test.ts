import cors from 'cors'
import { expect, it } from 'vitest'
import { createLimiter } from 'weirkit'
import { createDashboard } from 'weirkit/dashboard'
import { describeInBrowser } from '../browser.ts'
import { FULL } from '../matrix.ts'
import { COMMAND, listen, serveApi } from './rig.ts'
import { browserVisits, eventually } from './visit.ts'

const ACME = { id: 'acme' }

describeInBrowser('the dashboard page', () => {
  const visit = browserVisits()

  it('finds the most refused client, says which rule refuses it, raises its limit, and undoes that', async () => {
    const { url, call } = await serveApi()
    await call({ id: 'globex' }, 4)
    await call(ACME, 6)
    const { page, click, text, confirm } = await visit(url)
    expect(await text('#headline')()).toBe('Many requests are being refused')
    expect(await text('#detail')()).toBe('40% were refused in the last 5 minutes. Most by the rule “daily”.')

    await page.locator('#most-refused button').first().click()
    await eventually(text('#client')).toMatch(/acme.*Refused by “daily”\. It has used 3 of 3\./s)
    await click('Change limit under daily')
    await page.getByLabel('New limit').fill('10')
    expect(await call(ACME)).toEqual([429])
    await confirm('Set limit')
    expect(await call(ACME)).toEqual([200])
    await eventually(text('#override-list')).toMatch(/acme\s+daily: 10\s+In 24 h/)

    await click('Undo')
    await eventually(text('#notice')).toContain('The change is undone.')
    expect(await call(ACME)).toEqual([429])
  })

  it.runIf(FULL)('unbans a client by keyboard alone, at phone width, and keeps its count', async () => {
    const { url, call, limiter } = await serveApi()
    await call(ACME, 2)
    await limiter.ban(ACME, '30d', 'daily')
    const { page, text } = await visit(url, { viewport: { width: 360, height: 700 } })
    const { keyboard } = page
    async function tabTo(name) {
      const focused = () =>
        page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent)
      for (let presses = 0; (await focused()) !== name; presses++) {
        expect(presses).toBeLessThan(20)
        await keyboard.press('Tab')
      }
    }
    await tabTo('Client to look up')
    await keyboard.type('acme\n')
    await eventually(text('#client')).toContain('Banned under “daily” for another 30 days.')
    await tabTo('Unban under daily')

    // The page refreshes by itself, and the focus stays where it is.
    await call({ id: 'globex' })
    await eventually(text('#decisions')).toContain('3 requests')
    await keyboard.press('Enter')
    await tabTo('Unban')
    await keyboard.press('Enter')
    await eventually(text('#notice')).toContain('acme is unbanned under “daily”.')
    expect(await call(ACME, 2)).toEqual([200, 429])
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360)
  })

  it.runIf(FULL)('blocks a range, after a cancelled try and a failed one, and unblocks it', async () => {
    const { url, call, limiter } = await serveApi()
    const { page, click, text, confirm, lookUp } = await visit(url)
    const range = page.getByLabel('Address or range', { exact: true })
    await click('Block a range')
    await range.fill('192.0.2.0/24')
    await click('Cancel')
    await click('Block a range')
    await range.fill('203.0.113.0/99')
    await click('Block', 'dialog')
    await eventually(text('#failure')).toMatch(/^The change failed\. .*CIDR range/)
    expect(await limiter.overrides.list()).toEqual([])

    await range.fill('203.0.113.0/24')
    await confirm('Block')
    expect([await call({ ...ACME, ip: '203.0.113.9' }), await call({ ip: '203.0.114.9' })]).toEqual([
      [403],
      [200],
    ])
    await lookUp('203.0.113.9')
    await eventually(text('#client')).toContain('Blocked by an override on 203.0.113.0/24, for another 24 h.')
    expect(await page.locator('#client').textContent()).not.toContain('Change limit')
    await click('Unblock')
    await confirm('Remove')
    expect(await call({ ip: '203.0.113.9' })).toEqual([200])
  })

  it.runIf(FULL)('blocks an id under the rule that has seen it, and otherwise asks whose it is', async () => {
    const rules = [
      { name: 'user', key: () => 'ann', limit: 9 },
      { name: 'org', limit: 9 },
    ]
    const { url, call } = await serveApi({ limits: { rules } })
    await call(ACME)
    const { page, click, text, confirm, lookUp } = await visit(url)
    await lookUp('acme')
    await click('Block', '#client')
    await confirm('Block')
    expect(await call(ACME)).toEqual([403])
    await eventually(text('#override-list')).toContain('Blocked as an id of org')

    await lookUp('unseen')
    await eventually(text('#client')).toContain('Has room')
    await click('Block', '#client')
    expect(await page.locator('select:invalid').count()).toBe(1)
  })

  it.runIf(FULL)("cuts a bucket's limit, and keeps its burst", async () => {
    const rules = [{ name: 'rate', algorithm: 'token-bucket', limit: 100, burst: 2 }]
    const { url, call } = await serveApi({ limits: { rules } })
    const { page, click, confirm } = await visit(url)
    await click('Change a limit for everyone')
    await page.getByLabel('New limit', { exact: true }).fill('50')
    await page.getByLabel('Burst of a bucket').fill('2')
    await confirm('Set limit')
    expect(await call(ACME, 3)).toEqual([200, 200, 429])
  })

  it.runIf(FULL)('shows ids, rules and notes with markup as text, without widening the page', async () => {
    const markup = `</script><img src=x onerror="alert(1)"><b>${'w'.repeat(70)}`
    const { url, call } = await serveApi({
      limits: { label: (id) => id, rules: [{ name: '<b>rule', limit: 0 }] },
    })
    await call({ id: markup })
    const { page, click, text, confirm } = await visit(url, { viewport: { width: 360, height: 700 } })
    await page.locator('#most-refused button').click()
    await click('Block', '#client')
    await page.getByLabel('Note').fill(markup)
    await confirm('Block')
    await eventually(text('#client')).toContain(`Note: ${markup}`)
    for (const selector of [
      '#most-refused',
      '#override-list th[scope]',
      '#override-list td.muted',
      '#notice',
    ]) {
      expect(await text(selector)()).toContain(markup)
    }
    expect(await page.locator('img, b').count()).toBe(0)
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360)
  })

  it.runIf(FULL).for([
    ['no CORS', []],
    ['CORS that allows everyone', [cors({ origin: true, credentials: true })]],
  ])('lets a page on another origin change nothing, in an app with %s', async ([, before]) => {
    const { url, limiter } = await serveApi({ before })
    const elsewhere = await listen((_request, response) =>
      response.setHeader('Content-Type', 'text/html').end(),
    )
    const { page: own } = await visit(url)
    const page = await own.context().browser().newPage()
    await page.goto(elsewhere)
    const tryToBlock = async ([url, headers]) => {
      const init = { method: 'POST', body: '{"action":"set","target":{"id":"acme"},"block":true}' }
      const tries = [fetch(url, { ...init, headers }), fetch(url, { ...init, headers, mode: 'no-cors' })]
      return (await Promise.allSettled(tries)).map(({ value }) => value?.status ?? 'failed')
    }
    expect(await page.evaluate(tryToBlock, [url, COMMAND])).not.toContain(200)
    expect(await limiter.overrides.list()).toEqual([])
    expect(await own.evaluate(tryToBlock, [url, COMMAND])).toContain(200)
  })

  it.runIf(FULL)(
    'switches limiters, offers no change when read-only, and says when it is out of date',
    async () => {
      const limiters = ['jobs', 'mail'].map((name) => createLimiter({ name, limit: 0, overrides: true }))
      let isStaff = true
      const url = `${await listen(createDashboard({ limiters, authorize: () => isStaff, readOnly: true }))}/`
      limiters[1].consumeSync('acme')
      const { page, text } = await visit(url)
      expect(await text('#headline')()).toBe('No traffic')
      await page.getByLabel('Limiter').selectOption('mail')
      await page.locator('#most-refused button').click()
      await eventually(text('#client')).toContain('Refused by “mail”.')
      expect(await page.locator('#client button, #overrides button').count()).toBe(0)
      isStaff = false
      await eventually(text('#status')).toMatch(/out of date.*not allowed/s)
    },
  )
})
