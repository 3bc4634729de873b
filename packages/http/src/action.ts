import type { Reply } from './response/responder.js'

/** There is nobody to answer: the client has left, or the response is already sent. */
export const GONE = { kind: 'gone' } as const

/** What is left for the adapter to do. `undefined` lets the request through. */
export type Action<Handler extends unknown[]> = Reply<Handler> | typeof GONE | undefined
