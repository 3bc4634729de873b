import { ignore } from '@weirkit/core/internal/runtime'

export function discard(response: Response): void {
  response.body?.cancel().catch(ignore)
}

/** Gives a response, and its clones, fields that the constructor doesn't take. */
export function withFields(response: Response, fields: Partial<Response>): Response {
  const plainClone = response.clone.bind(response)
  const clone = () => withFields(plainClone(), fields)
  for (const [name, value] of Object.entries({ ...fields, clone })) {
    Object.defineProperty(response, name, { value, configurable: true })
  }
  return response
}
