import { State } from '@weirkit/core/internal'
import { SPARES } from './layout.js'

export const NO_POSITION = -1
export const NO_HOLDER = 0

/**
 * This thread's private copy of one row of the table, with what it needs to write a new row in its
 * place. The row is either a key's state or, if `holder` is set, a lease.
 */
export class Entry extends State {
  key = ''
  hash = 0
  /** A few bits of the hash, which are also kept in the row's pointer: see `heads.ts`. */
  tag = 0

  /** The number of the limiter whose lease this is. The four fields below belong to leases: see `lease.ts`. */
  holder: number = NO_HOLDER
  /** Changes whenever the lease starts from nothing, so that a late release can't free a newer lease's slots. */
  leaseId = 0
  /** The `uptimeMs()` at which the lease ends, unless it is renewed. */
  leaseEndsAt = 0
  /** The number of the rule that the leased slots were taken under. */
  leaseRule = 0
  /** The `generation` of the key's state when the leased slots were taken. */
  leaseGeneration = 0

  /** Whether the table has the key. If not, `position` is where it will go, once that is chosen. */
  found = false
  position: number = NO_POSITION
  /** The two halves of the position's head, as they were when the row was read. */
  pointer = 0
  version = 0
  /** The set that the key belongs in. */
  set = 0
  /** For a key that was not found: the set's insert version from before the search. */
  insertVersion = 0

  /** The cell that this entry borrows a spare row from. A random start keeps threads on different cells. */
  spareCell: number = Math.floor(Math.random() * SPARES)
  spareRow = 0

  override clear(): void {
    super.clear()
    this.leaseId = 0
    this.leaseEndsAt = 0
    this.leaseRule = 0
    this.leaseGeneration = 0
  }
}
