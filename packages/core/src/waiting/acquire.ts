import type { Ask, Check } from '../engine/op.js'
import { type CodedError, codedError, show } from '../errors.js'
import type { LimiterCore } from '../limiter/core.js'
import { type Decision, LimiterDecision } from '../limiter/decision.js'
import { RELEASE_SLOTS } from '../limiter/settlement.js'
import { invalidOption, optionError, type RawOptions, readOptions } from '../options/checks.js'
import { CompiledRule } from '../rules/compiled-rule.js'
import type { Policy } from '../rules/policy.js'
import { ignore } from '../runtime/promises.js'
import { type AcquireOptions, parseMaxWait, parseMaxWaiting, parsePriority, parseSignal } from './options.js'
import { Scheduler } from './scheduler.js'
import { withWaitTimers } from './wait-timers.js'
import { type GiveUpCause, Waiter } from './waiter.js'

/** The methods with which a caller waits for capacity. */
export interface Waiting<S> {
  /**
   * Waits until the call fits every rule, and charges it. It never resolves with a refusal: it rejects
   * with `WEIRKIT_WAIT_EXCEEDED` or the signal's reason, and has then cost nothing.
   *
   * @example
   * const decision = await limiter.acquire('openai', { cost: 800, maxWait: '30s' })
   */
  acquire(subject: S, options?: AcquireOptions): Promise<Decision>
  /** Acquires, calls `work`, and releases the call's slots when `work` ends, however it ends. */
  run<T>(subject: S, work: (decision: Decision) => T | Promise<T>, options?: AcquireOptions): Promise<T>
}

/** What `limitFetch` needs of a limiter beyond its methods. */
export interface LimiterParts<S> {
  readonly core: LimiterCore<S>
  readonly policy: Policy<S>
  readonly maxWaitMs: number
  readonly maxWaiting: number
}

/** It holds a function, so that logging a limiter doesn't print all its insides. */
const PARTS = Symbol('weirkit.parts')

const ACQUIRE_OPTIONS = ['cost', 'maxWait', 'priority', 'signal']
const ACQUIRE_ADVICE = { weight: '`cost`', timeout: '`maxWait`' }
const NO_OPTIONS: RawOptions = {}

/** For a rule with lockouts, the same rule without them. The two have one id, so they share their counts. */
const lenientRules = new WeakMap<CompiledRule, CompiledRule>()

function hasLockouts({ rule }: Ask): boolean {
  return rule.spec.ladderMs.length > 0
}

function withoutLockouts<S>(check: Ask, core: LimiterCore<S>): Ask {
  if (!hasLockouts(check)) return check
  const { rule } = check
  if (!lenientRules.has(rule)) {
    const spec = { ...rule.spec, ladderMs: [] }
    lenientRules.set(rule, new CompiledRule(spec, core.open(spec), rule))
  }
  return { ...check, rule: lenientRules.get(rule)! }
}

type Work = (decision: Decision) => unknown

/**
 * A call of `acquire` or `run`. Most of what a long queue costs is the garbage collector copying what each
 * call keeps alive, so it keeps no closure of its own.
 */
class Acquisition<S> extends Waiter<S> {
  resolve: (outcome: Decision | Acquisition<S>) => void = ignore
  reject: (error: unknown) => void = ignore
  /** What a call of `run` does once it is admitted. */
  work: Work | undefined = undefined

  get paces(): boolean {
    return true
  }

  override adapt(checks: readonly Ask[], core: LimiterCore<S>): readonly Ask[] {
    return checks.some(hasLockouts) ? checks.map((check) => withoutLockouts(check, core)) : checks
  }

  queuesFor({ rule }: Ask): boolean {
    return !rule.shadow
  }

  waitsOut({ retryAfterMs }: Check): boolean {
    return retryAfterMs < Infinity
  }

  admit(decision: LimiterDecision): void {
    if (this.work !== undefined) this.admission = decision
    this.resolve(this.work === undefined ? decision : this)
  }

  giveUp(decision: LimiterDecision | undefined, cause: GiveUpCause): void {
    this.reject(cause === 'closed' ? closedError() : waitExceeded(decision!, cause))
  }

  fail(error: unknown): void {
    this.reject(error)
  }
}

/**
 * The second half of `run`. It is a promise's callback, so that the work has its caller's async context. The
 * promise passes on the call and not the decision: after a long wait it is in V8's old generation, and would
 * keep its value alive until the next full collection.
 */
function perform<S>(call: Acquisition<S>): unknown {
  const { work, admission } = call
  call.admission = undefined
  const holdsSlots = call.policy.rules.some((rule) => rule.holdsSlots)
  return holdsSlots ? performAndRelease(work!, admission!) : work!(admission!)
}

async function performAndRelease(work: Work, decision: LimiterDecision): Promise<unknown> {
  try {
    return await work(decision)
  } finally {
    const released = LimiterDecision.settleTo(decision, RELEASE_SLOTS)
    if (released !== undefined) await released
  }
}

function closedError(): CodedError {
  return codedError('WEIRKIT_CLOSED', 'The limiter was closed, so the call can no longer wait.')
}

function waitExceeded(decision: Decision, cause: Exclude<GiveUpCause, 'closed'>): CodedError {
  const rule = `rule ${show(decision.rule)}`
  const messages = {
    refused: `The call costs more than ${rule} can ever allow at once, which is ${decision.limit}. Split it, or raise the limit.`,
    'too-long': `The call would have to wait for ${rule} for longer than \`maxWait\`.`,
    timeout: `The call has waited for ${rule} for all of \`maxWait\`.`,
    full: `The call can't wait for ${rule}, because \`maxWaiting\` calls already wait. Start fewer at a time, or raise it.`,
  }
  const message = decision.blocked ? 'The client is blocked, and a block is not waited out.' : messages[cause]
  return Object.assign(codedError('WEIRKIT_WAIT_EXCEEDED', message), { decision })
}

function readCallOptions(options: unknown): RawOptions {
  if (options === undefined) return NO_OPTIONS
  if (typeof options !== 'number') return readOptions(options, ACQUIRE_OPTIONS, '', ACQUIRE_ADVICE)
  throw optionError(`The options must be an object; got ${options}. For a cost, write { cost: ${options} }.`)
}

/** @param limiterOptions has the defaults, `maxWait` and `maxWaiting` */
export function waitingMethods<S>(
  core: LimiterCore<S>,
  policy: Policy<S>,
  limiterOptions: RawOptions,
): Waiting<S> {
  const { maxWait: defaultMaxWait = Infinity } = limiterOptions
  const defaultMaxWaitMs = parseMaxWait(defaultMaxWait)
  const maxWaiting = parseMaxWaiting(limiterOptions.maxWaiting)
  let scheduler: Scheduler<S> | undefined

  /** Resolves with the decision, or with the call itself if that has work to do. */
  function enter<Outcome>(subject: S, options: unknown, work?: Work): Promise<Outcome> {
    const wait = new Promise<unknown>((resolve, reject) => {
      const { cost, maxWait, priority, signal } = readCallOptions(options)
      const maxWaitMs = maxWait === undefined ? defaultMaxWaitMs : parseMaxWait(maxWait)
      const call = new Acquisition(policy, subject, maxWaitMs, parsePriority(priority), parseSignal(signal))
      if (call.signal?.aborted) throw call.signal.reason
      if (core.closed) throw closedError()
      call.resolve = resolve
      call.reject = reject
      call.work = work
      if (core.mode === 'off') return call.admit(core.unlimited())
      scheduler ??= new Scheduler(core, maxWaiting)
      scheduler.enter(call, cost)
    })
    return withWaitTimers(wait as Promise<Outcome>)
  }

  const methods: Waiting<S> = {
    acquire: (subject, options) => enter(subject, options),
    run(subject, work, options) {
      if (typeof work !== 'function') return Promise.reject(invalidOption('work', work, 'a function'))
      return enter<Acquisition<S>>(subject, options, work).then(perform) as Promise<never>
    },
  }
  const parts: LimiterParts<S> = { core, policy, maxWaitMs: defaultMaxWaitMs, maxWaiting }
  return Object.assign(methods, { [PARTS]: () => parts })
}

export function partsOf<S>(limiter: Waiting<S>): LimiterParts<S> {
  const parts = Object(limiter)[PARTS]?.()
  if (parts !== undefined) return parts
  throw invalidOption('limiter', limiter, 'a limiter from createLimiter()')
}
