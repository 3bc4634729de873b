// Everything that the command borrows from the library to check options and word errors.
// The limiter itself is put together in `replay/limiter.ts`. No other file imports the library.

export {
  ALGORITHMS,
  type CodedError,
  codedError,
  isRecord,
  MAX_LIMIT,
  messageOf,
  parseDuration,
  type RawOptions,
  readOptions,
  show,
  UNIT,
  wholeNumber,
} from '@weirkit/core/internal'
export { HTTP_ADVICE, HTTP_OPTIONS, normaliseAddress } from '@weirkit/http'
