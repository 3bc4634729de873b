import { backgroundTimer, ignore, type Timer } from '@weirkit/core/internal/runtime'

/** As much of pg's `Pool` as the store uses. */
export interface Pool {
  readonly totalCount: number
  connect(callback: (error: Error | undefined, client: PoolClient | undefined) => void): void
  on(event: 'error', listener: (error: Error) => void): unknown
}

interface PoolClient {
  query(sql: string): Promise<unknown>
  release(destroy?: boolean): void
  on(event: 'error', listener: (error: Error) => void): unknown
  off(event: 'error', listener: (error: Error) => void): unknown
}

export interface Result {
  readonly command: string
  readonly rowCount: number
  readonly rows: readonly unknown[]
}

function checkIn(client: PoolClient, destroy: boolean): void {
  client.off('error', ignore)
  client.release(destroy)
}

/** A connection that is on loan from the pool for one piece of work. */
export class Session {
  /** Once a commit has been sent, a failure no longer proves that nothing was written. */
  commitSent = false
  private failure: Error | undefined = undefined
  private released = false
  private timer: Timer | undefined = undefined

  constructor(
    private readonly client: PoolClient,
    private readonly signal: AbortSignal,
    private readonly timeoutMs: number,
  ) {
    client.on('error', this.onError)
    signal.addEventListener('abort', this.onAbort)
  }

  /** Resolves with a result for each statement. */
  async query(sql: string): Promise<Result[]> {
    this.throwIfEnded()
    return [await this.client.query(sql)].flat() as Result[]
  }

  async commit(sql: string): Promise<Result[]> {
    this.throwIfEnded()
    this.commitSent = true
    return this.query(sql)
  }

  /** Gives the connection back. Destroying it rolls its transaction back, and fails a query that waits. */
  release(destroy: boolean): void {
    if (this.released) return
    this.released = true
    clearTimeout(this.timer)
    this.signal.removeEventListener('abort', this.onAbort)
    checkIn(this.client, destroy)
    this.client.off('error', this.onError)
  }

  private throwIfEnded(): void {
    this.signal.throwIfAborted()
    if (this.failure !== undefined) throw this.failure
  }

  private readonly onError = (error: Error): void => {
    this.failure ??= error
  }

  /** A commit gets one more timeout: if it is confirmed late, the limiter can still refund what it refused. */
  private readonly onAbort = (): void => {
    if (this.commitSent) this.timer = backgroundTimer(() => this.release(true), this.timeoutMs)
    else this.release(true)
  }
}

/**
 * The right to one of the pool's connections. Work takes turns at it, so however long the pool or the
 * database stalls, it never holds or asks for a second.
 */
export class Connection {
  private readonly turns = new Set<(client: Promise<PoolClient>) => Promise<void>>()
  private busy = false

  constructor(
    private readonly pool: Pool,
    private readonly timeoutMs: number,
  ) {}

  /** Lends `work` a connection, which is destroyed if `work` fails or `signal` aborts. */
  use<T>(signal: AbortSignal, work: (session: Session) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted()
      const leave = () => {
        this.turns.delete(turn)
        reject(signal.reason)
      }
      const turn = (client: Promise<PoolClient>) => {
        signal.removeEventListener('abort', leave)
        return client.then((lent) => this.run(lent, signal, work)).then(resolve, reject)
      }
      signal.addEventListener('abort', leave)
      this.turns.add(turn)
      if (!this.busy) this.serve()
    })
  }

  private async serve(): Promise<void> {
    this.busy = true
    while (this.turns.size > 0) {
      // A request to the pool can't be withdrawn. So what it gives goes to whoever is first by then.
      const client = this.checkOut()
      await client.catch(ignore)
      const [turn] = this.turns
      if (turn === undefined) await client.then((unwanted) => checkIn(unwanted, false), ignore)
      else {
        this.turns.delete(turn)
        await turn(client)
      }
    }
    this.busy = false
  }

  /**
   * The pool doesn't listen to a client that is on loan, and an unheard error would end the process. One can
   * come in the very packet that completes a connection, so a promise would hand the client over too late.
   */
  private checkOut(): Promise<PoolClient> {
    return new Promise((resolve, reject) => {
      this.pool.connect((error, client) => {
        if (error || client === undefined) return reject(error)
        client.on('error', ignore)
        resolve(client)
      })
    })
  }

  private async run<T>(client: PoolClient, signal: AbortSignal, work: (session: Session) => Promise<T>) {
    const session = new Session(client, signal, this.timeoutMs)
    try {
      const result = await work(session)
      session.release(false)
      return result
    } catch (error) {
      session.release(true)
      throw error
    }
  }
}
