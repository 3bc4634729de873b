// A change to several slots happens, or doesn't, at one instant: when its word here leaves OPEN. The
// word is that of the first spare cell that the change borrowed, its leader. Above the outcome it
// counts the changes that the cell has led, so that a late veto can't fall on the next.
const OPEN = 0
const COMMITTED = 1
const VETOED = 2
const OUTCOME_MASK = 3

export class Outcomes {
  constructor(private readonly words: Int32Array) {}

  /** Opens a change, and returns its ticket. */
  open(leader: number): number {
    const ticket = ((this.words[leader]! | OUTCOME_MASK) + 1) | OPEN
    Atomics.store(this.words, leader, ticket)
    return ticket
  }

  /** Makes the change happen, unless it was vetoed. */
  commit(leader: number, ticket: number): boolean {
    return Atomics.compareExchange(this.words, leader, ticket, ticket | COMMITTED) === ticket
  }

  /** Stops another thread's change, unless it has happened. Returns whether it has. */
  vetoUnlessCommitted(leader: number): boolean {
    let word = Atomics.load(this.words, leader)
    if ((word & OUTCOME_MASK) === OPEN)
      word = Atomics.compareExchange(this.words, leader, word, word | VETOED)
    return (word & OUTCOME_MASK) === COMMITTED
  }
}
