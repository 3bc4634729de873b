// Builds each adapter in each kind of process, and prints what became of them.
import { fork } from 'node:child_process'
import cluster from 'node:cluster'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import Fastify from 'fastify'
import { memoryStore } from 'weirkit'
import express from 'weirkit/express'
import plugin from 'weirkit/fastify'
import fetch from 'weirkit/fetch'
import hono from 'weirkit/hono'
import koa from 'weirkit/koa'

const ADAPTERS = [express, koa, hono, fetch, (options) => Fastify().register(plugin, options)]

function buildAll(options = () => ({})) {
  async function attempt(build) {
    try {
      await build(options())
      return 'built'
    } catch (error) {
      return error.code
    }
  }
  return Promise.all(ADAPTERS.map(attempt))
}

const reportOf = async (child) => (await once(child, 'message'))[0]
// This is how test runners and Next start their workers.
const fromChild = () => reportOf(fork(fileURLToPath(import.meta.url), ['child']))
const report = (message) => process.send(message, () => process.exit())

if (process.argv[2] === 'child') report(await buildAll())
else if (cluster.isWorker) {
  report({
    worker: await buildAll(),
    workerWithStore: await buildAll(() => ({ store: memoryStore() })),
    childOfWorker: await fromChild(),
  })
} else {
  const [child, ofWorker] = await Promise.all([fromChild(), reportOf(cluster.fork())])
  console.log(JSON.stringify({ primary: await buildAll(), child, ...ofWorker }))
}
