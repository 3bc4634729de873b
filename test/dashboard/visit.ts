import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { launchBrowser } from '../browser.ts'

export const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 50 })

/**
 * Starts a browser for a suite, and returns a function that opens a dashboard in it. A visit fails if the page
 * throws, breaks its Content-Security-Policy, or asks for any address but its own.
 */
export function browserVisits() {
  let browser: Browser
  beforeAll(async () => {
    browser = await launchBrowser()
  })
  afterAll(() => browser?.close())

  return async (url, options = {}) => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options })
    const problems = []
    page.on('pageerror', (error) => problems.push(error.message))
    page.on('request', (request) => request.url() === url || problems.push(request.url()))
    // The browser itself logs each error status and failed connection.
    page.on('console', (message) => /^Failed to load/.test(message.text()) || problems.push(message.text()))
    onTestFinished(async () => {
      await page.close()
      expect(problems).toEqual([])
    })
    await page.goto(url)
    await page.locator('#facts dd').first().waitFor()

    const click = (name, within = 'body') =>
      page.locator(within).getByRole('button', { name, exact: true }).click()
    return {
      page,
      click,
      /** A function that reads an element's text, for `eventually`. */
      text: (selector) => () => page.locator(selector).first().innerText(),
      async lookUp(text) {
        await page.getByLabel('Client to look up').fill(text)
        await click('Look up')
      },
      /** Goes ahead with the change in the dialog, and waits until it is made. */
      async confirm(verb) {
        await click(verb, 'dialog')
        await page.locator('dialog').waitFor({ state: 'hidden' })
      },
    }
  }
}
