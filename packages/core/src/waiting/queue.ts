import { Heap, precedes, type Ranked } from './heap.js'

/** What can be in one `Queue` at a time. */
export class Queued implements Ranked {
  heapIndex = 0
  ahead: this | undefined = undefined
  behind: this | undefined = undefined

  constructor(
    public priority: number,
    public order: number,
  ) {}
}

const IN_LIST = -1

/**
 * Calls in the order in which they are served. Most arrive in that order and join a linked list, where a call
 * costs the same however many wait. Those that belong further ahead go in a heap.
 */
export class Queue<T extends Queued> {
  first: T | undefined = undefined
  private head: T | undefined = undefined
  private tail: T | undefined = undefined
  private heap: Heap<T> | undefined = undefined

  add(waiter: T): void {
    const { tail, first } = this
    if (first === undefined || precedes(waiter, first)) this.first = waiter
    if (tail !== undefined && precedes(waiter, tail)) {
      this.heap ??= new Heap()
      this.heap.add(waiter)
      return
    }
    waiter.heapIndex = IN_LIST
    waiter.ahead = tail
    if (tail === undefined) this.head = waiter
    else tail.behind = waiter
    this.tail = waiter
  }

  remove(waiter: T): void {
    if (waiter.heapIndex === IN_LIST) this.unlink(waiter)
    else this.heap!.remove(waiter)
    const { head } = this
    const top = this.heap?.first
    this.first = top !== undefined && (head === undefined || precedes(top, head)) ? top : head
  }

  private unlink(waiter: T): void {
    const { ahead, behind } = waiter
    if (ahead === undefined) this.head = behind
    else ahead.behind = behind
    if (behind === undefined) this.tail = ahead
    else behind.ahead = ahead
    waiter.ahead = undefined
    waiter.behind = undefined
  }
}
