import { randomBytes, randomInt } from 'node:crypto'
import { codedError, messageOf } from '@weirkit/core/internal'
import type { Connection } from './client.js'
import { SCRIPT, SCRIPT_SHA } from './lua/script.js'
import { NEEDS_PERIOD, UNREADABLE } from './protocol.js'
import { Reply } from './reply.js'
import { Request } from './request.js'

/** Something for the script to do. It ends in one call of `read`, `unreadable` or `fail`, or in none. */
export interface Operation {
  /** Whether there is still any point in sending it. */
  readonly wanted: boolean
  /** The times for which the script has asked for a calendar's period. */
  periodTimes: number[] | undefined
  write(request: Request): void
  read(reply: Reply): void
  unreadable(problem: string): void
  fail(error: unknown): void
}

/** Keeps a script short for Redis's other clients, and lets Redis work while the next batch is made. */
const BATCH_SIZE = 32

/** How often to look again at a client that is connecting, or a slot that is moving. */
const RETRY_MS = 10

const EPOCHS = 2 ** 30

function unsent(why: string): Error {
  return codedError('WEIRKIT_STORE_NOT_READY', why)
}

/**
 * The operations bound for one place, a server or a slot of a Cluster, in order. Those of one turn of
 * the event loop travel together. Each request has a deadline on Redis's clock, and an id under which
 * Redis keeps its reply, so it does no harm when a client sends it late or twice.
 */
export class Lane {
  private queue: Operation[] = []
  private scheduled = false
  /** Redis's clock less `performance.now`, once Redis has been heard from. */
  private offsetMs: number | undefined = undefined
  private askedTimeAt = -Infinity
  /** When the first request left that has gone out since the last reply. */
  private silentSince = Infinity
  private readonly receiptStem: string
  private requests = 0

  constructor(
    private readonly connection: Connection,
    receiptStem: string,
    private readonly timeoutMs: number,
  ) {
    this.receiptStem = `${receiptStem}${randomBytes(9).toString('base64url')}.`
  }

  /** Redis has stopped answering: more requests would only pile up in the client. */
  get stalled(): boolean {
    return performance.now() - this.silentSince > this.timeoutMs
  }

  push(operation: Operation): void {
    const waiting = this.queue.push(operation)
    if (waiting === BATCH_SIZE && this.offsetMs !== undefined && this.connection.state() === 'ready') {
      this.send(this.take())
    } else if (!this.scheduled) {
      this.scheduled = true
      setImmediate(this.flush)
    }
  }

  private readonly flush = (): void => {
    this.scheduled = false
    const operations = this.take()
    if (operations.length === 0) return
    const state = this.connection.state()
    if (state === 'closed') {
      for (const operation of operations) operation.fail(unsent('The client is not open.'))
    } else if (state === 'ready' && this.offsetMs !== undefined) {
      for (let i = 0; i < operations.length; i += BATCH_SIZE) this.send(operations.slice(i, i + BATCH_SIZE))
    } else {
      this.queue = operations.concat(this.queue)
      this.scheduled = true
      setTimeout(this.flush, RETRY_MS).unref()
      if (state === 'ready') this.askTime()
    }
  }

  private take(): Operation[] {
    const { queue } = this
    this.queue = []
    if (queue.every((operation) => operation.wanted)) return queue
    return queue.filter((operation) => {
      if (operation.wanted) return true
      operation.fail(unsent('The client is not connected, or Redis has not answered yet.'))
      return false
    })
  }

  /** No deadline can be set before Redis's time is known. This also loads the script. */
  private askTime(): void {
    const sentAt = performance.now()
    // The wait grows with the silence, so unanswered requests don't pile up.
    if (sentAt - this.askedTimeAt < Math.max(this.timeoutMs, this.askedTimeAt - this.silentSince)) return
    this.askedTimeAt = sentAt
    const request = new Request(this.receiptStem)
    this.run(request.keys, request.argument(0, 0, []), sentAt).then(
      (values) => {
        this.hear(values, sentAt)
        this.flush()
      },
      (error) => {
        this.askedTimeAt = -Infinity
        this.failAll(this.take(), error)
      },
    )
  }

  private send(operations: Operation[]): void {
    if (operations.length === 0) return
    const sentAt = performance.now()
    const now = Math.floor(sentAt + this.offsetMs!)
    const times = [now]
    const request = new Request(this.receiptStem + this.requests++)
    for (const operation of operations) {
      operation.write(request)
      if (operation.periodTimes !== undefined) times.push(...operation.periodTimes)
    }
    this.run(request.keys, request.argument(now + this.timeoutMs, randomInt(EPOCHS), times), sentAt).then(
      (values) => this.deliver(operations, this.hear(values, sentAt)),
      (error) => this.failAll(operations, error),
    )
  }

  private async run(keys: string[], argument: string, sentAt: number): Promise<unknown[]> {
    const { connection } = this
    if (sentAt < this.silentSince) this.silentSince = sentAt
    for (let cached = true; ; ) {
      try {
        const values = await (cached
          ? connection.runCached(SCRIPT_SHA, keys, argument)
          : connection.run(SCRIPT, keys, argument))
        if (Array.isArray(values)) return values
        throw new TypeError('The client gave a reply that is not a list.')
      } catch (error) {
        const message = messageOf(error)
        if (cached && message.startsWith('NOSCRIPT')) cached = false
        else if (message.startsWith('TRYAGAIN') && performance.now() - sentAt < this.timeoutMs) {
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS).unref())
        } else throw error
      }
    }
  }

  /** Redis read its clock between the sending and now. The estimate moves only as far as it must. */
  private hear(values: unknown[], sentAt: number): Reply {
    const reply = new Reply(values, sentAt)
    const least = reply.now - performance.now()
    this.offsetMs = Math.min(Math.max(this.offsetMs ?? least, least), reply.now + 1 - sentAt)
    this.silentSince = Infinity
    return reply
  }

  private deliver(operations: Operation[], reply: Reply): void {
    if (reply.late) {
      // With time left, it was Redis's clock that jumped, and the estimate has now followed it.
      if (performance.now() - reply.sentAt < this.timeoutMs) for (const each of operations) this.push(each)
      else
        this.failAll(operations, codedError('WEIRKIT_STORE_TIMEOUT', 'The request reached Redis too late.'))
      return
    }
    for (const operation of operations) {
      if (reply.peek() >= 0) {
        operation.read(reply)
        continue
      }
      const outcome = reply.next()
      if (outcome === UNREADABLE) operation.unreadable(reply.nextText())
      else if (outcome === NEEDS_PERIOD) {
        operation.periodTimes = [...(operation.periodTimes ?? []), reply.next()]
        this.push(operation)
      }
    }
  }

  private failAll(operations: Operation[], error: unknown): void {
    this.silentSince = Infinity
    for (const operation of operations) operation.fail(error)
  }
}
