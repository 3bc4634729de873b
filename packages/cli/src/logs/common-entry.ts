import type { RawOptions } from '@weirkit/core/internal'
import type { CommonLine } from './common-log.js'
import { type Entry, textIn } from './entry.js'
import type { Line } from './lines.js'

const QUOTED = /"((?:[^"\\]|\\.)*)"/g

/** All that a common or combined line says. */
export class CommonEntry implements Entry {
  readonly at: number
  readonly address: string
  readonly method: string
  readonly url: string
  forwarded: string | undefined
  status: number
  private readonly referer: string | undefined
  private readonly agent: string | undefined
  private readonly beforeAddress: string
  private readonly identAndUser: string

  /** @param parts has just scanned the line */
  constructor({ bytes, start, end }: Line, parts: CommonLine) {
    const line = bytes.toString('utf8', start, end)
    const text = (from: number, to: number) =>
      line.length === end - start ? line.slice(from - start, to - start) : bytes.toString('utf8', from, to)
    const request = unescaped(text(parts.requestStart, parts.requestEnd))
    const urlStart = request.indexOf(' ') + 1
    const urlEnd = request.indexOf(' ', urlStart)
    const quoted = quotedIn(text(parts.requestEnd + 1, end))
    this.at = parts.at
    this.address = text(parts.addressStart, parts.addressEnd)
    this.method = request.slice(0, urlStart - 1)
    this.url = request.slice(urlStart, urlEnd < 0 ? request.length : urlEnd)
    this.status = parts.status
    this.referer = textIn(quoted[0])
    this.agent = textIn(quoted[1])
    this.forwarded = textIn(quoted[2])
    this.beforeAddress = text(start, parts.addressStart)
    this.identAndUser = text(parts.addressEnd + 1, parts.stampStart - 2)
  }

  get fields(): RawOptions {
    const { address, method, url, status, referer, agent, forwarded, identAndUser } = this
    const name = identAndUser.slice(identAndUser.indexOf(' ') + 1)
    // Apache's way of writing an empty name.
    const user = name === '""' ? undefined : textIn(name)
    return { host: this.host(), address, user, method, url, status, referer, agent, forwarded }
  }

  headers(): Record<string, string> {
    const headers: Record<string, string> = {}
    const host = this.host()
    if (host !== undefined) headers.host = host
    if (this.referer !== undefined) headers.referer = this.referer
    if (this.agent !== undefined) headers['user-agent'] = this.agent
    if (this.forwarded !== undefined) headers['x-forwarded-for'] = this.forwarded
    return headers
  }

  private host(): string | undefined {
    const words = this.beforeAddress.trimEnd()
    return textIn(words.slice(words.lastIndexOf(' ') + 1))
  }
}

/** The quoted fields that are whole. */
function quotedIn(text: string): string[] {
  if (text.includes('\\')) return Array.from(text.matchAll(QUOTED), (match) => unescaped(match[1]!))
  const fields: string[] = []
  for (let open = text.indexOf('"'); open >= 0; ) {
    const close = text.indexOf('"', open + 1)
    if (close < 0) break
    fields.push(text.slice(open + 1, close))
    open = text.indexOf('"', close + 1)
  }
  return fields
}

/** Undoes the escapes of quotes and backslashes. The others stay as the server spelt them. */
function unescaped(text: string): string {
  if (!text.includes('\\')) return text
  return text.replace(/\\(["\\])|\\x(22|5c)/gi, (_, plain, hex) => plain ?? (hex === '22' ? '"' : '\\'))
}
