/** A result that is there at once unless something had to be waited for. */
export type MaybePromise<T> = T | Promise<T>

export function isPromise(value: unknown): value is PromiseLike<unknown> {
  return (
    typeof value === 'object' && value !== null && typeof (value as PromiseLike<unknown>).then === 'function'
  )
}

export function ignore(): void {}
