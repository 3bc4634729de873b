import { codedError } from '../../errors.js'
import { ignore } from '../../runtime/promises.js'
import { afterIo, backgroundTimer } from '../../runtime/timers.js'
import { type Job, JobBatch, type Priority } from './batch.js'
import { Breaker } from './breaker.js'
import type { Command, Transport } from './transport.js'
import { Watchdog } from './watchdog.js'

/** How often to look again at a client that is connecting. */
const CONNECTING_POLL_MS = 10

/** After a timeout, a batch may have to wait for a new connection, and so take this many times as long as usual. */
const RESTART_FACTOR = 8

const RESOLVED = Promise.resolve()

/** What waits to be sent to one partition, and how that partition has been answering. */
class Partition {
  readonly urgent: JobBatch[] = []
  readonly normal: JobBatch[] = []
  readonly background: JobBatch[] = []
  private backgroundIsNext = true
  inFlight = 0
  sendScheduled = false
  connecting = false
  /** When it last showed that it is working, on the watchdog's clock. */
  progressAt = 0
  /** How many failures its breaker has been told of. */
  failureCount = 0
  lastRoundTripMs = 0

  constructor(
    readonly index: number,
    readonly breaker: Breaker,
  ) {}

  /** The list whose first batch leaves next. */
  get nextInLine(): JobBatch[] {
    if (this.urgent.length > 0) return this.urgent
    const backgroundGoes = this.background.length > 0 && (this.backgroundIsNext || this.normal.length === 0)
    return backgroundGoes ? this.background : this.normal
  }

  take(): JobBatch {
    const batch = this.nextInLine.shift()!
    this.backgroundIsNext = !batch.background
    return batch
  }
}

/**
 * Gathers a store's jobs into batches, keeps a bounded number of those in flight, and times them out.
 *
 * A timeout measures the store's silence, not our own backlog. So a batch's timeout starts again each time
 * the store answers a batch that was ahead of it, and doesn't run while the event loop is held up.
 */
export class BatchQueue {
  private readonly partitions: Partition[] = []
  /** Each partition's lists of batches that have yet to leave. */
  private readonly lines: [Partition, JobBatch[]][] = []
  /** The batches that have left and are still waited for, oldest first. */
  private readonly inFlight: JobBatch[] = []
  private readonly watchdog: Watchdog
  private lastSequence = 0
  private awaitedBatches = 0

  /** @param onOutageChange called when a partition goes down or comes back */
  constructor(
    private readonly transport: Transport,
    private readonly timeoutMs: number,
    private readonly onOutageChange: () => void,
  ) {
    this.watchdog = new Watchdog(timeoutMs, (now) => this.expire(now))
  }

  /** The breaker of a partition that is down: of this one, or else of any. */
  outage(partition?: number): Breaker | undefined {
    const found =
      partition === undefined
        ? this.partitions.find((each) => each?.breaker.down)
        : this.partitions[partition]
    return found?.breaker.down ? found.breaker : undefined
  }

  forgetOutages(): void {
    for (const partition of this.partitions) partition?.breaker.clear()
  }

  /**
   * For a look at a key or a change to it, which someone may need in the very flood that made a backlog. It
   * takes turns with a backlog, unless so many do that lease renewals would queue. Otherwise it keeps its order.
   */
  promptPriority(index: number): Priority {
    const partition = this.partitions[index]
    return partition && partition.normal.length > 1 && partition.background.length <= 1
      ? 'background'
      : 'normal'
  }

  push(index: number, job: Job, priority: Priority): void {
    const partition = this.partitions[index] ?? this.addPartition(index)
    const line = partition[priority]
    if (line.length === 0 || !line[line.length - 1]!.add(job, this.transport)) {
      const background = priority === 'background'
      // Retries are urgent. One that took too long to reach a working store needs more time than before.
      const timeoutMs = Math.max(this.timeoutMs, priority === 'urgent' ? 2 * partition.lastRoundTripMs : 0)
      const batch = new JobBatch(index, background, timeoutMs, this.watchdog.now(), this.noteProgress)
      batch.failuresBefore = partition.failureCount
      batch.add(job, this.transport)
      line.push(batch)
      if (!background && ++this.awaitedBatches === 1) this.watchdog.keepProcessAlive(true)
      this.watchdog.start()
    }
    this.sendSoon(partition)
  }

  /** Sends a command whose only answer is that it is done. Resolves with the time at which it left. */
  run(command: Command, partitionOf: () => number, priority: Priority): Promise<number> {
    return new Promise((done, fail) => {
      const job: Job = { command, done, fail, retry: () => this.push(partitionOf(), job, 'urgent') }
      this.push(partitionOf(), job, priority)
    })
  }

  private addPartition(index: number): Partition {
    const probe = () => this.run({ kind: 'probe' }, () => index, 'background').then(ignore)
    const partition = new Partition(index, new Breaker(probe, this.onOutageChange))
    this.partitions[index] = partition
    for (const line of [partition.urgent, partition.normal, partition.background])
      this.lines.push([partition, line])
    return partition
  }

  /**
   * One batch leaves as soon as the running code has finished, if it is full or the partition is idle.
   * The rest leave at the end of this turn of the event loop, with whatever has joined them. That way the
   * store works on one batch while this process works on another.
   */
  private sendSoon(partition: Partition): void {
    if (partition.sendScheduled) return
    partition.sendScheduled = true
    RESOLVED.then(() => {
      if (partition.inFlight === 0 || partition.nextInLine[0]?.closed) this.sendNext(partition)
      if (partition.nextInLine.length === 0) partition.sendScheduled = false
      else afterIo(() => this.sendAll(partition))
    })
  }

  private sendAll(partition: Partition): void {
    while (this.sendNext(partition));
    // Otherwise the next reply or timeout makes room.
    partition.sendScheduled = partition.connecting && partition.nextInLine.length > 0
    if (partition.sendScheduled) backgroundTimer(() => this.sendAll(partition), CONNECTING_POLL_MS)
  }

  private sendNext(partition: Partition): boolean {
    if (partition.nextInLine.length === 0) return false
    const maxInFlight = this.transport.maxInFlight(partition.index)
    if (partition.connecting && maxInFlight > 0) partition.progressAt = this.watchdog.now()
    partition.connecting = maxInFlight === 0
    if (partition.inFlight >= maxInFlight) return false
    const line = partition.nextInLine
    const batch = partition.take()
    this.fill(batch, line, partition)
    batch.waitingSince = Math.max(batch.waitingSince, partition.progressAt)
    partition.inFlight++
    this.inFlight.push(batch)
    this.send(partition, batch)
    return true
  }

  /**
   * A batch that waits is closed at each tick, so that its jobs time out together. Sent like that, a store that
   * takes longer than a tick would fall ever further behind. Batches whose timeouts began anew together are joined.
   */
  private fill(batch: JobBatch, line: JobBatch[], { progressAt }: Partition): void {
    for (let next = line[0]; next !== undefined; next = line[0]) {
      const timesOutAlike = next.waitingSince <= progressAt && next.timeoutMs === batch.timeoutMs
      if (!timesOutAlike || !batch.fillFrom(next, this.transport)) return
      line.shift()
      if (!next.background) this.awaitedBatches--
    }
  }

  private async send(partition: Partition, batch: JobBatch): Promise<void> {
    batch.sequence = ++this.lastSequence
    batch.sentAt = performance.now()
    try {
      await this.transport.send(batch)
    } catch (error) {
      if (batch.waiting) this.fail(partition, batch, error)
      else partition.breaker.repliedLate()
      return
    }
    partition.lastRoundTripMs = Math.ceil(performance.now() - batch.sentAt)
    if (batch.waiting) {
      this.stopWaiting(partition, batch)
      partition.breaker.succeeded()
    } else partition.breaker.repliedLate()
    this.noteProgress(batch)
    batch.deliver()
  }

  private readonly noteProgress = (answered: JobBatch): void => {
    const now = this.watchdog.now()
    this.partitions[answered.partition]!.progressAt = now
    for (const batch of this.inFlight) {
      if (!this.mayHaveQueuedBehind(batch, answered)) continue
      batch.waitingSince = now
      this.partitions[batch.partition]!.progressAt = now
    }
  }

  private mayHaveQueuedBehind(batch: JobBatch, other: JobBatch): boolean {
    // Through a pool, a batch can be overtaken by those that left just after it.
    if (batch.partition === other.partition) return other.sentAt < batch.sentAt + this.timeoutMs / 8
    // Partitions may share a socket. But one that has failed must show for itself that it works.
    return other.sequence < batch.sequence && this.partitions[batch.partition]!.breaker.failures === 0
  }

  private stopWaiting(partition: Partition, batch: JobBatch): void {
    if (!batch.background && --this.awaitedBatches === 0) this.watchdog.keepProcessAlive(false)
    if (batch.sequence === 0) return
    this.inFlight.splice(this.inFlight.indexOf(batch), 1)
    partition.inFlight--
    if (partition.nextInLine.length > 0) this.sendSoon(partition)
  }

  private fail(partition: Partition, batch: JobBatch, error: unknown): void {
    this.stopWaiting(partition, batch)
    batch.waiting = false
    batch.onAbandoned?.()
    // All the batches that were waiting at one failure are part of that failure.
    if (batch.failuresBefore === partition.failureCount) {
      partition.failureCount++
      partition.breaker.failed(error)
    }
    for (const job of batch.jobs) job.fail(error)
  }

  /** Fails the batches that are overdue. Returns when the next one will be. */
  private expire(now: number): number {
    const cutoff = now - this.timeoutMs
    const overdue = this.inFlight.filter((each) => each.waitingSince <= cutoff)
    for (const batch of overdue) this.fail(this.partitions[batch.partition]!, batch, this.timeoutError())
    for (const [partition, line] of this.lines) {
      // A job that joined an old batch would time out with it, long before its own time.
      if (line.length > 0) line.at(-1)!.closed = true
      const restarts =
        partition.inFlight === 0 && overdue.some((batch) => batch.partition === partition.index)
      const lineCutoff = restarts ? cutoff + this.restartMs(partition) : cutoff
      while (line.length > 0 && Math.max(line[0]!.waitingSince, partition.progressAt) <= lineCutoff) {
        this.drop(partition, line.shift()!)
      }
    }

    let earliest = Math.min(...this.inFlight.map((batch) => batch.waitingSince))
    for (const [partition, [first]] of this.lines) {
      if (first !== undefined)
        earliest = Math.min(earliest, Math.max(first.waitingSince, partition.progressAt))
    }
    return earliest + this.timeoutMs
  }

  /**
   * The time that the first batch to leave after a timeout needs, so those with less fail at once. If they were sent,
   * each would time out in turn and leave the next as little, until a store that works was taken to be down.
   */
  private restartMs({ lastRoundTripMs }: Partition): number {
    return Math.min(RESTART_FACTOR * lastRoundTripMs, this.timeoutMs / 2)
  }

  /** Fails a batch that never left. */
  private drop(partition: Partition, batch: JobBatch): void {
    const error = partition.connecting
      ? codedError('WEIRKIT_STORE_NOT_READY', `The client did not connect within ${this.timeoutMs} ms.`)
      : this.timeoutError()
    this.fail(partition, batch, error)
    if (this.transport.leasesSlots) return
    // Without leases, nothing but its release would ever free a slot. So those go anyway.
    const releases = new JobBatch(partition.index, true, this.timeoutMs, 0, this.noteProgress)
    releases.waiting = false
    for (const job of batch.jobs) {
      if (job.command.kind === 'adjust' && job.command.check.rule.holdsSlots)
        releases.add(job, this.transport)
    }
    if (releases.jobs.length > 0) this.send(partition, releases)
  }

  private timeoutError(): Error {
    return codedError('WEIRKIT_STORE_TIMEOUT', `No answer within ${this.timeoutMs} ms.`)
  }
}
