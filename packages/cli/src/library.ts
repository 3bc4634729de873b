// Everything that the command borrows from the library to check options and word errors.
// The limiter itself is put together in `replay/limiter.ts`. No other file imports the library.

export { MAX_LIMIT, UNIT } from '@weirkit/core/internal'
export {
  ALGORITHMS,
  type CodedError,
  codedError,
  isRecord,
  messageOf,
  parseDuration,
  type RawOptions,
  readOptions,
  show,
  wholeNumber,
} from '@weirkit/core/internal/options'
export { HTTP_ADVICE, HTTP_OPTIONS, normaliseAddress } from '@weirkit/http'
