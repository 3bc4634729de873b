import type { Decision } from '@weirkit/core'
import type { HttpOptions } from '../options.js'

/** `Omit`, for each member of a union. */
type Without<Options, Name extends string> = Options extends unknown ? Omit<Options, Name> : never

/**
 * The options of an adapter on Web types. `Input` is what the user's functions are given, `Handler` is
 * the arguments of `respond` after the decision, and `Rest` is those of `address` after the input.
 */
export type WebOptions<Input, Handler extends unknown[], Rest extends unknown[], Answer> = Without<
  HttpOptions<Input, Response, Handler>,
  'address' | 'respond'
> & {
  /** Finds the client's address, such as in a header that your platform sets. */
  address?: ((input: Input, ...rest: Rest) => string | null | undefined) | undefined
  /** How to answer a refusal. The rate limit headers are added to a function's response. Default `'json'`. */
  respond?:
    | 'json'
    | 'problem'
    | 'error'
    | ((decision: Decision, ...handler: Handler) => Answer | Promise<Answer>)
    | undefined
}
