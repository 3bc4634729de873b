// node test/simulation/fleets.js [first seed] [count]
// Fleets of 1 to 200 with default options evenly share one client's calls under a day's limit, through outages.
import assert from 'node:assert/strict'
import * as driver from './stores/driver.js'
import * as redis from './stores/redis.js'
import * as transport from './stores/transport.js'
import { fakeGlobals } from './world/globals.js'
import { randomFor } from './world/random.js'
import { World } from './world/world.js'

const SIZES = [1, 200, 2, 4, undefined]
const LIMIT = 1000
const DAY_MS = 86_400_000
/** The fleet grows at the first of these times, and has had time to learn of that by the second. */
const GROWS_MS = 6000
const FROM_MS = 13_000
const UNTIL_MS = 33_000
const AUDIT_MS = 40_000

async function simulate(seed) {
  const random = randomFor(seed, 'fleet')
  const { between, chance, oneOf, pick } = random
  const world = new World(randomFor(seed, 'world'))
  fakeGlobals(world, randomFor(seed, 'globals'))
  const size = SIZES[seed % SIZES.length] ?? between(3, 199)
  const algorithm = pick('calendar', 'fixed-window', 'sliding-window', 'sliding-log', 'token-bucket')
  const window = algorithm === 'calendar' ? undefined : DAY_MS
  world.rules = [{ name: 'daily', algorithm, window, limit: LIMIT, key: (call) => call.key }]
  world.storeOptions = {}
  oneOf([driver, redis, transport]).plan(world, random)
  const { processes } = world
  const auditor = world.startProcess('auditor')
  world.auditor = auditor

  /** A process also serves another client, once a second. */
  function start() {
    const process = world.startProcess(`p${processes.length}`)
    processes.push(process)
    function serve() {
      if (world.now < UNTIL_MS) world.at(world.now + 1000, process, serve)
      return world.plainCall(process, process.name, { cost: 0 })
    }
    world.at(world.now + between(0, 999), process, serve)
  }
  const atFirst = pick(size, Math.ceil(size / 4))
  while (processes.length < atFirst) start()
  world.at(GROWS_MS, undefined, () => {
    while (processes.length < size) start()
  })

  // Each process finds the store again at a time of its own.
  const outages = [FROM_MS + between(2000, 4000), FROM_MS + between(10_000, 12_000)]
    .slice(0, between(1, 2))
    .map((from) => ({ from, to: from + between(1000, 5000) }))
  const hasNewcomer = chance(0.3)
  if (hasNewcomer) world.at(outages[0].from + 500, undefined, start)
  const losesReplies = chance(0.5)
  /** The calls that were in flight when a reply was lost. */
  const inDoubt = new Set()
  const calls = () => world.calls.filter((call) => call.key === 'client')
  world.on('message', (message) => {
    const { process } = message
    process.lagMs ??= between(0, 1500)
    if (outages.some(({ from, to }) => from <= world.now && world.now < to + process.lagMs)) {
      Object.assign(message, { loses: 'request', breaks: true })
      process.sentSinceOutage = 0
    } else if (losesReplies && process.heard('STORE_RECOVERED') && ++process.sentSinceOutage <= 2) {
      if (!chance(0.5)) return
      Object.assign(message, { loses: 'reply', breaks: true })
      for (const call of calls()) if (call.process === process && !call.decision) inDoubt.add(call)
    }
  })

  const everyMs = pick(7, 12)
  function call(turn) {
    const process = processes[turn % processes.length]
    world.at(world.now, process, () => world.plainCall(process, 'client'))
    if (world.now < UNTIL_MS) world.at(world.now + everyMs, undefined, () => call(turn + 1))
  }
  world.at(FROM_MS, undefined, () => call(0))

  let used
  world.at(AUDIT_MS, auditor, async () => {
    used = (await auditor.limiter.usage('client'))[0].used
  })
  await world.loop.runUntil(AUDIT_MS + 1000)
  if (world.errors.length > 0) throw world.errors[0]

  const admitted = calls().filter((each) => each.admitted).length
  const summary = `${size} processes, ${algorithm}, admitted ${admitted}, used ${used}`
  // This is what a bucket gives back in the run, and the pace of a key that a process knows nothing of.
  const drift = Math.ceil((LIMIT * AUDIT_MS) / DAY_MS)
  const most = LIMIT + size + (hasNewcomer ? LIMIT / 10 : 0) + drift
  assert.ok(admitted <= most, `Too many: ${summary}`)
  assert.ok(admitted >= LIMIT - inDoubt.size, `Too few: ${summary}`)
  const drained = algorithm === 'token-bucket' ? drift : 0
  assert.ok(admitted - drained <= used && used <= admitted + inDoubt.size, `Miscounted: ${summary}`)
  return `${summary}${hasNewcomer ? ', with a newcomer' : ''}`
}

const [first = 1, count = 100] = process.argv.slice(2).map(Number)
for (let seed = first; seed < first + count; seed++) {
  try {
    console.log(`Seed ${seed}: ${await simulate(seed)}`)
  } catch (error) {
    console.log(`Seed ${seed} fails: ${error.message}`)
    process.exitCode = 1
  }
}
