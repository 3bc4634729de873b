import { randomBytes, randomInt } from 'node:crypto'
import { messageOf } from '@weirkit/core/internal/options'
import type { Connection } from './client.js'
import { SCRIPT, SCRIPT_SHA } from './lua/script.js'
import { EPOCHS, MAX_STEPS } from './protocol.js'
import { Reply } from './reply.js'
import { Request } from './request.js'

/** How often to look again at a client that is connecting, or a slot that is moving. */
export const RETRY_MS = 10

/** How long after its deadline a request's reply is kept. */
const RECEIPT_SLACK_MS = 1000

/**
 * Runs requests on one server, or one slot of a Cluster. Each has a deadline on Redis's clock, and a
 * receipt in which Redis keeps its reply, so no harm is done when a client sends it late or twice.
 */
export class Channel {
  /** Redis's clock less `performance.now`, once Redis has been heard from. */
  private offsetMs: number | undefined = undefined
  /** When the first request left that has gone out since the last reply or error. */
  silentSince: number = Infinity
  private readonly receiptStem: string
  /** Receipts whose reply has come, so that nobody can ask for it again. */
  private readonly spareReceipts: string[] = []
  private receipts = 0
  private lastId = randomInt(EPOCHS)

  constructor(
    readonly connection: Connection,
    receiptStem: string,
    readonly timeoutMs: number,
  ) {
    this.receiptStem = `${receiptStem}${randomBytes(9).toString('base64url')}.`
  }

  /** Until it does, every request comes back late, with the time. */
  get knowsTime(): boolean {
    return this.offsetMs !== undefined
  }

  /** @param moreTimes times other than now for which calendars must offer a period */
  async run(fill: (request: Request) => void, moreTimes: readonly number[]): Promise<Reply> {
    const { connection, timeoutMs } = this
    const sentAt = performance.now()
    const now = Math.floor(sentAt + (this.offsetMs ?? 0))
    const receipt = this.spareReceipts.pop() ?? this.receiptStem + this.receipts++
    const request = new Request(receipt, [now, ...moreTimes])
    fill(request)
    this.lastId += MAX_STEPS
    const { keys } = request
    const args = request.arguments(
      this.knowsTime ? now + timeoutMs : 0,
      this.lastId,
      timeoutMs + RECEIPT_SLACK_MS,
    )
    if (sentAt < this.silentSince) this.silentSince = sentAt

    for (let cached = true; ; ) {
      try {
        const values = await (cached
          ? connection.runCached(SCRIPT_SHA, keys, args)
          : connection.run(SCRIPT, keys, args))
        this.spareReceipts.push(receipt)
        return this.hear(new Reply(values as unknown[], sentAt))
      } catch (error) {
        const message = messageOf(error)
        this.silentSince = Infinity
        if (cached && message.startsWith('NOSCRIPT')) cached = false
        else if (message.startsWith('TRYAGAIN') && performance.now() - sentAt < timeoutMs) {
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS).unref())
        } else throw error
      }
    }
  }

  /** Redis read its clock between the sending and now. The estimate moves only as far as it must. */
  private hear(reply: Reply): Reply {
    if (!Number.isFinite(reply.now)) throw new TypeError("The client's reply is not the script's.")
    const least = reply.now - performance.now()
    this.offsetMs = Math.min(Math.max(this.offsetMs ?? least, least), reply.now + 1 - reply.sentAt)
    this.silentSince = Infinity
    return reply
  }
}
