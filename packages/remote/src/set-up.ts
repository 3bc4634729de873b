import { type Call, Failure, type Layer, type RemoteOp, type RemoteResult } from './layer.js'
import { SetUpError, type Transport } from './transport.js'

/**
 * Tells a store that is set up wrongly from one that is down. If the fallback stood in for it, each process would
 * count alone for ever. Once the store has decided a call it is known to be right, and any failure is an outage.
 */
export class SetUpCheck implements Layer {
  private hasWorked = false

  constructor(
    private readonly inner: Layer,
    private readonly transport: Transport,
  ) {}

  run(op: RemoteOp, call: Call): Promise<RemoteResult> {
    return this.hasWorked ? this.inner.run(op, call) : this.check(op, call)
  }

  private async check(op: RemoteOp, call: Call): Promise<RemoteResult> {
    try {
      const result = await this.inner.run(op, call)
      this.hasWorked ||= op.kind === 'decide' && op.mode !== 'peek'
      return result
    } catch (failure) {
      if (this.hasWorked) throw failure
      const { cause, late } = failure as Failure
      const error = cause instanceof SetUpError ? cause : this.transport.setUpErrorFor?.(cause)
      throw error === undefined ? failure : new Failure('set-up', error, late)
    }
  }
}
