// Where everything lies in the shared buffer. All zeros is an empty table, so the system gives it
// memory only as it fills.
import { invalidOption } from '@weirkit/core/internal/options'
import { randomSeed, SEED_LENGTH } from '@weirkit/core/internal/stores'

/** The slots of a set. A key lives somewhere in the one set that its hash picks. */
export const WAYS = 64
/** Half full, one set in five million overflows. */
const KEYS_PER_SET = WAYS / 2
/** Leaves room for all the keys of a call with many rules. */
const LEAST_SETS = 4

/** A head has 24 bits for the number of a row. */
export const MOST_KEYS = 4_000_000
export const ROW_BYTES = 192
export const SPARES = 65_536
export const MOST_RULES = 16_384

/** Changes with the layout, so that two versions of weirkit can't misread each other. */
const FORMAT = 0x776b_0001
const HEADER_WORDS = 2
const ALIGNMENT = 64

export interface Layout {
  readonly buffer: SharedArrayBuffer
  readonly maxKeys: number
  readonly sets: number
  readonly seed: Int32Array
  readonly holders: Int32Array
  readonly ruleDigests: BigInt64Array
  readonly guards: Int32Array
  readonly spareCells: Int32Array
  readonly rowsTaken: Int32Array
  readonly outcomes: Int32Array
  readonly heads: BigInt64Array
  readonly rows: Float64Array
}

function plan(maxKeys: number) {
  const sets = Math.max(Math.ceil(maxKeys / KEYS_PER_SET), LEAST_SETS)
  let bytes = ALIGNMENT
  function region(length: number, bytesEach: number): [offset: number, length: number] {
    const offset = bytes
    bytes += Math.ceil((length * bytesEach) / ALIGNMENT) * ALIGNMENT
    return [offset, length]
  }
  const regions = {
    seed: region(SEED_LENGTH, 4),
    holders: region(1, 4),
    ruleDigests: region(MOST_RULES, 8),
    guards: region(sets, 4),
    spareCells: region(SPARES, 4),
    rowsTaken: region(1, 4),
    outcomes: region(SPARES, 4),
    heads: region(sets * WAYS, 8),
    rows: region(((sets * WAYS + SPARES) * ROW_BYTES) / 8, 8),
  }
  return { sets, regions, bytes }
}

export function createBuffer(maxKeys: number): SharedArrayBuffer {
  const { regions, bytes } = plan(maxKeys)
  const buffer = new SharedArrayBuffer(bytes)
  new Int32Array(buffer, 0, HEADER_WORDS).set([FORMAT, maxKeys])
  new Int32Array(buffer, ...regions.seed).set(randomSeed())
  return buffer
}

/** Finds the regions of a buffer from `createBuffer`, and throws at anything else. */
export function layoutOf(handle: unknown): Layout {
  // Not `instanceof`: a test runner may have given this module globals of its own.
  const shared = Object.prototype.toString.call(handle) === '[object SharedArrayBuffer]'
  const buffer = handle as SharedArrayBuffer
  const [format, maxKeys = 0] =
    shared && buffer.byteLength >= ALIGNMENT ? new Int32Array(buffer, 0, HEADER_WORDS) : []
  const { sets, regions, bytes } = plan(maxKeys)
  if (format !== FORMAT || buffer.byteLength !== bytes) {
    throw invalidOption(
      'handle',
      handle,
      "the `handle` of another thread's threadStore(), sent by `workerData` or `postMessage`, from the same version of weirkit",
    )
  }
  return {
    buffer,
    maxKeys,
    sets,
    seed: new Int32Array(buffer, ...regions.seed),
    holders: new Int32Array(buffer, ...regions.holders),
    ruleDigests: new BigInt64Array(buffer, ...regions.ruleDigests),
    guards: new Int32Array(buffer, ...regions.guards),
    spareCells: new Int32Array(buffer, ...regions.spareCells),
    rowsTaken: new Int32Array(buffer, ...regions.rowsTaken),
    outcomes: new Int32Array(buffer, ...regions.outcomes),
    heads: new BigInt64Array(buffer, ...regions.heads),
    rows: new Float64Array(buffer, ...regions.rows),
  }
}
