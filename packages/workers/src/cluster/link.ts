import cluster from 'node:cluster'
import { randomUUID } from 'node:crypto'
import { codedError } from '@weirkit/core/internal/options'
import { type RuleSpec, warnStoreFull } from '@weirkit/core/internal/stores'
import { uptimeMs } from '../uptime.js'
import { Batch } from './batch.js'
import { isReply, type Reply, type Request, VERSION } from './protocol.js'

/** A batch of this many leaves at once, so the primary works on it while the worker fills the next. */
const FULL_BATCH = 32

function unreachable(message: string, cause?: unknown): Error {
  return codedError('WEIRKIT_PRIMARY_UNREACHABLE', message, cause)
}

/** A worker's end of the channel to its primary, shared by all its stores. */
export class Link {
  private readonly id = randomUUID().slice(0, 8)
  private readonly rules: RuleSpec[] = []
  private readonly ruleNumbers = new Map<string, number>()
  /** Rules are sent until this covers them: what arrives before the primary serves is lost. */
  private rulesConfirmed = 0
  private filling: Batch | undefined = undefined
  /** By number, oldest first. */
  private readonly unanswered = new Map<number, Batch>()
  private lastNumber = 0
  private flushDue = false
  private everAnswered = false

  constructor() {
    // A listener on `process` would keep the channel, and so the process, alive.
    cluster.worker?.on('message', (message: unknown) => {
      if (isReply(message) && message.link === this.id) this.receive(message)
    })
  }

  numberOf(spec: RuleSpec): number {
    const text = JSON.stringify(spec)
    if (!this.ruleNumbers.has(text)) this.ruleNumbers.set(text, this.rules.push(spec) - 1)
    return this.ruleNumbers.get(text)!
  }

  /** The batch to add one call to. It leaves by the end of this turn of the event loop. */
  batchFor(timeoutMs: number): Batch {
    const { filling } = this
    if (filling !== undefined && (filling.size >= FULL_BATCH || filling.timeoutMs !== timeoutMs)) this.flush()
    if (!this.flushDue) this.flushSoon()
    this.filling ??= new Batch(timeoutMs)
    this.filling.size++
    return this.filling
  }

  diagnose(): string {
    if (cluster.worker === undefined) {
      return 'Use clusterStore() in the workers that cluster.fork() starts. A process on its own needs only memoryStore(), and separate processes need redisStore().'
    }
    if (!cluster.worker.isConnected()) return 'The worker has been disconnected, which lasts until it exits.'
    return this.everAnswered
      ? "The primary has answered before, so its event loop is probably blocked: move that work out of it, or raise the store's `timeout`."
      : "The primary has never answered: it must call serveClusterStore(). Under PM2's cluster mode the primary is PM2 itself, which can't: use redisStore() there."
  }

  private flushSoon(): void {
    this.flushDue = true
    setImmediate(() => {
      this.flushDue = false
      this.flush()
    })
  }

  private flush(): void {
    const { filling: batch, rules, rulesConfirmed } = this
    if (batch === undefined) return
    this.filling = undefined
    const number = ++this.lastNumber
    batch.rulesSent = rules.length
    this.unanswered.set(number, batch)
    const request: Request = {
      weirkit: 'request',
      version: VERSION,
      link: this.id,
      batch: number,
      expiresAt: uptimeMs() + batch.timeoutMs,
      rules: rules.slice(rulesConfirmed),
      firstRule: rulesConfirmed,
      calls: batch.calls,
    }
    if (cluster.worker === undefined) {
      // Not at once: failing runs the user's `onWarning`, and this may be the middle of another call.
      process.nextTick(() => this.take(number)?.fail(unreachable('This process is not a cluster worker.')))
      return
    }
    // Without a callback, a closed channel would be an uncaught error.
    cluster.worker.send(request, (error) => {
      if (error) this.take(number)?.fail(unreachable('The channel to the primary is closed.', error))
    })
  }

  private take(number: number): Batch | undefined {
    const batch = this.unanswered.get(number)
    this.unanswered.delete(number)
    return batch
  }

  private receive(reply: Reply): void {
    // Replies come in order, so older batches will get none.
    for (const number of this.unanswered.keys()) {
      if (number >= reply.batch) break
      this.take(number)?.fail(unreachable('The primary was not yet serving.'))
    }
    const batch = this.take(reply.batch)
    if (batch === undefined) return
    if (reply.version === VERSION) this.everAnswered = true
    if (reply.error !== undefined) {
      batch.fail(unreachable(reply.error))
      return
    }
    this.rulesConfirmed = batch.rulesSent
    batch.answer(reply)
    if (reply.fullAt !== undefined) for (const each of batch.warnings) warnStoreFull(each, reply.fullAt)
  }
}
