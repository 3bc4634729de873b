import type { CallHandler, ExecutionContext, NestInterceptor } from '@nestjs/common'
import { type Field, fieldOf } from './graphql.js'

type Results = ReturnType<CallHandler['handle']>
type ResultsClass = new (subscribe: (subscriber: Observer) => unknown) => Results

interface Observer {
  next(value: unknown): void
  error(error: unknown): void
  complete(): void
}

/** Sees how each GraphQL field ends, which the response's status of 200 doesn't say. */
export class FieldOutcomes implements NestInterceptor {
  private readonly resolved = new WeakSet<object>()

  /** A field that a later guard refuses never gets here, so it has failed unless it was seen to resolve. */
  hasFailed({ info }: Field): boolean {
    return !this.resolved.has(info)
  }

  intercept(context: ExecutionContext, next: CallHandler): Results {
    const field = context.getType<string>() === 'graphql' ? fieldOf(context) : undefined
    const results = next.handle()
    if (field === undefined) return results
    // This is the app's own RxJS, which so needn't be a dependency.
    const Observable = results.constructor as ResultsClass
    return new Observable((subscriber) => {
      let last: unknown
      return results.subscribe({
        next(value) {
          last = value
          subscriber.next(value)
        },
        error: (error) => subscriber.error(error),
        complete: () => {
          // GraphQL takes an error that is returned as one that is thrown.
          if (!(last instanceof Error)) this.resolved.add(field.info)
          subscriber.complete()
        },
      })
    })
  }
}
