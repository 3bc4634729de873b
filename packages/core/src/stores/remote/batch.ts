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
  add(job: Job, { maxCommands, maxKeys }: Transport): boolean {
    const { command } = job
    this.keyCount += command.kind === 'decide' ? command.checks.length : 1
    const travelsAlone = command.kind === 'overrides'
    if ((this.keyCount > maxKeys || travelsAlone) && this.jobs.length > 0) this.closed = true
    if (this.closed) return false
    this.jobs.push(job)
    this.closed = this.commands.push(command) >= maxCommands || travelsAlone
    return true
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
