import { HandlerEnd } from '../connection/handler-end.js'
import type { RawResponse } from '../connection/raw.js'
import { isUpgrade } from './upgrade.js'

const ends = new WeakMap<RawResponse, NodeHandlerEnd>()

/** `undefined` unless the request holds concurrency slots. All the limiters that it meets share one. */
export function handlerEndOf(response: RawResponse): NodeHandlerEnd | undefined {
  return ends.get(response)
}

/** Takes a handler's answer for the end of its work. */
export class NodeHandlerEnd extends HandlerEnd {
  /**
   * @param reply the framework's own response
   * @param started whether the handler may be running from now on
   */
  constructor(
    private readonly response: RawResponse,
    reply: unknown,
    public started: boolean,
  ) {
    super()
    ends.set(response, this)
    // A response that has closed emits no more events, so only its methods can tell that it is being answered.
    for (const name of ['write', 'end', 'destroy']) this.reachOnCall(response, name)
    // A stream that is piped to a response never ends it once the client has left.
    response.once('pipe', this.reach)
    // Nor does a Web stream that Fastify is given to send.
    this.reachOnCall(reply, 'send')
  }

  /** For when the response has closed. */
  override wait(leaseMs: number, listener: () => void): void {
    const { headersSent, req } = this.response
    // An upgrade, as to a WebSocket, is answered on the socket, and its response never hears of that.
    if (!this.started || headersSent || isUpgrade(req)) this.reach()
    super.wait(leaseMs, listener)
  }

  private reachOnCall(target: unknown, name: string): void {
    const methods = target as Record<string, ((...given: unknown[]) => unknown) | undefined>
    const method = methods[name]
    if (method === undefined) return
    methods[name] = (...given) => {
      this.reach()
      return method.apply(target, given)
    }
  }
}
