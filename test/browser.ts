import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Browser, chromium } from 'playwright-core'
import { describe, it } from 'vitest'

const names = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome']
const missing = 'No Chromium or Chrome found: put one on PATH, or set CHROMIUM_PATH to its executable.'

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

function findBrowser(): string | undefined {
  // Taken on trust: a wrong setting should fail at launch, not skip the tests.
  if (process.env.CHROMIUM_PATH) return process.env.CHROMIUM_PATH
  const directories = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  const suffix = process.platform === 'win32' ? '.exe' : ''
  return names.flatMap((name) => directories.map((at) => join(at, name + suffix))).find(isExecutable)
}

/** Starts the installed browser, headless and with none of its own network traffic. The caller closes it. */
export async function launchBrowser(): Promise<Browser> {
  const executablePath = findBrowser()
  if (!executablePath) throw new Error(missing)
  return chromium.launch({
    executablePath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  })
}

/** `describe`, for tests that need a browser. Without one they are skipped aloud, and fail in CI. */
export function describeInBrowser(name: string, suite: () => void): void {
  if (findBrowser()) {
    describe(name, suite)
  } else if (process.env.CI === 'true') {
    it(name, () => {
      throw new Error(missing)
    })
  } else {
    process.stderr.write(`SKIPPED "${name}". ${missing}\n`)
    describe.skip(name, suite)
  }
}
