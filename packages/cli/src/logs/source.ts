import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { pipeline, Readable } from 'node:stream'
import { getSystemErrorMap } from 'node:util'
import { createGunzip } from 'node:zlib'
import { type CodedError, codedError, messageOf } from '../library.js'

export const STDIN = '-'

const CHUNK_BYTES = 256 * 1024
/** Enough of a file's start to tell how it is compressed and encoded. */
const HEAD_BYTES = 16

const GZIP = '1f8b'
const OTHER_COMPRESSIONS = [
  { magic: '28b52ffd', name: 'zstd', command: 'zstd -dc' },
  { magic: 'fd377a585a00', name: 'xz', command: 'xz -dc' },
  { magic: '425a68', name: 'bzip2', command: 'bzip2 -dc' },
  { magic: '504b0304', name: 'zip', command: 'unzip -p' },
]

type Chunks = AsyncIterable<Buffer>

export function nameOf(path: string): string {
  return path === STDIN ? 'standard input' : path
}

/** Why the system refused a file, without Node's codes and calls around it. */
export function causeOf(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error)
}

function unreadable(path: string, cause: string): CodedError {
  return codedError('WEIRKIT_UNREADABLE_FILE', `Can't read ${nameOf(path)}: ${cause}.`)
}

/** The bytes that are stored at `path`, or `undefined` for a pipe. Throws if there is no such file. */
export async function sizeOf(path: string): Promise<number | undefined> {
  if (path === STDIN) return undefined
  const stats = await stat(path).catch((error) => Promise.reject(unreadable(path, causeOf(error))))
  if (stats.isDirectory()) throw unreadable(path, 'it is a folder. Name the files in it')
  return stats.isFile() ? stats.size : undefined
}

/** A file's text as UTF-8, decompressed and transcoded by what its first bytes say, whatever its name. */
export async function* textOf(path: string, onRead: (bytes: number) => void = () => {}): Chunks {
  try {
    const stored = counted(
      path === STDIN ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES }),
      onRead,
    )
    yield* await transcoded(await decompressed(stored))
  } catch (error) {
    if (!String((error as CodedError).code).startsWith('Z_')) throw unreadable(path, causeOf(error))
    throw unreadable(path, `its gzip data is corrupt or cut short (${messageOf(error)})`)
  }
}

async function* counted(chunks: Chunks, onRead: (bytes: number) => void): Chunks {
  for await (const chunk of chunks) {
    onRead(chunk.length)
    yield chunk
  }
}

/** The first bytes, and then everything from the start. */
async function peek(chunks: Chunks): Promise<[head: Buffer, all: Chunks]> {
  const iterator = chunks[Symbol.asyncIterator]()
  let head = Buffer.alloc(0)
  while (head.length < HEAD_BYTES) {
    const { done, value } = await iterator.next()
    if (done) break
    head = Buffer.concat([head, value])
  }
  async function* all() {
    yield head
    yield* { [Symbol.asyncIterator]: () => iterator }
  }
  return [head, all()]
}

async function decompressed(chunks: Chunks): Promise<Chunks> {
  const [head, all] = await peek(chunks)
  const hex = head.toString('hex', 0, HEAD_BYTES)
  const other = OTHER_COMPRESSIONS.find(({ magic }) => hex.startsWith(magic))
  if (other) {
    throw new Error(`it is packed with ${other.name}. Pipe it in: ${other.command} FILE | weirkit replay -`)
  }
  if (!hex.startsWith(GZIP)) return all

  // A failure on either side reaches whoever reads the result, so the callback has nothing to do.
  return pipeline(
    Readable.from(all, { objectMode: false }),
    createGunzip({ chunkSize: CHUNK_BYTES }),
    () => {},
  )
}

function utf16Of([a, b, c, d]: Buffer): string | undefined {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return 'utf-16le'
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return 'utf-16be'
  return undefined
}

async function transcoded(chunks: Chunks): Promise<Chunks> {
  const [head, all] = await peek(chunks)
  const encoding = utf16Of(head)
  if (encoding === undefined) return all

  async function* asUtf8() {
    const decoder = new TextDecoder(encoding)
    for await (const chunk of all) yield Buffer.from(decoder.decode(chunk, { stream: true }))
  }
  return asUtf8()
}
