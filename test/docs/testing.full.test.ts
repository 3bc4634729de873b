// Runs the samples of docs/guides/testing.md under vitest. test/packaging/versions.full.test.ts runs them under Jest.
import { rmSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { emptyProject, lend, run } from '../packaging/project.ts'
import { writeSamples } from './samples.ts'

test('the samples of the testing page pass under vitest', { timeout: 120_000 }, async () => {
  const project = emptyProject()
  onTestFinished(() => rmSync(project, { recursive: true, force: true }))
  lend(project, 'weirkit', 'vitest', 'express', 'supertest', '@nestjs/common', '@nestjs/testing')
  const samples = writeSamples('docs/guides/testing.md', project, { suffix: '.test.js' })
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--reporter', 'json']
  // The samples rely on the runner to set NODE_ENV, so they must not inherit it from this one.
  const report = JSON.parse(await run(project, 'env', '-u', 'NODE_ENV', process.execPath, ...vitest))
  expect(report.testResults.map(({ status }) => status)).toEqual(samples.map(() => 'passed'))
  expect(report.numPassedTests).toBeGreaterThan(0)
})
