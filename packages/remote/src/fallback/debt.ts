import type { Answer, Ask } from '@weirkit/core/internal'
import type { Caller, Failure } from '../layer.js'

export interface Payment {
  readonly amount: number
  /** The answer that made the charge, if one did and it came. */
  readonly answer: Answer | undefined
}

/** What was admitted under one rule and key without the store, and is to be charged there. */
export abstract class Debt {
  /** Names its receipt, from when it is first sent. */
  receipt: string | undefined = undefined
  /** Resolves with the failure, if there is one, of the payment that is on its way. */
  sending: Promise<Failure | undefined> | undefined = undefined
  /** Whether it is paid or given up. */
  ended = false
  partition = 0

  constructor(
    public ask: Ask,
    public caller: Caller,
  ) {}

  /** What is still owed. */
  abstract amount(): number

  /** Without a payment, it was given up. */
  abstract end(payment: Payment | undefined): void
}
