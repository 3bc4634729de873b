// What a store in another process has to provide. The rest of this folder adds batching, timeouts,
// outage handling and lease renewal, the same for all of them.

import type { Adjustment, Check, KeyStatus } from '../../engine/check.js'
import type { PageReply, PageRequest } from '../../overrides/format.js'
import type { CompiledRule } from '../../rules/compiled-rule.js'
import type { RuleSpec } from '../../rules/spec.js'
import type { StoreContext } from '../store.js'

/** @internal Carries batches of commands to a store. It needs no timeout, queue or retry of its own. */
export interface Transport {
  /** The store's name, as in `Store.kind`. */
  readonly kind: string
  /** The most commands in a batch, and the most keys that they may name between them. */
  readonly maxCommands: number
  readonly maxKeys: number
  /**
   * Whether concurrency slots lapse unless they are renewed. If so they change by `'lease'` commands.
   * If not, they change by `'adjust'` commands, which are sent however late.
   */
  readonly leasesSlots: boolean
  /** Whether a refusal may be repeated from memory for a moment. That needs a store on real time. */
  readonly cachesRefusals: boolean
  /** See `StoreConnection.hashesKeys`. */
  readonly hashesKeys?: boolean
  /** See `StoreConnection.maxLogLimit`. */
  readonly maxLogLimit?: number
  /** Throws if the store could never keep overrides. */
  openOverrides?(): void
  /** Readies a rule, or throws if the store can't hold it. No I/O. */
  open(spec: RuleSpec, limit?: number): void
  /** Throws, to the caller, if the store could never decide these checks. */
  validate?(checks: readonly Check[]): void
  /** A partition is a part of the store that takes batches of its own, and can fail alone. From 0. */
  partitionOf(key: string): number
  /** How many batches may be unanswered at once. 0 holds them back while a client connects. */
  maxInFlight(partition: number): number
  /**
   * Carries out each command at most once, in order, and writes the answers into it. It rejects if the
   * store could not be reached or could not do it, and may stay pending for good.
   */
  send(batch: Batch): Promise<void>
  /** The likely remedy for a failure, as a sentence for a warning, or `''`. */
  advise(error: unknown): string
}

/** @internal The commands that travel together. */
export interface Batch {
  readonly partition: number
  readonly commands: readonly Command[]
  /** The store should do nothing if the batch reaches it more than this long after `send`. */
  readonly timeoutMs: number
  /** False once its callers have been answered without the store. */
  readonly waiting: boolean
  /** A transport that can cancel its work sets this. It is called when `waiting` turns false. */
  onAbandoned: (() => void) | undefined
  /** Says that the store has answered one of several round trips, which starts the timeout again. */
  progress(): void
  /** Says that the store answered, but did not carry this command out. It comes again in a later batch. */
  retry(command: Command): void
  /** Fails one command of a batch that the store answered. It does not count towards an outage. */
  reject(command: Command, error: unknown): void
}

/** @internal Which limiter a command is from, and what its clock said at the call. */
export interface Origin {
  readonly context: StoreContext
  readonly time: number
}

/**
 * @internal Asks for a decision. A call whose keys lie in several partitions is sent as one command to
 * each. Their mode is then `'part'`, or `'refused-part'` if the call is too costly for one of its rules:
 * such a part is answered, but charges nothing and starts no lockout.
 */
export interface DecideCommand extends Origin {
  readonly kind: 'decide'
  readonly mode: 'consume' | 'peek' | 'part' | 'refused-part'
  /** Read this anew when writing answers. After a timeout it holds copies, as the caller's are in use. */
  readonly checks: readonly Check[]
  /** For a `'part'`, the transport adds each check's `resetAt` from before the charge. */
  resetsBeforeCharge: number[] | undefined
}

/** @internal Renews, changes or ends a lease, if it still counts. Doing it twice changes nothing more. */
export interface LeaseCommand extends Origin {
  readonly kind: 'lease'
  /** The check that took the slots, under its `leaseId`. */
  readonly check: Check
  /** The slots to hold from now on. 0 ends the lease. */
  readonly amount: number
  /** Every amount that the store may have for the lease, since a change can be lost on the way. */
  readonly earlierAmounts: readonly number[]
  /** The transport sets this if the store no longer has the lease. */
  lost: boolean
}

interface KeyCommand extends Origin {
  readonly rule: CompiledRule
  readonly key: string
}

/** @internal Reads a key, and changes nothing. The transport sets `status`. */
export interface InspectCommand extends KeyCommand {
  readonly kind: 'inspect'
  status: KeyStatus | undefined
}

/**
 * @internal Reads or writes a limiter's overrides in one atomic step, as `applyWrite` defines. The transport
 * sets `reply`. It goes to partition 0, alone in its batch, and doing it twice changes nothing more.
 */
export interface OverridesCommand {
  readonly kind: 'overrides'
  readonly request: PageRequest
  reply: PageReply
}

/** @internal A `'probe'` changes no count, and succeeds only if a decision would: it has to write. */
export type Command =
  | DecideCommand
  | LeaseCommand
  | InspectCommand
  | OverridesCommand
  | (KeyCommand & { readonly kind: 'unban' })
  | (Origin & Adjustment & { readonly kind: 'adjust' })
  | (KeyCommand & { readonly kind: 'reset' })
  | (KeyCommand & { readonly kind: 'ban'; readonly durationMs: number })
  | { readonly kind: 'probe' }
