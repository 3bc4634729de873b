// A transaction that writes several rows takes effect at one instant: when its status word goes from
// OPEN to COMMITTED. Each spare cell has a status word, and a transaction uses that of the first cell
// it borrowed, which no other thread can be using. The two low bits are the status. The rest count the
// transactions that have used the word, so that an abort that comes late can't hit the next one.
const OPEN = 0
const COMMITTED = 1
const ABORTED = 2
const STATUS_MASK = 3

export class Statuses {
  constructor(private readonly words: Int32Array) {}

  /** Starts a transaction on a cell's word. Returns the word's new value, which `commit` needs. */
  open(cell: number): number {
    const opened = ((this.words[cell]! | STATUS_MASK) + 1) | OPEN
    Atomics.store(this.words, cell, opened)
    return opened
  }

  /** Commits this thread's transaction. Returns false if another thread has aborted it. */
  commit(cell: number, opened: number): boolean {
    return Atomics.compareExchange(this.words, cell, opened, opened | COMMITTED) === opened
  }

  /** Aborts another thread's transaction if it is still open. Returns whether it had committed. */
  abortUnlessCommitted(cell: number): boolean {
    let word = Atomics.load(this.words, cell)
    if ((word & STATUS_MASK) === OPEN) word = Atomics.compareExchange(this.words, cell, word, word | ABORTED)
    return (word & STATUS_MASK) === COMMITTED
  }
}
