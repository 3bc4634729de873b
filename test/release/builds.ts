// The files in `recorded/` hold what the release did. The full set checks them against the release as
// well as the current code, so they can't be edited to suit a change. To pin something more, add a case
// and run `RECORD_RELEASE=1 npx vitest run --mode full test/release`, which only ever records from the release.
import { readFileSync, writeFileSync } from 'node:fs'
import { expect } from 'vitest'
import { releaseDirectory } from '../../scripts/release.js'
import { inFull } from '../matrix.ts'
import { ROOT } from '../packaging/project.ts'
import { load } from './load.js'

const RECORDING = process.env.RECORD_RELEASE === '1'

const build = (title, directory) => ({ title, directory, load: (specifier) => load(directory(), specifier) })

export const CURRENT = build('the current code', () => ROOT)
export const RELEASE = build('the release', releaseDirectory)
/** The last without notes of rules. Unlike the first, it has overrides and the databases. */
export const LATER_RELEASE = build('the later release', () =>
  releaseDirectory('3691f2a027f0a66cec999bfa351699426d6b52a2'),
)

/** The builds that must match what is recorded. */
export const BUILDS = RECORDING ? [RELEASE] : [CURRENT, ...inFull(RELEASE)]

/** What the release gave in place of `actual`, from `recorded/<name>.json`. */
export function recorded(name, actual) {
  const file = new URL(`recorded/${name}.json`, import.meta.url)
  if (RECORDING) writeFileSync(file, `${JSON.stringify(actual, undefined, 2)}\n`)
  return JSON.parse(readFileSync(file, 'utf8'))
}

export function expectAsReleased(name, actual) {
  expect(actual).toEqual(recorded(name, actual))
}
