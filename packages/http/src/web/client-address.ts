import { invalidOption, optionalFunction } from '@weirkit/core/internal/options'
import { ON_WORKERS } from '@weirkit/core/internal/runtime'
import { type Exchange, exchangeOf } from './exchange.js'
import { peerAddress } from './host.js'

/** Finds the address that a `Request` lacks, as a framework would: by `trustProxy`, else from the runtime. */
export class ClientAddress {
  private readonly proxies: number

  constructor(trustProxy: unknown = 0) {
    if (typeof trustProxy !== 'number' || !Number.isSafeInteger(trustProxy) || trustProxy < 0) {
      throw invalidOption('trustProxy', trustProxy, 'the number of proxies in front of the app, such as 1')
    }
    this.proxies = trustProxy
  }

  of<Input>({ request, env }: Exchange<Input>): string | undefined {
    return this.forwarded(request) || peerAddress(request, env)
  }

  /** Whether the app or its platform has accounted for a request's proxies, so that no warning of them is due. */
  knowsProxiesOf(request: Request): boolean {
    return ON_WORKERS || Boolean(this.forwarded(request))
  }

  private forwarded(request: Request): string | undefined {
    if (this.proxies === 0) return undefined
    // Each proxy appends the address that it saw. Anything further left was written by the client.
    return request.headers.get('x-forwarded-for')?.split(',').at(-this.proxies)?.trim()
  }
}

/** The `address` option as a function of the input alone. The user's is given the handler's other arguments too. */
export function addressOption(option: unknown): ((input: object) => unknown) | undefined {
  const address = optionalFunction<(...handler: unknown[]) => unknown>(option, 'address')
  return address && ((input) => address(input, ...exchangeOf(input)!.rest))
}
