import { inspect } from 'node:util'

export type Code = `WEIRKIT_${string}`

/** An error or warning from weirkit. `code` is stable; the message is for people. */
export type CodedError = Error & { code: string }

export function codedError(code: Code, message: string, cause?: unknown): CodedError {
  return Object.assign(new Error(message, cause === undefined ? undefined : { cause }), { code })
}

/** A value as a message should quote it: on one line, and short. */
export function show(value: unknown): string {
  return inspect(value, { depth: 0, maxStringLength: 60, maxArrayLength: 5, breakLength: Infinity })
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : show(error)
}
