// What every seed has: an app in up to three processes, with up to three rules, which calls in bursts.
import { BUSY_MS, holdsSlots } from './world.js'

export const CLIENTS = ['a', 'b']

const ALGORITHMS = [
  'sliding-window',
  'fixed-window',
  'sliding-log',
  'token-bucket',
  'leaky-bucket',
  'calendar',
  'concurrency',
]

export const byClient = (call) => call.key
const byEveryone = () => 'everyone'

export const reaches = [...ALGORITHMS.map((algorithm) => `${algorithm} refuses`), 'a split call is refused']

export function plan(world, { between, chance, oneOf, pick, times }) {
  world.size = between(1, 3)
  world.storeOptions.replicas = world.size
  world.options.whenDown = pick('local', 'local', 'local', 'deny', 'allow')
  world.network.latencyMs = pick(1, 5, 25)
  world.store.clockMs = pick(0, 0, 40_000, -7300)

  // Two leaky buckets can't be combined, so no algorithm is picked twice.
  const algorithms = new Set(
    times(1, pick(1, 3), () => pick(oneOf(ALGORITHMS), oneOf(ALGORITHMS), 'concurrency')),
  )
  for (const algorithm of algorithms) {
    const rule = {
      name: algorithm,
      algorithm,
      limit: between(2, 12),
      key: pick(byClient, byClient, byEveryone),
    }
    // There, midnight comes two seconds after the start.
    if (algorithm === 'calendar') rule.timeZone = 'Etc/GMT-12'
    // Only under a long lease does a slot that has leaked stay in sight.
    else if (holdsSlots(rule)) rule.lease = pick(1500, 3000, 86_400_000)
    else rule.window = pick(1000, 2500, 86_400_000)
    if (algorithm.endsWith('bucket') && chance(0.5)) rule.burst = between(2, 12)
    world.rules.push(rule)
  }
  /** The rules that limit the app, and that features may change or act on. Checks add others, which only count. */
  world.limits = [...world.rules]

  world.on('start', () => {
    for (const process of world.processes) {
      times(3, 10, () => {
        const size = pick(1, 1, 2, 12)
        // Some bursts are on their way to the store as windows end.
        world.whileOpen(chance(0.1) ? between(1990, 2000) : between(0, BUSY_MS), process, () =>
          Promise.all(times(size, size, () => world.call(process, pick('a', ...CLIENTS)))),
        )
      })
    }
  })

  world.on('answered', (call) => {
    const { decision, process } = call
    if (decision?.reason === 'limit' && !decision.degraded) world.reach(`${decision.rule} refuses`)
    world.reach('a split call is refused', world.splitsCalls && decision?.reason === 'limit')
    // A few calls hold their slots to the end.
    if (!call.admitted || call.verb === 'run' || chance(0.1)) return
    world.whileOpen(world.now + pick(0, 30, 700, 2500), process, () => {
      world.tell(process, `releases ${call.id}`)
      call.releasedAt = world.now
      return call.track(decision.release())
    })
  })
}
