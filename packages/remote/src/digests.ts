import { digestIn, hashedKey } from '@weirkit/core/internal'
import type { Call, Layer, RemoteOp, RemoteResult } from './layer.js'

/** Which keys a store replaces by their digests. These names are stored in a rule's note. */
export const HASHINGS = ['none', 'all'] as const
export type Hashing = (typeof HASHINGS)[number]

/** A limiter's key as it is stored, or `undefined` if that takes the id and only its digest is known. */
export function keyUnder(hashing: Hashing, key: string): string | undefined {
  if (hashing === 'all') return hashedKey(key)
  return digestIn(key) === undefined ? key : undefined
}

/** Under `hashKeys`, puts a digest in place of each key, so that nothing below sends a client's own. */
export class Digests implements Layer {
  constructor(private readonly inner: Layer) {}

  run(op: RemoteOp, call: Call): Promise<RemoteResult> {
    if (op.kind !== 'decide' && !('key' in op)) return this.inner.run(op, call)
    call.given = op
    return this.inner.run(
      op.kind === 'decide' ? { ...op, asks: op.asks.map(withDigest) } : withDigest(op),
      call,
    )
  }
}

function withDigest<T extends { readonly key: string }>(keyed: T): T {
  return { ...keyed, key: hashedKey(keyed.key) }
}
