import { State } from '@weirkit/core/internal/stores'
import { SPARES } from './layout.js'

export const NO_SLOT = -1
export const NO_HOLDER = 0

/** This thread's copy of one key's state, and what it needs to put a new state in its place. */
export class Entry extends State {
  key = ''
  hash = 0
  /** Set if this is not a count, but one holder's part of one: see `leases.ts`. */
  holder: number = NO_HOLDER
  tag = 0
  /** Whether the table has the key. If not, `slot` is where it is to go, once that is chosen. */
  found = false
  slot: number = NO_SLOT
  /** The slot's head when it was read. */
  pointer = 0
  version = 0
  /** For a key not found: its set, and that set's guard before the search. */
  set = 0
  guard = 0
  /** Where this entry borrows its spare row. Anywhere will do, and chance keeps threads apart. */
  cell: number = Math.floor(Math.random() * SPARES)
  spare = 0
}
