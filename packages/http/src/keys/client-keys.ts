import { type AnyId, isId, storedKey } from '@weirkit/core/internal'
import { type Client, keyOfDigest } from '@weirkit/core/internal/operations'
import {
  codedError,
  invalidOption,
  isRecord,
  optionalFunction,
  type RawOptions,
  readOptions,
  show,
  wholeNumber,
} from '@weirkit/core/internal/options'
import { andThen, ignore, isPromise, type Warnings } from '@weirkit/core/internal/runtime'
import type { RequestReader, Subject } from '../request.js'
import { groupsOf, normaliseAddress } from './address.js'
import { carriesCredentials, normaliseCredentials } from './credentials.js'

// These prefixes keep ids and addresses apart. They are part of stored keys.
const ID = 'id:'
const ADDRESS = 'ip:'
export const NO_ADDRESS: string = `${ADDRESS}unknown`

const DEFAULT_CEILING = 10
const RECENT_ADDRESSES = 2048

/** One way of finding a request's key. */
export interface KeySource<Request> {
  readonly find: (subject: Subject<Request>) => AnyId | false | Promise<AnyId | false>
  /** Where its ids come from: a header's name or a function. `undefined` if it only gives addresses. */
  readonly idSource: unknown
  /** Set if requests with an id also count against their address, at `factor` times the limit. */
  readonly ceiling?: { readonly factor: number; readonly find: (subject: Subject<Request>) => string | false }
}

/** Reads the `key` option, and finds the keys that it describes. */
export class ClientKeys<Request> {
  readonly subnetBits: number
  private readonly findAddress: ((request: Request) => unknown) | undefined
  private readonly recentAddresses = new Map<string | undefined, string>()
  private readonly byFunction = new Map<unknown, KeySource<Request>>()
  private readonly byAddress: KeySource<Request> = {
    find: (subject) => this.addressOf(subject),
    idSource: undefined,
  }
  private readonly byDefault: KeySource<Request> = {
    find: (subject) => {
      if (this.reader.header(subject.request, 'x-user-id') !== undefined) this.warnOfIgnoredId()
      return this.addressOf(subject)
    },
    idSource: undefined,
  }

  constructor(
    private readonly reader: RequestReader<Request>,
    private readonly warnings: Warnings,
    { ipv6Subnet = 56, address }: RawOptions,
  ) {
    this.findAddress = optionalFunction(address, 'address')
    this.subnetBits = wholeNumber(ipv6Subnet, 1, 128, 'ipv6Subnet')
  }

  parse(value: unknown, option: string): KeySource<Request> {
    if (value === undefined) return this.byDefault
    if (value === 'ip') return this.byAddress
    if (typeof value === 'function') {
      if (!this.byFunction.has(value))
        this.byFunction.set(value, this.byCallback(value as (request: Request) => unknown))
      return this.byFunction.get(value)!
    }
    if (!isRecord(value))
      throw invalidOption(option, value, "'ip', { header: 'x-api-key' } or a function of the request")

    const { header, addressCeiling = DEFAULT_CEILING } = readOptions(
      value,
      ['header', 'addressCeiling'],
      option,
    )
    if (typeof header !== 'string' || !/^[\w!#$%&'*+.^`|~-]+$/.test(header)) {
      throw invalidOption(`${option}.header`, header, "the name of a header, like 'x-api-key'")
    }
    const factor =
      addressCeiling === false ? false : wholeNumber(addressCeiling, 1, 1e6, `${option}.addressCeiling`)
    return this.byHeader(header.toLowerCase(), factor)
  }

  /** The client's address, not yet normalised: what the `address` option finds, or else the framework's. */
  addressIn(request: Request): string | undefined {
    const found = this.findAddress?.(request)
    if (groupsOf(found as string) !== undefined) return found as string
    if (this.findAddress !== undefined && !this.warnings.gave('WEIRKIT_ADDRESS_FALLBACK')) {
      this.warnings.once(
        'WEIRKIT_ADDRESS_FALLBACK',
        `The \`address\` function returned ${show(found)}, which is not one address, so the framework's was used. That is right for a request that didn't come through your CDN. Otherwise check the header's name, which Node has in lower case, and that the function isn't async.`,
      )
    }
    if (isPromise(found)) found.then(ignore, ignore)
    return this.reader.address(request)
  }

  /**
   * The stored key of `{ id }` or `{ ip }`.
   *
   * @param idSources see `KeySource.idSource`, for the rules that are meant
   */
  ofClient(who: unknown, idSources: readonly unknown[]): { key: string; isAddress: boolean } {
    const { id, ip, hashed }: RawOptions = isRecord(who) ? who : {}
    if (hashed === true && ip === undefined) return { key: keyOfDigest(id), isAddress: false }
    if (isId(id) && id !== '' && ip === undefined) {
      const spelt = idSources.some(carriesCredentials) ? normaliseCredentials(String(id)) : id
      return { key: storedKey(ID + spelt, ''), isAddress: false }
    }
    const address = id === undefined ? normaliseAddress(ip as string, this.subnetBits) : undefined
    if (address !== undefined) return { key: ADDRESS + address, isAddress: true }
    throw codedError(
      'WEIRKIT_INVALID_KEY',
      `Name a client as { id: 'user-42' } or { ip: '203.0.113.7' }; got ${show(who)}.`,
    )
  }

  /** The client that has a stored key. An IPv6 subnet is named by its first address. */
  clientOf(key: string): Client | undefined {
    if (key.startsWith(ID)) return { id: key.slice(ID.length) }
    if (key === NO_ADDRESS) return undefined
    // A limiter from `createLimiter` may share this one's name, and its keys have no prefix.
    return key.startsWith(ADDRESS) ? { ip: key.slice(ADDRESS.length).split('/')[0]! } : { id: key }
  }

  addressOf(subject: Subject<Request>): string {
    subject.addressKey ??=
      this.reader.header(subject.request, 'x-forwarded-for') === undefined
        ? this.keyOfSocket(subject.address)
        : this.keyOfForwarded(subject)
    return subject.addressKey
  }

  private keyOfAddress(text: string | undefined): string {
    const address = normaliseAddress(text, this.subnetBits)
    return address === undefined ? NO_ADDRESS : ADDRESS + address
  }

  /** A socket gives the same string for each of its requests, so looking it up beats parsing it again. */
  private keyOfSocket(address: string | undefined): string {
    let key = this.recentAddresses.get(address)
    if (key === undefined) {
      if (this.recentAddresses.size === RECENT_ADDRESSES) this.recentAddresses.clear()
      key = this.keyOfAddress(address)
      this.recentAddresses.set(address, key)
    }
    return key
  }

  private keyOfForwarded(subject: Subject<Request>): string {
    this.checkProxy(subject)
    return this.keyOfAddress(subject.address)
  }

  /** Warns if a request came through a proxy, and is known by that proxy's address. */
  checkProxy({ request, address }: Subject<Request>): void {
    const { reader } = this
    if (
      this.warnings.gave('WEIRKIT_UNTRUSTED_PROXY') ||
      reader.header(request, 'x-forwarded-for') === undefined
    )
      return
    if (reader.trustsProxy(request) || address !== reader.address(request)) return
    this.warnings.once(
      'WEIRKIT_UNTRUSTED_PROXY',
      `A request came with X-Forwarded-For, but no proxy is trusted, so it was ignored. If the app is behind a proxy, all its clients share the proxy's address and one budget: ${this.reader.proxyAdvice}.`,
    )
  }

  private warnOfIgnoredId(): void {
    this.warnings.once(
      'WEIRKIT_DEFAULT_KEY',
      "A request came with an x-user-id header, which was ignored: with no `key`, a client is its address. If a gateway of yours sets that header and removes any that the client sent, write `key: { header: 'x-user-id' }`. If not, `key: 'ip'` ends this warning.",
    )
  }

  private byHeader(name: string, factor: number | false): KeySource<Request> {
    const isCredential = carriesCredentials(name)
    const find = (subject: Subject<Request>) => {
      const id = this.reader.header(subject.request, name)
      if (!id) return this.addressOf(subject)
      return ID + (isCredential ? normaliseCredentials(String(id)) : id)
    }
    if (factor === false) return { find, idSource: name }
    const ceiling = (subject: Subject<Request>) =>
      this.reader.header(subject.request, name) ? this.addressOf(subject) : false
    return { find, idSource: name, ceiling: { factor, find: ceiling } }
  }

  private byCallback(ask: (request: Request) => unknown): KeySource<Request> {
    const keyOf = (answer: unknown, subject: Subject<Request>) => {
      if (answer === undefined || answer === null || answer === '') {
        this.warnings.once(
          'WEIRKIT_KEY_FALLBACK',
          'A `key` function returned nothing, so the request was limited by its address. That is right for anonymous clients. If this one was signed in, the limiter is running before your authentication: move it after.',
        )
        return this.addressOf(subject)
      }
      if (answer === subject.address) {
        this.warnings.once(
          'WEIRKIT_KEY_IS_ADDRESS',
          "A `key` function returned the client's address, which is then taken as an id: an IPv6 client gets a budget for each of its addresses, and `{ ip }` doesn't find it. Return `undefined` to mean the address, or write `key: 'ip'`.",
        )
      }
      // The core takes `false` to mean that the rule doesn't apply, and throws at any other value.
      return isId(answer) ? ID + answer : (answer as false)
    }
    return { idSource: ask, find: (subject) => andThen(ask(subject.request), keyOf, subject) }
  }
}
