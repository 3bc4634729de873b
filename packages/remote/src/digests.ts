import { hashedKey } from '@weirkit/core/internal'
import type { Call, Layer, RemoteOp, RemoteResult } from './layer.js'

/** Under `hashKeys`, puts a digest in place of each key, so that nothing below sees a client's own. */
export class Digests implements Layer {
  constructor(private readonly inner: Layer) {}

  run(op: RemoteOp, call: Call): Promise<RemoteResult> {
    if (op.kind === 'decide') return this.inner.run({ ...op, asks: op.asks.map(withDigest) }, call)
    return this.inner.run('key' in op ? withDigest(op) : op, call)
  }
}

function withDigest<T extends { readonly key: string }>(keyed: T): T {
  return { ...keyed, key: hashedKey(keyed.key) }
}
