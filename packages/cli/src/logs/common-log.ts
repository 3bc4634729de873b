// The common and combined formats:
//
//     [host] address ident user [time] "request" status size ["referer" "agent" ["forwarded"]]
//
// A line that was cut short still counts if its address, time and request are whole. The parser works on bytes
// and decodes a field only when it is asked for. Decoding every line would double the time of a replay.
import type { RawOptions } from '../library.js'
import { commonTimeIn, digitsAt } from './common-time.js'
import { type Entry, fieldOf, NO_STATUS, type SkipReason, textIn } from './entry.js'
import { decoded, type LoggedText, type Span } from './span.js'

const ESCAPE = 0x1b
const SPACE = 0x20
const QUOTE = 0x22
const COMMA = 0x2c
const DASH = 0x2d
const OPEN_BRACKET = 0x5b
const BACKSLASH = 0x5c
const CLOSE_BRACKET = 0x5d

const MAX_TIME_BYTES = 40
/** Bounds the search for an address, so that a line with many brackets is not decoded over and over. */
const MAX_CLIENT_BYTES = 512
/** It also matches a field that is never closed, or the search would start again at each escaped quote in it. */
const QUOTED = /"((?:[^"\\]|\\.)*)("?)/g
export const LOGGED_HEADERS: readonly string[] = ['host', 'referer', 'user-agent', 'x-forwarded-for']

/** Where the parts before the time are. */
interface Prefix {
  readonly addressStart: number
  readonly addressEnd: number
  /** The space before the bracket that opens the time. */
  readonly userEnd: number
}

/** @param forwardedField the field that holds X-Forwarded-For, if that is not the third quoted one */
export function readCommonLine(line: Span, forwardedField: string | undefined): Entry | SkipReason {
  const { bytes, end } = line
  const prefix = findPrefix(line)
  if (prefix === undefined) return 'format'

  const timeStart = prefix.userEnd + 2
  const timeEnd = find(bytes, CLOSE_BRACKET, timeStart, Math.min(end, timeStart + MAX_TIME_BYTES))
  if (timeEnd === end) return 'cut'
  const at = commonTimeIn(bytes, timeStart, timeEnd)
  if (Number.isNaN(at)) return 'time'

  const requestStart = find(bytes, QUOTE, timeEnd, end) + 1
  if (requestStart > end) return end - timeEnd <= 2 ? 'cut' : 'format'
  let requestEnd = requestStart
  let hasEscapes = false
  for (; requestEnd < end; requestEnd++) {
    // morgan escapes nothing, so a quote only closes the request if a space follows.
    if (bytes[requestEnd] === QUOTE && (requestEnd + 1 === end || bytes[requestEnd + 1] === SPACE)) break
    if (bytes[requestEnd] !== BACKSLASH) continue
    hasEscapes = true
    requestEnd++
  }
  if (requestEnd >= end) return 'cut'
  if (!startsWithMethod(bytes, requestStart)) return 'request'

  const logged = { bytes, start: requestStart, end: requestEnd }
  const request = hasEscapes ? unescaped(decoded(logged)) : logged
  return new CommonEntry(line, prefix, at, request, requestEnd + 1, forwardedField)
}

/** Any text may come before the address, and a user's name may have spaces, but the ident is nearly always a dash. */
function findPrefix({ bytes, start, end }: Span): Prefix | undefined {
  let addressStart = start
  let addressEnd = -1
  for (let at = start; at + 2 < end; at++) {
    // A colour code would become part of the address. The reader takes those out and tries again.
    if (bytes[at] === ESCAPE) return undefined
    if (bytes[at] !== SPACE) continue
    const opensTime = bytes[at + 1] === OPEN_BRACKET
    if (addressEnd >= 0) {
      if (opensTime) return { addressStart, addressEnd, userEnd: at }
      continue
    }
    const prefix = opensTime ? prefixWithIdent(bytes, start, at) : undefined
    if (prefix !== undefined) return prefix
    if (isEmptyIdent(bytes, at + 1)) addressEnd = at
    // Behind a proxy, the address may be logged as a list: `203.0.113.7, 10.0.0.1`.
    else if (bytes[at - 1] !== COMMA) addressStart = at + 1
  }
  return undefined
}

/** A dash just before the time is the user's, not the ident's. */
function isEmptyIdent(bytes: Buffer, at: number): boolean {
  if (bytes[at] !== DASH || bytes[at + 1] !== SPACE) return false
  return bytes[at + 2] !== OPEN_BRACKET || Number.isNaN(digitsAt(bytes, at + 3, 1))
}

/** Where a line does have an ident, the address is the third word before the time. */
function prefixWithIdent(bytes: Buffer, start: number, userEnd: number): Prefix | undefined {
  const words = bytes.toString('latin1', Math.max(start, userEnd - MAX_CLIENT_BYTES), userEnd).split(' ')
  const address = words.at(-3)
  if (address === undefined || !/^.+[.:]/.test(address)) return undefined
  const addressEnd = userEnd - words.slice(-2).join(' ').length - 1
  return { addressStart: addressEnd - address.length, addressEnd, userEnd }
}

/** Where `byte` first is from `start` on, or `end` if it is not before that. */
function find(bytes: Buffer, byte: number, start: number, end: number): number {
  let at = start
  while (at < end && bytes[at] !== byte) at++
  return at
}

/** Servers also log connections that sent nothing, or no HTTP. No limiter would have seen those. */
function startsWithMethod(bytes: Buffer, start: number): boolean {
  let at = start
  while ((bytes[at]! >= 0x41 && bytes[at]! <= 0x5a) || bytes[at] === DASH) at++
  return at - start >= 3 && bytes[at] === SPACE
}

class CommonEntry implements Entry {
  status: number
  private quotedFields: (string | undefined)[] | undefined = undefined

  /** @param restStart where the part after the request starts: a space, the status, the size and any quoted fields */
  constructor(
    private readonly line: Span,
    private readonly prefix: Prefix,
    readonly at: number,
    readonly request: LoggedText,
    private readonly restStart: number,
    private readonly forwardedField: string | undefined,
  ) {
    this.status = (restStart + 4 <= line.end && digitsAt(line.bytes, restStart + 1, 3)) || NO_STATUS
  }

  get address(): Span {
    return { bytes: this.line.bytes, start: this.prefix.addressStart, end: this.prefix.addressEnd }
  }

  get forwarded(): string | undefined {
    return this.forwardedField ? textIn(fieldOf(this.loggedFields(), this.forwardedField)) : this.quoted()[2]
  }

  get fields(): RawOptions {
    return this.forwardedField ? { ...this.loggedFields(), forwarded: this.forwarded } : this.loggedFields()
  }

  private loggedFields(): RawOptions {
    const { status } = this
    const address = decoded(this.address)
    const [method, url] = decoded(this.request).split(' ', 2)
    const [referer, agent, forwarded] = this.quoted()
    return { host: this.host(), address, user: this.user(), method, url, status, referer, agent, forwarded }
  }

  headers(): Record<string, string> {
    const headers: Record<string, string> = {}
    const host = this.host()
    const [referer, agent] = this.quoted()
    const { forwarded } = this
    if (host !== undefined) headers.host = host
    if (referer !== undefined) headers.referer = referer
    if (agent !== undefined) headers['user-agent'] = agent
    if (forwarded !== undefined) headers['x-forwarded-for'] = forwarded
    return headers
  }

  header(name: string): string | undefined {
    return LOGGED_HEADERS.includes(name) ? this.headers()[name] : undefined
  }

  /** The referer, the agent and X-Forwarded-For. One that was cut before its closing quote is left out. */
  private quoted(): (string | undefined)[] {
    this.quotedFields ??= quotedIn(this.text(this.restStart, this.line.end))
    return this.quotedFields
  }

  /** A virtual host is the word before the address. */
  private host(): string | undefined {
    const words = this.text(this.line.start, this.prefix.addressStart).trimEnd()
    return textIn(words.slice(words.lastIndexOf(' ') + 1))
  }

  private user(): string | undefined {
    const identAndUser = this.text(this.prefix.addressEnd + 1, this.prefix.userEnd)
    const name = identAndUser.slice(identAndUser.indexOf(' ') + 1)
    // Apache writes an empty name as two quotes.
    return name === '""' ? undefined : textIn(name)
  }

  private text(start: number, end: number): string {
    return this.line.bytes.toString('utf8', start, end)
  }
}

function quotedIn(text: string): (string | undefined)[] {
  const fields = []
  for (let match = QUOTED.exec(text); match !== null; match = QUOTED.exec(text)) {
    if (match[2]) fields.push(textIn(unescaped(match[1]!)))
  }
  return fields
}

/** Undoes the escapes of quotes and backslashes. The others stay as the server spelt them. */
function unescaped(text: string): string {
  if (!text.includes('\\')) return text
  return text.replace(/\\(["\\])|\\x(22|5c)/gi, (_, plain, hex) => plain ?? (hex === '22' ? '"' : '\\'))
}
