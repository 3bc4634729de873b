import { type Run, RunReader } from './run-reader.js'

/** Reads several runs as one, by a heap of their readers. */
export class Merge {
  private readonly heap: RunReader[]

  constructor(runs: readonly Run[]) {
    this.heap = runs.map((run, rank) => new RunReader(run, rank)).sort((a, b) => (precedes(a, b) ? -1 : 1))
  }

  /** A reader whose current record is the next in order. It is valid until the next call. */
  next(): RunReader | undefined {
    const { heap } = this
    if (heap.length === 0) return undefined
    if (!heap[0]!.advance()) {
      const last = heap.pop()!
      if (heap.length === 0) return undefined
      heap[0] = last
    }
    this.siftDown()
    const first = heap[0]!
    if (!first.started) first.advance()
    return first
  }

  private siftDown(): void {
    const { heap } = this
    const reader = heap[0]!
    let at = 0
    for (let child = 1; child < heap.length; child = at * 2 + 1) {
      if (child + 1 < heap.length && precedes(heap[child + 1]!, heap[child]!)) child++
      if (precedes(reader, heap[child]!)) break
      heap[at] = heap[child]!
      at = child
    }
    heap[at] = reader
  }
}

function precedes(a: RunReader, b: RunReader): boolean {
  return a.key < b.key || (a.key === b.key && a.rank < b.rank)
}
