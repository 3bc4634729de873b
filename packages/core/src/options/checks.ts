import { type CodedError, codedError, show } from '../errors.js'

/** Options as a JavaScript caller may pass them: nothing is known until it is checked. */
export type RawOptions = Readonly<Record<string, unknown>>

const RESPOND = "`respond`, as a function of the decision and then the handler's arguments"
const STORE = '`store: redisStore({ client })`, or nothing to count in memory'

/** What to write in place of the options of other limiters. */
const PEER_SPELLINGS = new Map(
  Object.entries({
    windowMs: '`window`',
    timeWindow: '`window`',
    ttl: '`window`',
    duration: "`window`, with a unit, as in '60s' (a bare number is milliseconds)",
    max: '`limit`',
    points: '`limit`',
    capacity: '`burst`',
    keyGenerator: '`key`',
    getTracker: '`key`',
    id: '`key`',
    keyPrefix: '`name`',
    nameSpace: '`store: redisStore({ client, prefix })`',
    identifier: '`name`',
    groupId: '`name`',
    namespace: '`name`',
    blockDuration: "`ban`, as in `ban: ['5m']`",
    execEvenly: "`algorithm: 'leaky-bucket'`",
    handler: RESPOND,
    message: RESPOND,
    statusCode: RESPOND,
    errorMessage: RESPOND,
    errorResponseBuilder: RESPOND,
    throw: "`respond: 'error'`",
    requestWasSuccessful: '`count`, as a function that says whether the request is charged',
    validate: '`onWarning`',
    global: '`limit: Infinity` to limit only the routes that have a limit of their own',
    cache: '`store: memoryStore({ maxKeys })`',
    driver: STORE,
    db: STORE,
    standardHeaders: '`headers`',
    legacyHeaders: '`headers`',
    disableHeader: '`headers: false`',
    skipSuccessfulRequests: "`count: 'failures'`",
    skipFailedRequests: "`count: 'successes'`",
    allowList: '`skip`',
    whitelist: '`skip`',
    passOnStoreError: '`whenDown`',
    skipOnError: '`whenDown`',
    insuranceLimiter: '`whenDown`',
    redis: '`store: redisStore({ client })`',
    storeClient: '`store: redisStore({ client })`',
  }),
)

export function optionError(message: string): CodedError {
  return codedError('WEIRKIT_INVALID_OPTION', message)
}

export function invalidOption(option: string, value: unknown, expected: string): CodedError {
  return optionError(`\`${option}\` must be ${expected}; got ${show(value)}.`)
}

export function isRecord(value: unknown): value is RawOptions {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The name of `option` inside the options found at `path`, as messages spell it. */
export function optionAt(path: string, option: string): string {
  return path === '' ? option : `${path}.${option}`
}

/** Checks that `value` is an object with no options but the `known` ones. */
export function readOptions(value: unknown, known: readonly string[], path = ''): RawOptions {
  if (!isRecord(value)) throw invalidOption(path || 'options', value, 'an object')
  for (const option of Object.keys(value)) {
    if (known.includes(option)) continue
    const ours = PEER_SPELLINGS.get(option)
    const advice = ours ? `Write ${ours}.` : `The options here are ${known.join(', ')}.`
    throw codedError('WEIRKIT_UNKNOWN_OPTION', `Unknown option \`${optionAt(path, option)}\`. ${advice}`)
  }
  return value
}

export function oneOf<T extends string>(value: unknown, choices: readonly T[], option: string): T {
  if (choices.includes(value as T)) return value as T
  throw invalidOption(option, value, `one of ${choices.map(show).join(', ')}`)
}

export function isWholeNumber(value: unknown, least: number, most: number): value is number {
  return Number.isInteger(value) && (value as number) >= least && (value as number) <= most
}

export function wholeNumber(value: unknown, least: number, most: number, option: string): number {
  if (isWholeNumber(value, least, most)) return value
  throw invalidOption(option, value, `a whole number from ${least} to ${most.toLocaleString('en-US')}`)
}

export function optionalBoolean(value: unknown, option: string): boolean | undefined {
  if (value === undefined || typeof value === 'boolean') return value
  throw invalidOption(option, value, 'true or false')
}

export function optionalFunction<F>(value: unknown, option: string): F | undefined {
  if (value === undefined || typeof value === 'function') return value as F | undefined
  throw invalidOption(option, value, 'a function')
}

export function optionalName(value: unknown, option: string): string | undefined {
  if (value === undefined || (typeof value === 'string' && value !== '' && value.length <= 128)) return value
  throw invalidOption(option, value, 'a string of 1 to 128 characters')
}
