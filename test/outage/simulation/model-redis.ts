// Stands in for Redis and its client, so that all of redisStore but the Lua runs in a simulation. It speaks
// the script's protocol, for fixed windows and concurrency. The real script is tested in test/redis.
import { kindOf } from '../../../packages/redis/dist/esm/lua/kinds.js'
import { numberOf } from '../../../packages/redis/dist/esm/lua/verbs.js'
import * as protocol from '../../../packages/redis/dist/esm/protocol.js'

const { ANSWER, CONSUME_PART, DONE, LEASE_LOST, REASONS, RESETS_IN } = protocol
const [ADJUST, LEASE] = ['adjust', 'renew'].map(numberOf)
const CONCURRENCY = kindOf('concurrency')

export class ModelServer {
  /** Spans of time in which it is frozen, or refuses every request. */
  freezes = []
  failures = []
  /** By process. Redis serves its connections in turn, so one's backlog doesn't hold up another. */
  busyUntil = new Map()
  receipts = new Map()
  /** By key: the count of the current window, or the leases by holder. */
  counts = new Map()
  leases = new Map()
  /** How often each key has been charged. */
  charges = new Map()

  constructor(loop, epochMs) {
    this.time = () => epochMs + Math.floor(loop.now)
  }

  /** When it gets through a request that arrives at `time`. */
  finishTime(process, time, keyCount) {
    let start = Math.max(time, this.busyUntil.get(process) ?? 0)
    for (const [from, to] of this.freezes) if (from <= start && start < to) start = to
    this.busyUntil.set(process, start + 0.05 + keyCount * this.msPerKey)
    return this.busyUntil.get(process)
  }

  run(keys, [json, bytes]) {
    const now = this.time()
    const request = JSON.parse(json)
    const [deadline, id, receiptMs] = request
    const receipt = this.receipts.get(keys[0])
    if (receipt?.expiresAt > now && receipt.id >= id) return receipt.id === id ? receipt.reply : [now]
    if (now > deadline || deadline > now + Number(receiptMs)) return [now]

    const reply = [now]
    for (let at = 0; at < bytes.length; ) {
      const steps = Array.from({ length: bytes.charCodeAt(at++) }, () => {
        const key = keys[bytes.charCodeAt(at++) - 1]
        const [verb, kind, spanMs, , capacity, cost, options] = request[bytes.charCodeAt(at++) - 1]
        return { key, verb, holdsSlots: kind === CONCURRENCY, spanMs, capacity, cost, options }
      })
      reply.push(...this.runCommand(steps, now))
    }
    this.receipts.set(keys[0], { id, reply, expiresAt: now + Number(receiptMs) })
    return reply
  }

  runCommand(steps, now) {
    const [first] = steps
    if (first === undefined) return [DONE]
    if (first.verb === ADJUST) {
      const count = this.countOf(first, now)
      if (first.options.chargedAt >= count.endsAt - first.spanMs) count.used += first.options.delta
      return [DONE]
    }
    if (first.verb === LEASE) {
      const { holder, amount } = first.options
      const leases = this.leasesOf(first.key, now)
      if (!leases.delete(holder)) return [LEASE_LOST]
      if (amount > 0) leases.set(holder, now + first.spanMs)
      return [DONE]
    }

    const left = steps.map(
      (step) =>
        step.capacity -
        (step.holdsSlots ? this.leasesOf(step.key, now).size * 1000 : this.countOf(step, now).used),
    )
    const admitted = steps.every((step, index) => step.cost <= left[index])
    return steps.flatMap((step, index) => {
      const { key, cost, holdsSlots } = step
      if (admitted) {
        this.charges.set(key, (this.charges.get(key) ?? 0) + 1)
        if (holdsSlots) this.leasesOf(key, now).set(step.options.holder, now + step.spanMs)
        else this.countOf(step, now).used += cost
      }
      const reason = cost > left[index] ? 'limit' : undefined
      const resetMs = holdsSlots ? (reason ? 1000 : 0) : this.countOf(step, now).endsAt - now
      const available = left[index] - (admitted ? cost : 0)
      const answer = [RESETS_IN - resetMs, ANSWER - REASONS.indexOf(reason), available, 1, 0, 0]
      return step.verb === CONSUME_PART ? [...answer, resetMs] : answer
    })
  }

  countOf({ key, spanMs }, now) {
    if (!(this.counts.get(key)?.endsAt > now))
      this.counts.set(key, { used: 0, endsAt: now - (now % spanMs) + spanMs })
    return this.counts.get(key)
  }

  leasesOf(key, now) {
    if (!this.leases.has(key)) this.leases.set(key, new Map())
    const leases = this.leases.get(key)
    for (const [holder, endsAt] of leases) if (endsAt <= now) leases.delete(holder)
    return leases
  }
}

/** Which of a Cluster's servers has a key. */
export const serverOf = (servers, key) => servers[/\{(.)/.exec(key)[1].charCodeAt(0) % servers.length]

/**
 * A client of ioredis's shape. Like node-redis, it writes at the end of the turn. `network` has `delayMs()`,
 * `loses()` and `repeats()`, and its delays may reorder the requests to a single server, as a pool's do.
 * A Cluster client has one connection to each master, which keeps them in order.
 */
export function modelClient(loop, process, servers, network) {
  const lastArrivals = new Map()

  function transmit(keys, args, resolve, reject) {
    const server = serverOf(servers, keys[0])
    const repeated = network.repeats()
    const toProcess = (callback) => loop.at(loop.now + network.delayMs(), process, callback)
    if (network.loses()) return
    const arrivesAt = Math.max(loop.now + network.delayMs(), lastArrivals.get(server) ?? 0)
    if (servers.length > 1) lastArrivals.set(server, arrivesAt)
    loop.at(arrivesAt, undefined, () => {
      if (server.failures.some(([from, to]) => from <= loop.now && loop.now < to)) {
        toProcess(() => reject(new Error('READONLY You cannot write against a read only replica.')))
        return
      }
      loop.at(server.finishTime(process, loop.now, keys.length), undefined, () => {
        const reply = server.run(keys, args)
        // The connection breaks before the reply, so the client sends the request again.
        if (repeated) toProcess(() => transmit(keys, args, resolve, reject))
        else if (!network.loses()) toProcess(() => resolve(reply))
      })
    })
  }

  const run = (_script, keyCount, ...rest) =>
    new Promise((resolve, reject) => {
      setImmediate(() => transmit(rest.slice(0, keyCount), rest.slice(keyCount), resolve, reject))
    })
  return { status: 'ready', isCluster: servers.length > 1, evalsha: run, eval: run }
}
