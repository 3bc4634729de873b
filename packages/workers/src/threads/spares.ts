import { codedError } from '@weirkit/core/internal/options'
import type { Entry } from './entry.js'
import { EMPTY, rowOf } from './heads.js'
import { SPARES } from './layout.js'

// A cell holds the number of a row, plus 1, or one of these.
/** The cell is owed a row that has never been used. */
const FRESH = 0
const LENT = -1

/** Odd, so steps of it visit every cell, and long, so they leave the cache line. */
const STRIDE = 4099

/**
 * Rows that no head points at, one in each cell. A thread borrows one for the length of a write.
 *
 * A loan is never called in, because nothing tells a dead borrower from a slow one that is about to
 * write. So a thread terminated in mid-write costs one cell for each key that it was writing.
 */
export class Spares {
  constructor(
    private readonly cells: Int32Array,
    private readonly rowsTaken: Int32Array,
  ) {}

  /** Sets `entry.spare` to a row that is this thread's alone, and `entry.cell` to where it came from. */
  borrow(entry: Entry): void {
    for (let tried = 0; tried < SPARES; tried++) {
      const content = Atomics.exchange(this.cells, entry.cell, LENT)
      if (content !== LENT) {
        // Handed out in order, the rows in use lie close together, however large the table.
        entry.spare = content === FRESH ? Atomics.add(this.rowsTaken, 0, 1) : content - 1
        return
      }
      entry.cell = (entry.cell + STRIDE) % SPARES
    }
    throw codedError(
      'WEIRKIT_STORE_WORN_OUT',
      `Threads that were terminated in mid-decision have taken all ${SPARES} spare rows of this threadStore with them. Make a new store, and let threads finish their work before you terminate them.`,
    )
  }

  /**
   * Returns the spare, or if that is now in the table, the row that it replaced. Only the borrower
   * fills a cell, so this needs no atomic.
   */
  repay({ cell, spare, pointer }: Entry, swapped: boolean): void {
    if (!swapped) this.cells[cell] = spare + 1
    else this.cells[cell] = pointer === EMPTY ? FRESH : rowOf(pointer) + 1
  }
}
