import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'

const root = fileURLToPath(new URL('../..', import.meta.url))

/** A project outside the repository, with weirkit, Nest and `others` installed and nothing else. */
function project(files, others = []) {
  const home = mkdtempSync(join(tmpdir(), 'weirkit-nest-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  for (const path of ['dist', 'package.json']) {
    cpSync(join(root, path), join(home, 'node_modules/weirkit', path), { recursive: true })
  }
  const installed = ['@nestjs/common', '@nestjs/core', ...others].map((name) => ['test', name])
  for (const [workspace, name] of [...installed, ['.', '@types/node']]) {
    const link = join(home, 'node_modules', name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(realpathSync(join(root, workspace, 'node_modules', name)), link, 'junction')
  }
  for (const [name, text] of Object.entries(files)) writeFileSync(join(home, name), text)
  return (...command) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd: home, encoding: 'utf8' })
    return { status, output: stdout + stderr }
  }
}

const tsc = [
  join(root, 'node_modules/typescript/bin/tsc'),
  ...['--strict', '--noEmit', '--experimentalDecorators', '--module', 'nodenext', '--types', 'node'],
]

test('its types need neither Express nor Fastify, and catch mistakes', () => {
  const source = `
    import { RateLimit, RateLimitModule } from 'weirkit/nest'
    RateLimitModule.forRoot({ global: false, key: (request) => request.headers.host })
    RateLimitModule.forRoot({ key: (request: { user: { id: number } }) => request.user.id })
    RateLimitModule.forRootAsync({ useFactory: async (limit: number) => ({ algorithm: 'token-bucket', limit }) })
    // @ts-expect-error
    RateLimitModule.forRoot({ algorithm: 'concurrency', window: '1m' })
    @RateLimit({ limit: 5 })
    export class Reports {
      // @ts-expect-error
      @RateLimit({ max: 5 }) list() {}
    }`
  const run = project({ 'app.mts': source, 'app.cts': source })
  expect(run(...tsc, 'app.mts', 'app.cts')).toEqual({ status: 0, output: '' })
})

test("it types the decision on Fastify's request", () => {
  const source = `
    import 'weirkit/nest'
    import type { FastifyRequest } from 'fastify'
    export const left = (request: FastifyRequest): number => request.rateLimit.remaining`
  expect(project({ 'app.mts': source }, ['fastify'])(...tsc, '--skipLibCheck', 'app.mts')).toEqual({
    status: 0,
    output: '',
  })
})

test('its CommonJS build starts an app', () => {
  // By path, as Jest would find it: Node itself takes the ESM build even for a `require`.
  const source = `
    const { NestFactory } = require('@nestjs/core')
    const { RateLimiter, RateLimitModule } = require('./node_modules/weirkit/dist/cjs/nest/index.js')
    NestFactory.createApplicationContext(RateLimitModule.forRoot(), { logger: false })
      .then((app) => app.get(RateLimiter).ban({ id: 1 }, '1h', 'nothing'))
      .catch((error) => console.log(error.code, require('weirkit/nest').RateLimitGuard.name))`
  const run = project({ 'app.cjs': source })
  expect(run('--no-warnings', 'app.cjs')).toEqual({
    status: 0,
    output: 'WEIRKIT_UNKNOWN_RULE RateLimitGuard\n',
  })
})
