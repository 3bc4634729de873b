import { ON_WORKERS } from '@weirkit/core/internal'
import { invalidOption, optionalFunction } from '@weirkit/core/internal/options'
import { normaliseAddress } from '../keys/address.js'
import type { Exchange } from './exchange.js'
import { peerAddress } from './host.js'

/** Finds the address that a `Request` lacks: by `address`, else by `trustProxy`, else from the runtime. */
export class ClientAddress<Input> {
  /** Whether the app or its platform has accounted for proxies, so that no warning of them is due. */
  readonly knowsProxies: boolean
  private readonly ask: ((input: Input, ...rest: readonly unknown[]) => string | undefined) | undefined
  private readonly proxies: number

  constructor(address: unknown, trustProxy: unknown = 0) {
    if (typeof trustProxy !== 'number' || !Number.isSafeInteger(trustProxy) || trustProxy < 0) {
      throw invalidOption('trustProxy', trustProxy, 'the number of proxies in front of the app, such as 1')
    }
    this.ask = optionalFunction(address, 'address')
    this.proxies = trustProxy
    this.knowsProxies = this.ask !== undefined || trustProxy > 0 || ON_WORKERS
  }

  of(input: Input, { request, env, rest }: Exchange<Input>): string | undefined {
    if (this.ask !== undefined) {
      const address = this.ask(input, ...rest)
      if (normaliseAddress(address, 128) !== undefined) return address
    }
    if (this.proxies > 0) {
      // Each proxy appends the address that it saw. Anything further left was written by the client.
      const entry = request.headers.get('x-forwarded-for')?.split(',').at(-this.proxies)?.trim()
      if (entry) return entry
    }
    return peerAddress(request, env)
  }
}
