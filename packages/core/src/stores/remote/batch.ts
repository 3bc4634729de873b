import type { Batch, Command, Transport } from './transport.js'

/**
 * `'urgent'` jobs leave first. `'normal'` and `'background'` jobs take turns, so that neither can starve the
 * other. Nobody awaits a background job, so it doesn't keep the process alive.
 */
export type Priority = 'urgent' | 'normal' | 'background'

/** A command, and whoever waits for it. It ends in one call of `done` or `fail`, neither of which throws. */
export interface Job {
  readonly command: Command
  /** Sends the command again, to whichever partition has its key by now. */
  retry(): void
  /** @param sentAt when its batch left, by `performance.now` */
  done(sentAt: number): void
  fail(error: unknown): void
  /** After `fail`: the store has carried the command out after all. */
  doneLate?(sentAt: number): void
}

function keyCountOf(command: Command): number {
  return command.kind === 'decide' ? command.checks.length : 1
}

function travelsAlone(command: Command): boolean {
  return command.kind === 'overrides'
}

/** A batch from its first job until its reply. */
export class JobBatch implements Batch {
  readonly jobs: Job[] = []
  readonly commands: Command[] = []
  waiting = true
  onAbandoned: (() => void) | undefined = undefined
  /** It takes no more jobs. */
  closed = false
  /** Its place in the order of sending, and when it left by `performance.now`. */
  sequence = 0
  sentAt = 0
  /** How many failures its partition had had when the batch was begun. */
  failuresBefore = 0
  private keyCount = 0
  private retried: Set<Command> | undefined = undefined
  private rejected: Map<Command, unknown> | undefined = undefined

  /** @param waitingSince when its timeout began, on the watchdog's clock */
  constructor(
    readonly partition: number,
    readonly background: boolean,
    readonly timeoutMs: number,
    public waitingSince: number,
    private readonly onProgress: (batch: JobBatch) => void,
  ) {}

  /** Returns whether the job had room. The first always has. */
  add(job: Job, transport: Transport): boolean {
    this.closed ||= !this.hasRoomFor(job.command, transport)
    if (this.closed) return false
    this.append(job)
    this.closed = this.jobs.length >= transport.maxCommands || travelsAlone(job.command)
    return true
  }

  /** Takes over as many jobs from the front of `next` as have room. Returns whether that was all of them. */
  fillFrom(next: JobBatch, transport: Transport): boolean {
    const keysBefore = this.keyCount
    let moved = 0
    while (moved < next.jobs.length && this.hasRoomFor(next.commands[moved]!, transport)) {
      this.append(next.jobs[moved++]!)
    }
    next.jobs.splice(0, moved)
    next.commands.splice(0, moved)
    next.keyCount -= this.keyCount - keysBefore
    return next.jobs.length === 0
  }

  private hasRoomFor(command: Command, { maxCommands, maxKeys }: Transport): boolean {
    const first = this.commands[0]
    if (first === undefined) return true
    if (travelsAlone(first) || travelsAlone(command)) return false
    return this.jobs.length < maxCommands && this.keyCount + keyCountOf(command) <= maxKeys
  }

  private append(job: Job): void {
    this.jobs.push(job)
    this.commands.push(job.command)
    this.keyCount += keyCountOf(job.command)
  }

  progress(): void {
    this.onProgress(this)
  }

  retry(command: Command): void {
    this.retried ??= new Set()
    this.retried.add(command)
  }

  reject(command: Command, error: unknown): void {
    this.rejected ??= new Map()
    this.rejected.set(command, error)
  }

  /** Tells each job what the store did with it. */
  deliver(): void {
    const { retried, rejected, sentAt, waiting } = this
    for (const job of this.jobs) {
      if (retried?.has(job.command)) {
        if (waiting) job.retry()
      } else if (rejected?.has(job.command)) {
        if (waiting) job.fail(rejected.get(job.command))
      } else if (waiting) job.done(sentAt)
      else job.doneLate?.(sentAt)
    }
  }
}
