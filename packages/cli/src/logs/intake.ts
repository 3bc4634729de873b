import { codedError } from '@weirkit/core/internal'
import type { Progress } from '../progress.js'
import type { Details } from '../replay/logged-request.js'
import type { Needs } from '../replay/needs.js'
import { Traffic } from '../replay/traffic.js'
import { CommonEntry } from './common-entry.js'
import { CommonLine } from './common-log.js'
import { clientAddress, type Entry, FLAWS, type Flaw, fieldOf, textIn } from './entry.js'
import { Exchanges } from './exchanges.js'
import { type FieldNames, readJsonLine } from './json-log.js'
import { type Line, type LineListener, LineSplitter } from './lines.js'
import { nameOf, sizeOf, textOf } from './source.js'
import { tidied } from './tidy.js'

const BRACE = 0x7b
const SHOWN_LINES = 5
const SHOWN_BYTES = 160
/** So many lines are read in full whatever the policy needs, to notice a proxy. */
const SAMPLED_REQUESTS = 200

export interface Reading {
  readonly names: FieldNames
  /** The field that tells clients apart, in place of their address. */
  readonly keyField: string | undefined
  readonly proxies: number
  readonly needs: Needs
}

export interface SkippedLine {
  readonly file: string
  readonly line: number
  readonly reason: string
  /** How it starts. */
  readonly text: string
}

/** Reads logs into `traffic`, and keeps count of what they did and didn't say. */
export class Intake implements LineListener {
  readonly traffic: Traffic
  skippedLines = 0
  /** The first few. */
  readonly skipped: SkippedLine[] = []
  /** Readable lines that are not requests. */
  otherLines = 0
  sawForwarded = false
  sawKeyField = false
  /** Those of `needs.headers` that some line had. */
  readonly sawHeaders: Set<string> = new Set()
  private readonly common = new CommonLine()
  private readonly exchanges = new Exchanges((entry) => this.keep(entry))
  private readonly needsWholeLines: boolean
  private file = ''
  private requestsInFile = 0
  private firstSkippedInFile: SkippedLine | undefined = undefined

  constructor(readonly reading: Reading) {
    const { keyField, proxies, needs } = reading
    this.traffic = new Traffic(needs.ipv6Subnet)
    if (needs.everything) this.traffic.joinLanes()
    const named = [...needs.headers].some((name) => /^(host|referer|user-agent|x-forwarded-for)$/.test(name))
    this.needsWholeLines = keyField !== undefined || proxies > 0 || needs.everything || named
  }

  async read(paths: readonly string[], progress: Progress): Promise<void> {
    // All of them first, so a wrong name is not found out after minutes of reading.
    let totalBytes = 0
    for (const path of paths) totalBytes += (await sizeOf(path)) ?? Number.NaN
    let readBytes = 0
    for (const path of paths) {
      await this.readFile(path, (bytes) => {
        readBytes += bytes
        progress.show('Reading', this.traffic.count, readBytes / totalBytes)
      })
    }
    this.exchanges.finish()
    if (this.traffic.count > 0) return
    const found = this.otherLines > 0 ? 'has log lines, but no requests' : 'is empty'
    throw noRequests(paths.length === 1 ? `${this.file} ${found}.` : 'None of the files has a request.')
  }

  onLine(line: Line): void {
    let flaw = this.take(line)
    if (flaw === undefined) return
    const tidy = tidied(line)
    if (tidy !== undefined) flaw = this.take(tidy)
    if (flaw !== undefined) this.skip(line.number, flaw, line)
  }

  onLongLine(number: number): void {
    this.skip(number, 'long')
  }

  private async readFile(path: string, onRead: (bytes: number) => void): Promise<void> {
    const otherLinesBefore = this.otherLines
    this.file = nameOf(path)
    this.requestsInFile = 0
    this.firstSkippedInFile = undefined
    const splitter = new LineSplitter(this)
    for await (const chunk of textOf(path, onRead)) splitter.push(chunk)
    splitter.finish()

    const first = this.firstSkippedInFile as SkippedLine | undefined
    if (first === undefined || this.requestsInFile > 0) return
    // A quiet day's log of an app has no requests, and is no mistake beside others that do.
    if (this.otherLines > otherLinesBefore) return
    const text = first.text && `:\n  ${first.text}`
    throw noRequests(`${this.file} has no readable line.\nLine ${first.line}, ${first.reason}${text}`)
  }

  private take(line: Line): Flaw | undefined {
    if (line.bytes[line.start] === BRACE) return this.takeJson(line, line.start)
    const { common } = this
    const flaw = common.scan(line)
    if (flaw !== undefined) {
      if (/^\[(\{|$)/.test(line.bytes.toString('latin1', line.start, Math.min(line.start + 2, line.end))))
        return 'array'
      // Containers and system logs put a name in front.
      const brace = line.bytes.subarray(line.start, line.end).indexOf(' {"')
      return brace >= 0 && flaw !== 'request' ? this.takeJson(line, line.start + brace + 1) : flaw
    }
    if (++this.requestsInFile > SAMPLED_REQUESTS && common.plain && !this.needsWholeLines) {
      this.traffic.addInPlace(line, common)
    } else {
      const entry = new CommonEntry(line, common)
      const { forwarded } = this.reading.names
      if (forwarded) entry.forwarded = textIn(fieldOf(entry.fields, forwarded))
      this.keep(entry)
    }
    return undefined
  }

  private takeJson(line: Line, start: number): Flaw | undefined {
    const { names, needs } = this.reading
    const read = readJsonLine(line.bytes.toString('utf8', start, line.end), names)
    if (typeof read === 'string') return read
    if (read.kind === 'request') {
      this.requestsInFile++
      if (read.exchange === undefined || !needs.status) this.keep(read.entry)
      else this.exchanges.addRequest(read.exchange, read.entry)
    } else {
      this.otherLines++
      if (read.kind === 'response' && needs.status) this.exchanges.addResponse(read.exchange, read)
    }
    return undefined
  }

  private keep(entry: Entry): void {
    if (
      !this.sawForwarded &&
      entry.forwarded !== undefined &&
      /^[\da-f[:][\da-f:.]*[.:]\w+[.:]/i.test(entry.forwarded)
    ) {
      this.sawForwarded = true
    }
    this.traffic.add(entry, clientAddress(entry, this.reading.proxies), this.detailsOf(entry))
  }

  /** No more than the policy can ask for, since all of it goes to disk and back. */
  private detailsOf(entry: Entry): Details | undefined {
    const { keyField, needs } = this.reading
    const id = keyField === undefined ? undefined : textIn(fieldOf(entry.fields, keyField))
    if (id !== undefined) {
      this.sawKeyField = true
      if (needs.severalKeys) this.traffic.joinLanes()
    }
    const logged = needs.everything || needs.headers.size > 0 ? entry.headers() : undefined
    let headers: Record<string, string> | undefined
    for (const name of needs.headers) {
      if (typeof logged![name] !== 'string') continue
      this.sawHeaders.add(name)
      if (name === 'x-user-id' || needs.keyHeaders.includes(name)) this.traffic.joinLanes()
      headers = { ...headers, [name]: logged![name] }
    }
    if (needs.everything) return { id, headers: logged, fields: entry.fields }
    return id === undefined && headers === undefined ? undefined : { id, headers }
  }

  private skip(number: number, flaw: Flaw, line?: Line): void {
    this.skippedLines++
    if (this.firstSkippedInFile !== undefined && this.skipped.length === SHOWN_LINES) return
    const text = line?.bytes.toString('utf8', line.start, Math.min(line.end, line.start + SHOWN_BYTES)) ?? ''
    const skipped = { file: this.file, line: number, reason: FLAWS[flaw], text }
    this.firstSkippedInFile ??= skipped
    if (this.skipped.length < SHOWN_LINES) this.skipped.push(skipped)
  }
}

function noRequests(finding: string): Error {
  return codedError(
    'WEIRKIT_NO_REQUESTS',
    `${finding}\nThe formats are common and combined logs (Apache, nginx, morgan) and JSON lines (pino-http, Fastify, nginx, Caddy). For JSON with other names, give --time-field, --address-field and --url-field.`,
  )
}
