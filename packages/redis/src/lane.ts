import { codedError } from '@weirkit/core/internal/options'
import { ignore } from '@weirkit/core/internal/stores'
import { type Channel, RETRY_MS } from './channel.js'
import { MAX_STEPS, NEEDS_PERIOD, UNREADABLE } from './protocol.js'
import type { Reply } from './reply.js'
import type { Request } from './request.js'

/** Something for the script to do. It ends in one call of `read`, `unreadable` or `fail`, or in none. */
export interface Operation {
  /** How many keys it names. */
  readonly size: number
  /** The times for which the script has asked for a calendar's period. */
  periodTimes: number[] | undefined
  /** Whether there is still any point in sending it. */
  wanted(): boolean
  write(request: Request): void
  read(reply: Reply): void
  unreadable(problem: string): void
  fail(error: unknown): void
}

/** Keeps a script short for Redis's other clients, and lets Redis work while the next batch is made. */
const BATCH_SIZE = 32

function unsent(why: string): Error {
  return codedError('WEIRKIT_STORE_NOT_READY', why)
}

/**
 * The operations bound for one channel, in order. Those of one turn of the event loop travel together.
 * While the client connects they wait here, where they can be dropped, and not in the client's queue.
 */
export class Lane {
  private queue: Operation[] = []
  private scheduled = false
  private endOfTurn: NodeJS.Immediate | undefined = undefined
  private sentEarly = false
  private askedTimeAt = -Infinity

  constructor(private readonly channel: Channel) {}

  /** Redis has stopped answering: more requests would only pile up in the client. */
  get stalled(): boolean {
    return performance.now() - this.channel.silentSince > this.channel.timeoutMs
  }

  push(operation: Operation): void {
    const { channel } = this
    const full = this.queue.push(operation) === BATCH_SIZE
    if (full && !this.sentEarly && channel.knowsTime && channel.connection.state() === 'ready') {
      // The first batch of a turn leaves ahead of the rest, so that Redis and this process take turns
      // on different batches, and neither waits. node-redis writes at the end of the turn, so the rest
      // must be sent after that.
      this.sentEarly = true
      this.sendAll(this.take())
      clearImmediate(this.endOfTurn)
      this.endOfTurn = setImmediate(this.flush)
    } else if (!this.scheduled) this.endOfTurn = setImmediate(this.flush)
    this.scheduled = true
  }

  /** Resolves if Redis can write, as an empty request does its receipt. PING works on a full server too. */
  probe(): Promise<void> {
    const dueAt = performance.now() + this.channel.timeoutMs
    return new Promise((resolve, reject) => {
      this.push({
        size: 0,
        periodTimes: undefined,
        wanted: () => performance.now() < dueAt,
        write: (request) => request.begin(0),
        read(reply) {
          reply.next()
          resolve()
        },
        unreadable: reject,
        fail: reject,
      })
    })
  }

  private readonly flush = (): void => {
    this.scheduled = false
    this.sentEarly = false
    const operations = this.take()
    if (operations.length === 0) return
    const state = this.channel.connection.state()
    if (state === 'closed') failAll(operations, unsent('The client is not open.'))
    else if (state === 'ready' && this.channel.knowsTime) this.sendAll(operations)
    else {
      this.queue = operations.concat(this.queue)
      this.scheduled = true
      setTimeout(this.flush, RETRY_MS).unref()
      if (state === 'ready') this.askTime()
    }
  }

  private take(): Operation[] {
    const { queue } = this
    this.queue = []
    if (queue.every((operation) => operation.wanted())) return queue
    return queue.filter((operation) => {
      if (operation.wanted()) return true
      operation.fail(unsent('The client is not connected, or Redis has not answered yet.'))
      return false
    })
  }

  /** No deadline can be set before Redis's time is known. This also loads the script. */
  private askTime(): void {
    const { channel, askedTimeAt } = this
    const now = performance.now()
    // The wait grows with the silence, so unanswered requests don't pile up.
    if (now - askedTimeAt < Math.max(channel.timeoutMs, askedTimeAt - channel.silentSince)) return
    this.askedTimeAt = now
    channel.run(ignore, []).then(this.flush, (error) => {
      this.askedTimeAt = -Infinity
      failAll(this.take(), error)
    })
  }

  private sendAll(operations: Operation[]): void {
    for (let from = 0, to = 0; from < operations.length; from = to) {
      const end = Math.min(from + BATCH_SIZE, operations.length)
      for (let steps = 0; to < end && steps + operations[to]!.size <= MAX_STEPS; to++)
        steps += operations[to]!.size
      this.send(to - from === operations.length ? operations : operations.slice(from, to))
    }
  }

  private send(batch: Operation[]): void {
    const times: number[] = []
    for (const { periodTimes } of batch) if (periodTimes !== undefined) times.push(...periodTimes)
    const fill = (request: Request) => {
      for (const operation of batch) operation.write(request)
    }
    this.channel.run(fill, times).then(
      (reply) => this.deliver(batch, reply),
      (error) => failAll(batch, error),
    )
  }

  private deliver(batch: Operation[], reply: Reply): void {
    if (reply.late) {
      // With time left, it was Redis's clock that jumped, and the estimate has now followed it.
      if (performance.now() - reply.sentAt < this.channel.timeoutMs) for (const each of batch) this.push(each)
      else failAll(batch, codedError('WEIRKIT_STORE_TIMEOUT', 'The request reached Redis too late.'))
      return
    }
    for (const operation of batch) {
      const outcome = reply.peek()
      if (outcome !== UNREADABLE && outcome !== NEEDS_PERIOD) {
        operation.read(reply)
        continue
      }
      reply.next()
      if (outcome === UNREADABLE) operation.unreadable(reply.nextText())
      else {
        operation.periodTimes = [...(operation.periodTimes ?? []), reply.next()]
        this.push(operation)
      }
    }
  }
}

function failAll(operations: Operation[], error: unknown): void {
  for (const operation of operations) operation.fail(error)
}
