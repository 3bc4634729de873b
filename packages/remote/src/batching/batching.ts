import { afterIo, backgroundTimer, codedError, ignore } from '@weirkit/core/internal'
import { type Call, Failure, type Layer, type RemoteOp, type RemoteResult } from '../layer.js'
import {
  AGAIN,
  type Batch,
  type Outcome,
  partitionOf,
  Rejected,
  spansPartitions,
  type Transport,
} from '../transport.js'
import { type Job, JobQueue, laneOf } from './queue.js'
import { Watchdog } from './watchdog.js'

/** How many calls may wait for one store. A client may have only as many in the backlog as there are places left. */
const PLACES = 100_000
/** How often to look again at a client that is connecting. */
const CONNECTING_POLL_MS = 10
const RESOLVED = Promise.resolve()

/** What waits to be sent to one partition, and how that partition has been answering. */
class Partition {
  readonly queue = new JobQueue()
  inFlight = 0
  sendScheduled = false
  connecting = false
  /** No job in the queue has met silence for longer than since this time, on the watchdog's clock. */
  silentSince = 0
  /** Whether a batch has failed since the last that was answered. */
  failing = false
  lastRoundTripMs = 0

  constructor(readonly index: number) {}
}

/** A batch that has left. */
class SentBatch implements Batch {
  /** By `performance.now`. */
  readonly sentAt = performance.now()
  private controller: AbortController | undefined = undefined

  /** @param silentSince when the store last showed that it is working towards this batch, on the watchdog's clock */
  constructor(
    readonly partition: number,
    readonly jobs: readonly Job[],
    readonly timeoutMs: number,
    readonly sequence: number,
    public silentSince: number,
    private readonly onProgress: (batch: SentBatch) => void,
  ) {}

  // It is made when asked for, as that takes longer than sending a small batch.
  get signal(): AbortSignal {
    this.controller ??= new AbortController()
    return this.controller.signal
  }

  progress(): void {
    this.onProgress(this)
  }

  abort(): void {
    this.controller ??= new AbortController()
    this.controller.abort()
  }
}

/**
 * Gathers operations into batches, keeps a bounded number of those in flight, and times them out.
 *
 * A timeout measures the store's silence, not our own backlog. So it starts again each time the store answers a
 * batch that was ahead, and doesn't run while the event loop is held up.
 */
export class Batching implements Layer {
  private readonly partitions: Partition[] = []
  /** The batches that have left and are still waited for, oldest first. */
  private readonly inFlight: SentBatch[] = []
  private readonly watchdog: Watchdog
  private lastSequence = 0
  /** The jobs that have not ended, and that somebody waits for. */
  private waiting = 0
  private placesTaken = 0

  constructor(
    private readonly transport: Transport,
    private readonly timeoutMs: number,
  ) {
    this.watchdog = new Watchdog(timeoutMs, (now) => this.expire(now))
  }

  run(op: RemoteOp, call: Call): Promise<RemoteResult> {
    const partition = this.partitionOf(op)
    const { decisions } = partition.queue
    const placesLeft = PLACES - this.placesTaken
    if (
      op.kind === 'decide' &&
      decisions.size >= placesLeft &&
      decisions.sizeOf(laneOf(op, call)) >= placesLeft
    )
      return Promise.reject(new Failure('overloaded', this.placesTaken))
    return new Promise((resolve, reject) => {
      if (takesPlace(op)) this.placesTaken++
      if (!call.background && ++this.waiting === 1) this.watchdog.keepProcessAlive(true)
      this.push(partition, { op, call, queuedAt: this.watchdog.now(), isRetry: false, resolve, reject })
    })
  }

  private partitionOf(op: RemoteOp): Partition {
    const index = partitionOf(op, this.transport)
    this.partitions[index] ??= new Partition(index)
    return this.partitions[index]
  }

  private push(partition: Partition, job: Job): void {
    const { transport } = this
    const { queue } = partition
    const { size } = queue
    if (size === 0) partition.silentSince = job.queuedAt
    // Asking the transport is only worth it beyond one batch.
    const batches = size < transport.maxOps ? 1 : transport.maxInFlight(partition.index) - partition.inFlight
    queue.add(job, batches * transport.maxOps)
    this.watchdog.start()
    this.sendSoon(partition)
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
      if (partition.inFlight === 0 || partition.queue.size >= this.transport.maxOps) this.sendNext(partition)
      if (partition.queue.size === 0) partition.sendScheduled = false
      else afterIo(() => this.sendAll(partition))
    })
  }

  private sendAll(partition: Partition): void {
    while (this.sendNext(partition));
    // Otherwise the next reply or timeout makes room.
    partition.sendScheduled = partition.connecting && partition.queue.size > 0
    if (partition.sendScheduled) backgroundTimer(() => this.sendAll(partition), CONNECTING_POLL_MS)
  }

  private sendNext(partition: Partition): boolean {
    if (partition.queue.size === 0) return false
    const maxInFlight = this.transport.maxInFlight(partition.index)
    if (partition.connecting && maxInFlight > 0) partition.silentSince = this.watchdog.now()
    partition.connecting = maxInFlight === 0
    if (partition.inFlight >= maxInFlight) return false
    this.send(partition, partition.queue.takeBatch(this.transport))
    return true
  }

  private async send(partition: Partition, jobs: readonly Job[]): Promise<void> {
    // A job that took too long to reach a working store needs more time than before.
    const timeoutMs = Math.max(this.timeoutMs, jobs[0]!.isRetry ? 2 * partition.lastRoundTripMs : 0)
    const batch = new SentBatch(
      partition.index,
      jobs,
      timeoutMs,
      ++this.lastSequence,
      partition.silentSince,
      this.noteProgress,
    )
    for (const { call } of jobs) call.sentAt = batch.sentAt
    partition.inFlight++
    this.inFlight.push(batch)
    let outcomes: readonly Outcome[]
    try {
      outcomes = await this.transport.send(batch)
    } catch (error) {
      partition.failing = true
      this.stopWaitingFor(batch)
      for (const job of jobs) this.end(job, new Failure('unanswered', error))
      return
    }
    partition.failing = false
    partition.lastRoundTripMs = Math.ceil(performance.now() - batch.sentAt)
    this.stopWaitingFor(batch)
    this.noteProgress(batch)
    for (let i = 0; i < jobs.length; i++) {
      const outcome = outcomes[i]
      if (outcome === AGAIN) this.retry(jobs[i]!)
      else this.end(jobs[i]!, outcome instanceof Rejected ? new Failure('rejected', outcome.cause) : outcome)
    }
  }

  /** The transport may have learnt that the store has partitions, so the job's is looked up anew. */
  private retry(job: Job): void {
    if (job.reject === undefined || spansPartitions(job.op, this.transport)) {
      this.end(job, new Failure('split', undefined))
      return
    }
    job.isRetry = true
    job.queuedAt = this.watchdog.now()
    this.push(this.partitionOf(job.op), job)
  }

  /** Tells a job's caller, or else whoever listens for a late result. */
  private end(job: Job, outcome: RemoteResult | Failure): void {
    const { resolve, reject } = job
    job.reject = undefined
    if (reject !== undefined && takesPlace(job.op)) this.placesTaken--
    if (reject !== undefined && !job.call.background && --this.waiting === 0)
      this.watchdog.keepProcessAlive(false)
    if (!(outcome instanceof Failure)) resolve(outcome)
    else if (reject === undefined) resolve(undefined)
    else reject(outcome)
  }

  private readonly noteProgress = (answered: SentBatch): void => {
    const now = this.watchdog.now()
    this.partitions[answered.partition]!.silentSince = now
    for (const batch of this.inFlight) {
      if (!this.mayHaveQueuedBehind(batch, answered)) continue
      batch.silentSince = now
      this.partitions[batch.partition]!.silentSince = now
    }
  }

  private mayHaveQueuedBehind(batch: SentBatch, other: SentBatch): boolean {
    // Through a pool, a batch can be overtaken by those that left just after it.
    if (batch.partition === other.partition) return other.sentAt < batch.sentAt + this.timeoutMs / 8
    // Partitions may share a socket. But one that has failed must show for itself that it works.
    return other.sequence < batch.sequence && !this.partitions[batch.partition]!.failing
  }

  private stopWaitingFor(batch: SentBatch): void {
    const index = this.inFlight.indexOf(batch)
    if (index < 0) return
    this.inFlight.splice(index, 1)
    const partition = this.partitions[batch.partition]!
    partition.inFlight--
    if (partition.queue.size > 0) this.sendSoon(partition)
  }

  /** Fails the jobs that have met a whole timeout of silence. Returns when the next one will have. */
  private expire(now: number): number {
    const cutoff = now - this.timeoutMs
    let earliest = Infinity
    for (const batch of [...this.inFlight]) {
      const partition = this.partitions[batch.partition]!
      if (batch.silentSince <= cutoff)
        batch.silentSince = this.failOverdue(batch.jobs, cutoff, partition, true)
      earliest = Math.min(earliest, batch.silentSince)
      // A batch is worth waiting for as long as one of its jobs is.
      if (batch.silentSince < Infinity) continue
      this.stopWaitingFor(batch)
      batch.abort()
    }
    for (const partition of this.partitions) {
      if (partition === undefined || partition.queue.size === 0) continue
      if (partition.silentSince <= cutoff) {
        const jobs = partition.queue.takeAll()
        partition.silentSince = Math.min(this.failOverdue(jobs, cutoff, partition, false), now)
        for (const job of jobs)
          if (job.reject !== undefined || isRelease(job.op)) partition.queue.add(job, this.transport.maxOps)
      }
      if (partition.queue.size > 0) earliest = Math.min(earliest, partition.silentSince)
    }
    return earliest + this.timeoutMs
  }

  /** Fails the jobs that were queued by `cutoff`. Returns when the first of the others was, or `Infinity`. */
  private failOverdue(jobs: readonly Job[], cutoff: number, partition: Partition, sent: boolean): number {
    let earliest = Infinity
    let cause: Error | undefined
    for (const job of jobs) {
      if (job.reject === undefined) continue
      if (job.queuedAt > cutoff) {
        earliest = Math.min(earliest, job.queuedAt)
        continue
      }
      cause ??=
        partition.connecting && !sent
          ? codedError('WEIRKIT_STORE_NOT_READY', `The client did not connect within ${this.timeoutMs} ms.`)
          : codedError('WEIRKIT_STORE_TIMEOUT', `No answer within ${this.timeoutMs} ms.`)
      let resolveLate: Job['resolve'] = ignore
      const late = new Promise<RemoteResult>((resolve) => {
        resolveLate = resolve
      })
      this.end(job, new Failure('unanswered', cause, late))
      job.resolve = resolveLate
      partition.failing = true
    }
    return earliest
  }
}

/** Only what clients can pile up has a place, so that an operator's bulk work gets nobody refused. */
function takesPlace({ kind }: RemoteOp): boolean {
  return kind === 'decide' || kind === 'adjust'
}

/** It comes this far only for a store without leases, where nothing else would ever free the slot. So it goes however late. */
function isRelease(op: RemoteOp): boolean {
  return op.kind === 'adjust' && op.rule.holdsSlots
}
