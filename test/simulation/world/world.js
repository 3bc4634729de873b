import { EventEmitter } from 'node:events'
import { built } from './build.js'
import { Call } from './call.js'
import { EventLoop } from './event-loop.js'
import { Network } from './network.js'

const { createLimiter } = await built('core/index.js')

export const TIMEOUT_MS = 250
/** Calls and faults begin before this time. */
export const BUSY_MS = 4000
/** By this time every fault is over, and every breaker has closed again. */
export const CALM_MS = 20_000
/** By this time every call has ended, and every short lease has been renewed or has lapsed. */
export const AUDIT_MS = 30_000
export const CLOSE_MS = 31_000
export const END_MS = 33_000

/** Two seconds before noon, so that windows end soon, and no step of a clock reaches another day in UTC. */
const EPOCH_MS = Date.UTC(2030, 0, 15, 11, 59, 58)

/**
 * One seed's processes, their store, and all that happens to them. Its parts talk through these events:
 *
 * - `start`: the rules and options are final, and `processes` exist.
 * - `call (call)`: an ordinary call is about to be made, and may be changed.
 * - `answered (call)`: a call has its `decision` or its `error`.
 * - `message (message)`: a request is about to leave for the store, and may be harmed.
 * - `end`: time for the checks.
 */
export class World extends EventEmitter {
  loop = new EventLoop()
  /** The options of every process's limiter, and of its store. */
  rules = []
  options = {}
  storeOptions = { timeout: TIMEOUT_MS, replicas: 1 }
  /** A file in `stores/` adds `connect(process)`, and what sets that store apart. */
  store = { clockMs: 0, steppedMs: 0, partitioned: false, leasesSlots: true, resends: false }
  /** How many processes it starts with. */
  size = 1
  processes = []
  calls = []
  /** The names of the parts that this seed has picked. */
  parts = []
  /** The faults that may make a call degrade, as `{ kind, from, endsAt }`. */
  troubles = []
  /** The codes that may be given even if there is no trouble. */
  expectedWarnings = []
  /** The counts that were reset, and the limits that were set beside the rules' own, by `countOf`. */
  resets = new Set()
  otherLimits = new Map()
  reached = new Set()
  story = []
  errors = []

  constructor(random) {
    super()
    this.setMaxListeners(0)
    this.random = random
    this.network = new Network(this, random)
  }

  get now() {
    return this.loop.now
  }

  /** Whether a call's rules can lie in several partitions. */
  get splitsCalls() {
    return this.store.partitioned && new Set(this.rules.map((rule) => rule.key)).size > 1
  }

  /** The wall clock of a process, or of the store. */
  timeOn({ clockMs }) {
    return EPOCH_MS + clockMs + Math.floor(this.now)
  }

  tell(process, text) {
    this.story.push(`${this.now.toFixed(2).padStart(9)} ${process?.name ?? 'store'} ${text}`)
  }

  /** Notes that something rare has happened, if it has. */
  reach(name, has = true) {
    if (has) this.reached.add(name)
  }

  /** Runs `work` in `process` at `time`. If it throws or rejects, the seed fails. */
  at(time, process, work) {
    this.loop.at(time, process, async () => {
      try {
        await work()
      } catch (error) {
        this.errors.push(error)
      }
    })
  }

  /** The same for the app's own work, which a process that is shutting down no longer starts. */
  whileOpen(time, process, work) {
    this.at(time, process, () => process.closed || work())
  }

  /** Picks when a fault lasts, and notes it among the `troubles`. */
  trouble(kind, random, longestMs) {
    const from = random.between(0, BUSY_MS)
    const endsAt = from + random.between(20, longestMs)
    this.troubles.push({ kind, from, endsAt })
    this.tell(undefined, `will have ${kind} from ${from} to ${endsAt}`)
    return { from, endsAt, covers: (time) => from <= time && time < endsAt }
  }

  /** The troubles that have begun, and that may bear on what was begun at `time`. An outage outlasts its cause. */
  troublesSince(time) {
    return this.troubles.filter(({ from, endsAt }) => from <= this.now + 100 && time < 2 * endsAt + 1500)
  }

  start() {
    for (let i = 0; i < this.size; i++) this.processes.push(this.startProcess(`p${i}`))
    /** It only reads, and no fault touches it. */
    this.auditor = this.startProcess('auditor')
    this.emit('start')
    for (const process of [...this.processes, this.auditor]) this.whileOpen(CLOSE_MS, process, process.close)
  }

  startProcess(name) {
    const process = {
      name,
      clockMs: 0,
      steppedMs: 0,
      uptimeMs: this.random.between(0, 100_000),
      stalledUntil: 0,
      /** Each is `[from, to]`. */
      stalls: [],
      warnings: [],
      heard: (code) => process.warnings.includes(`WEIRKIT_${code}`),
      close: () => {
        Object.assign(process, { closed: true, closedAt: this.now })
        return process.limiter.close()
      },
    }
    this.loop.current = process
    process.limiter = createLimiter({
      ...this.options,
      name: 'simulated',
      rules: this.rules,
      store: this.store.connect(process),
      onDecision: (_decision, call) => void call.reports++,
      onWarning: ({ code }) => {
        this.tell(process, code)
        this.reach(code)
        process.warnings.push(code)
      },
    })
    return process
  }

  /** Makes an ordinary call, which each feature may change first. */
  call(process, key) {
    const call = new Call(this, process, key)
    this.emit('call', call)
    return call.make()
  }

  /** Makes a `consume` that no feature changes. */
  plainCall(process, key, fields) {
    return Object.assign(new Call(this, process, key), fields).make()
  }

  /** Runs a control, which may reject only in trouble. The record says when it began, and if and when it was confirmed. */
  control(time, process, text, work) {
    const record = { process, beganAt: Infinity, confirmedAt: Infinity }
    this.whileOpen(time, process, async () => {
      record.beganAt = this.now
      this.tell(process, text)
      try {
        await work(process.limiter)
        record.confirmedAt = this.now
        this.tell(process, `has confirmed ${text}`)
      } catch (error) {
        if (error.code !== 'WEIRKIT_STORE_UNAVAILABLE' || this.troubles.length === 0) throw error
        this.reach('a control rejects')
      }
    })
    return record
  }
}

/** Names one key's count under one rule. */
export const countOf = (rule, key) => `${rule.name} of ${key}`

export const holdsSlots = (rule) => rule.algorithm === 'concurrency'

export const stalledMs = ({ stalls }) => stalls.reduce((total, [from, to]) => total + to - from, 0)
