import { codedError } from '../library.js'
import type { Progress } from '../progress.js'
import type { Details } from '../replay/logged-request.js'
import type { RequiredFields } from '../replay/required-fields.js'
import { SortedRequests } from '../replay/sorted-requests.js'
import { caddyConsoleToJson } from './caddy-console.js'
import { LOGGED_HEADERS, readCommonLine } from './common-log.js'
import { type Entry, fieldOf, SKIP_REASONS, type SkipReason, textIn } from './entry.js'
import { HandlerLineFilter } from './handler-lines.js'
import { type FieldNames, type RequestLine, readJsonLine } from './json-log.js'
import { type LineListener, LineSplitter, withoutFormatting } from './lines.js'
import { ResponseMatcher } from './response-matcher.js'
import { nameOf, sizeOf, textOf } from './source.js'
import { decoded, type Span, spanOf } from './span.js'

const OPEN_BRACE = 0x7b
const ARRAY_COMMAND = "jq -c '.[]' FILE | weirkit replay -"
const SHOWN_LINES = 5
const SHOWN_BYTES = 160
/** Only so many common lines of each file are searched for X-Forwarded-For, unless they are decoded anyway. */
const PROXY_SAMPLE = 200
/** Matches the start of an IPv4 or IPv6 address. A combined log's third quoted field may be something else. */
const ADDRESS_LIKE = /^[\da-f[:][\da-f:.]*[.:]\w+[.:]/i

export interface ReadOptions {
  readonly names: FieldNames
  /** The field that tells clients apart, in place of their address. */
  readonly keyField: string | undefined
  readonly proxies: number
  readonly required: RequiredFields
}

export interface SkippedLine {
  readonly file: string
  readonly line: number
  readonly reason: string
  /** The start of the line. */
  readonly text: string
}

/** Reads logs into `requests`, and notes what they lack, for the report's warnings. */
export class LogReader implements LineListener {
  readonly requests: SortedRequests
  skippedLines = 0
  /** The first few lines that were skipped. */
  readonly skipped: SkippedLine[] = []
  /** Readable lines that are not requests. */
  otherLines = 0
  sawForwarded = false
  sawKeyField = false
  /** Those of `required.headers` that some line had. */
  readonly sawHeaders: Set<string> = new Set()
  private readonly responses = new ResponseMatcher((entry) => this.keep(entry))
  private readonly jsonRequests = new HandlerLineFilter(
    (line) => this.addJsonRequest(line),
    () => this.otherLines++,
  )
  private readonly decodesCommonLines: boolean
  private file = ''
  private requestsInFile = 0
  private firstSkippedInFile: SkippedLine | undefined = undefined

  constructor(readonly options: ReadOptions) {
    this.requests = new SortedRequests(options.proxies, options.required.ipv6Subnet)
    const { all, headers } = options.required
    if (all) this.requests.mergePartitions()
    this.decodesCommonLines = all || options.proxies > 0 || LOGGED_HEADERS.some((name) => headers.has(name))
  }

  async read(paths: readonly string[], progress: Progress): Promise<void> {
    // Every file is looked at first, so that a wrong name is not found out after minutes of reading.
    let totalBytes = 0
    for (const path of paths) totalBytes += (await sizeOf(path)) ?? Number.NaN
    let readBytes = 0
    for (const path of paths) {
      await this.readFile(path, (bytes) => {
        readBytes += bytes
        progress.show('Reading', this.requests.count, readBytes / totalBytes)
      })
    }
    this.responses.finish()
    if (this.requests.count > 0) return
    const found = this.otherLines > 0 ? 'has log lines, but no requests' : 'is empty'
    throw noRequests(paths.length === 1 ? `${this.file} ${found}.` : 'None of the files has a request.')
  }

  onLine(line: Span, number: number): void {
    let reason = this.readLine(line)
    if (reason === undefined) return
    const text = decoded(line)
    const plain = withoutFormatting(text)
    if (plain !== text && plain !== '') reason = this.readLine(spanOf(plain))
    if (reason !== undefined) this.skip(number, reason, text)
  }

  onLongLine(number: number): void {
    this.skip(number, 'long', '')
  }

  private async readFile(path: string, onRead: (bytes: number) => void): Promise<void> {
    const otherLinesBefore = this.otherLines
    this.file = nameOf(path)
    this.requestsInFile = 0
    this.firstSkippedInFile = undefined
    const splitter = new LineSplitter(this)
    for await (const chunk of textOf(path, onRead)) splitter.push(chunk)
    splitter.finish()
    this.jsonRequests.finishFile()

    const first = this.firstSkippedInFile as SkippedLine | undefined
    if (first === undefined) return
    // Of an array with an entry on each line, the last alone has no comma after it, and would be replayed by itself.
    const hasOtherLines = this.otherLines > otherLinesBefore
    if (first.reason === SKIP_REASONS.array && this.requestsInFile <= 1 && !hasOtherLines) {
      throw codedError('WEIRKIT_NO_REQUESTS', `${this.file} is ${first.reason}. Convert it: ${ARRAY_COMMAND}`)
    }
    if (this.requestsInFile > 0) return
    // An app's log of a quiet day may have messages and no requests. Among other files, that is no mistake.
    if (hasOtherLines) return
    const text =
      first.reason === SKIP_REASONS.long
        ? `. If it is a JSON array, convert it: ${ARRAY_COMMAND}`
        : `:\n  ${first.text}`
    throw noRequests(`${this.file} has no readable line.\nLine ${first.line}, ${first.reason}${text}`)
  }

  /** Returns why the line can't be read, if it can't. */
  private readLine(line: Span): SkipReason | undefined {
    if (line.bytes[line.start] === OPEN_BRACE) return this.readJson(decoded(line))
    const entry = readCommonLine(line, this.options.names.forwarded)
    if (typeof entry === 'string') {
      const text = decoded(line)
      if (/^\[(\{|$)/.test(text)) return 'array'
      const json = caddyConsoleToJson(text)
      if (json !== undefined) return this.readJson(json)
      // Containers and system logs put a name in front of the JSON.
      const brace = text.indexOf(' {"')
      const reason = brace >= 0 && entry !== 'request' ? this.readJson(text.slice(brace + 1)) : entry
      // An array with its commas at the starts of lines can be read as it is, so this is tested last.
      return reason !== undefined && /^\[\s+\{/.test(text) ? 'array' : reason
    }
    if (++this.requestsInFile <= PROXY_SAMPLE || this.decodesCommonLines) this.noteProxy(entry)
    this.keep(entry)
    return undefined
  }

  private readJson(line: string): SkipReason | undefined {
    const { names, required } = this.options
    const read = readJsonLine(line, names)
    if (typeof read === 'string') return read
    if (read.kind === 'request') {
      this.jsonRequests.add(read)
    } else {
      this.otherLines++
      if (read.kind === 'response' && required.status) this.responses.addResponse(read.requestId, read)
    }
    return undefined
  }

  private addJsonRequest({ entry, requestId }: RequestLine): void {
    this.requestsInFile++
    this.noteProxy(entry)
    if (requestId === undefined || !this.options.required.status) this.keep(entry)
    else this.responses.addRequest(requestId, entry)
  }

  private noteProxy(entry: Entry): void {
    this.sawForwarded ||= ADDRESS_LIKE.test(entry.forwarded ?? '')
  }

  private keep(entry: Entry): void {
    this.requests.add(entry, this.detailsOf(entry))
  }

  /** Keeps only what the policy can ask for, since all of it is written to disk and read back. */
  private detailsOf(entry: Entry): Details | undefined {
    const { keyField, required } = this.options
    const id = keyField === undefined ? undefined : textIn(fieldOf(entry.fields, keyField))
    if (id !== undefined) {
      this.sawKeyField = true
      if (required.severalKeys) this.requests.mergePartitions()
    }
    let headers: Record<string, string> | undefined
    for (const name of required.headers) {
      const value = entry.header(name)
      if (typeof value !== 'string') continue
      this.sawHeaders.add(name)
      if (required.keyHeaders.includes(name)) this.requests.mergePartitions()
      headers = { ...headers, [name]: value }
    }
    if (required.all) return { id, headers: entry.headers(), fields: entry.fields }
    return id === undefined && headers === undefined ? undefined : { id, headers }
  }

  private skip(number: number, reason: SkipReason, line: string): void {
    this.skippedLines++
    if (this.firstSkippedInFile !== undefined && this.skipped.length === SHOWN_LINES) return
    const text = Buffer.from(line).toString('utf8', 0, SHOWN_BYTES)
    const skipped = { file: this.file, line: number, reason: SKIP_REASONS[reason], text }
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
