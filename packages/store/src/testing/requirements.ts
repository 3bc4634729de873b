// What a driver has to do, each with a test that throws if it doesn't.
import { DEFAULT_KEYS_PER_TRANSACTION, MAX_KEY_LENGTH } from '../driver.js'
import { ensure, type Trial } from './trial.js'

const DAY_MS = 86_400_000
/** A sliding log at its longest is a quarter of this. */
const LARGE_VALUE_BYTES = 65_536
const CONTENDERS = 8
const ROUNDS = 10

const bytes = (...numbers: number[]) => Uint8Array.from(numbers)
const countIn = (value: Uint8Array | undefined) => value?.[0] ?? 0

async function keepsValues(trial: Trial): Promise<void> {
  const key = trial.key()
  await trial.expect([key], [undefined], 'Before any write')
  await trial.expect([key], [undefined], 'After a transaction that only read it')
  const everyByte = Uint8Array.from({ length: LARGE_VALUE_BYTES }, (_, i) => i % 256)
  // The last is a view into a larger buffer, which a driver must not store whole.
  for (const value of [bytes(0), everyByte, bytes(1, 0, 0), everyByte.subarray(250, 260)]) {
    await trial.write([trial.put(key, value)])
    await trial.expect([key], [value], 'After a write')
  }
}

async function keepsKeysApart(trial: Trial): Promise<void> {
  const start = trial.key()
  const long = 'x'.repeat(MAX_KEY_LENGTH - start.length - 1)
  const endings = [
    'a',
    'A',
    'a.b',
    'a_b',
    'a%b',
    "'",
    '"',
    '\\',
    '$a',
    '{a,b}',
    '?',
    '*',
    '/',
    `${long}1`,
    `${long}2`,
  ]
  for (const [i, ending] of endings.entries()) await trial.write([trial.put(start + ending, bytes(i))])
  for (const [i, ending] of endings.entries())
    await trial.expect([start + ending], [bytes(i)], 'After a write')
}

async function deletes(trial: Trial): Promise<void> {
  const keys = trial.keys(3)
  const first = keys[0]!
  await trial.write([{ key: first, value: undefined }])
  await trial.write(keys.map((key) => trial.put(key, bytes(1))))
  await trial.write([{ key: first, value: undefined }])
  await trial.expect([first], [undefined], 'After a delete')
  await trial.write([trial.put(first, bytes(2))])
  const mixed = keys.map((_, i) => (i % 2 === 0 ? undefined : bytes(3)))
  await trial.write(keys.map((key, i) => (mixed[i] ? trial.put(key, mixed[i]) : { key, value: undefined })))
  await trial.expect(keys, mixed, 'After a transaction that both deleted and wrote')
}

async function appliesEveryWrite(trial: Trial): Promise<void> {
  const keys = trial.keys(Math.max(DEFAULT_KEYS_PER_TRANSACTION, Math.min(trial.maxKeys, 10_000)))
  const values = keys.map((_, i) => bytes(i >> 8, i & 255))
  // Written backwards and with gaps, so a driver that gives values in the database's order is found out.
  await trial.write(
    keys
      .map((key, i) => trial.put(key, values[i]!))
      .filter((_, i) => i % 3 === 0)
      .reverse(),
  )
  await trial.expect(
    keys,
    values.map((value, i) => (i % 3 === 0 ? value : undefined)),
    'After a write of many keys',
  )
  await trial.transact(0, keys, () =>
    keys.map((key, i) => trial.put(key, values[i]!)).filter((_, i) => i % 3 !== 0),
  )
  await trial.expect(keys, values, 'After a transaction that wrote some of its keys')
}

async function keepsUntilExpiry(trial: Trial): Promise<void> {
  const key = trial.key()
  await trial.transact(0, [key], (_, now = Date.now()) => {
    ensure(
      Math.abs(now - Date.now()) < DAY_MS,
      `\`now\` is ${now}, which is not the time in epoch milliseconds.`,
    )
    return []
  })
  // A bucket that is deep in debt can take a hundred thousand years to drain.
  for (const lifetimeMs of [DAY_MS, 400 * DAY_MS, 4e15, undefined]) {
    await trial.write([{ key, value: bytes(1), expiresAt: lifetimeMs && trial.now + lifetimeMs }])
    await trial.expect([key], [bytes(1)], 'Before its expiry')
  }

  const renewed = [trial.key(), trial.key()]
  for (const [i, each] of renewed.entries()) {
    await trial.write([{ key: each, value: bytes(1), expiresAt: trial.now + 200 }])
    await trial.write([{ key: each, value: bytes(2), expiresAt: i === 0 ? trial.now + DAY_MS : undefined }])
  }
  await new Promise((resolve) => setTimeout(resolve, 300))
  for (const each of renewed) await trial.expect([each], [bytes(2)], 'After a write that put its expiry off')
}

async function passesErrorsOn(trial: Trial): Promise<void> {
  const key = trial.key()
  await trial.write([trial.put(key, bytes(1))])
  let rejected = false
  const update = () => {
    throw new Error('A test of what happens when `update` throws.')
  }
  await trial.drivers[0].transact([key], update, new AbortController().signal).catch(() => {
    rejected = true
  })
  ensure(rejected, '`transact` resolved, though `update` threw.')
  await trial.expect([key], [bytes(1)], 'After `update` threw')
}

/** Each round starts from a missing key, which is the case that row locks don't cover. */
async function isolates(trial: Trial): Promise<void> {
  for (let round = 0; round < ROUNDS; round++) {
    const key = trial.key()
    const seen = new Set<number>()
    await trial.together(CONTENDERS, async (which) => {
      const [read] = await trial.transact(which, [key], ([value]) => [
        trial.put(key, bytes(countIn(value) + 1)),
      ])
      seen.add(countIn(read))
    })
    await trial.expect([key], [bytes(CONTENDERS)], `After ${CONTENDERS} transactions at once each added 1`)
    ensure(
      seen.size === CONTENDERS,
      'Two transactions that both changed a key were last shown the same value.',
    )
  }
}

async function changesKeysTogether(trial: Trial): Promise<void> {
  const keys = trial.keys(3)
  await trial.together(CONTENDERS, async (which) => {
    for (let round = 0; round < ROUNDS; round++) {
      const writer = which < CONTENDERS / 2
      const read = await trial.transact(which, keys, (values) =>
        writer ? keys.map((key, i) => trial.put(key, bytes(countIn(values[i]) + 1))) : [],
      )
      const counts = read.map(countIn)
      ensure(
        new Set(counts).size === 1,
        `Keys that always change together were read as ${counts.join(', ')}.`,
      )
    }
  })
  const total = bytes((CONTENDERS / 2) * ROUNDS)
  await trial.expect(
    keys,
    keys.map(() => total),
    'After transactions at once each added 1 to every key',
  )
}

/** A user's key under an organisation's: each transaction has one key of its own, and one that all share. */
async function isolatesOverlaps(trial: Trial): Promise<void> {
  if (trial.maxKeys < 2) return
  const own = Array.from({ length: CONTENDERS + 1 }, () => trial.key()).sort()
  const [shared = ''] = own.splice(CONTENDERS / 2, 1)
  await trial.together(CONTENDERS, async (which) => {
    const keys = [own[which]!, shared].sort()
    for (let round = 0; round < ROUNDS; round++) {
      await trial.transact(which, keys, (values) =>
        keys.map((key, i) => trial.put(key, bytes(countIn(values[i]) + 1))),
      )
    }
  })
  const when = 'After transactions at once each added 1 to a shared key and to their own'
  await trial.expect([shared], [bytes(CONTENDERS * ROUNDS)], when)
  for (const key of own) await trial.expect([key], [bytes(ROUNDS)], when)
}

export const REQUIREMENTS: Readonly<Record<string, (trial: Trial) => Promise<void>>> = {
  'keep values byte for byte': keepsValues,
  'keep different keys apart': keepsKeysApart,
  'apply every write, and give values in the order of the keys': appliesEveryWrite,
  'delete a key whose value is undefined': deletes,
  'keep a key until it expires': keepsUntilExpiry,
  'reject when `update` throws': passesErrorsOn,
  'isolate transactions, and call `update` afresh after a conflict': isolates,
  'change several keys all at once': changesKeysTogether,
  'isolate transactions that share only some keys': isolatesOverlaps,
}
