import { optionalFunction } from '@weirkit/core/internal'
import { exchangeOf } from './exchange.js'

/** The `address` option as a function of the input alone. The user's is given the handler's other arguments too. */
export function addressOption(option: unknown): ((input: object) => unknown) | undefined {
  const address = optionalFunction<(...handler: unknown[]) => unknown>(option, 'address')
  return address && ((input) => address(input, ...exchangeOf(input)!.rest))
}
