/** A first-in, first-out list whose every step takes constant time. */
export class Fifo<T> {
  private items: (T | undefined)[] = []
  private head = 0

  get size(): number {
    return this.items.length - this.head
  }

  get first(): T | undefined {
    return this.items[this.head]
  }

  add(item: T): void {
    this.items.push(item)
  }

  take(): T {
    const item = this.items[this.head]!
    this.items[this.head++] = undefined
    if (this.size === 0 || (this.head >= 1024 && this.head >= this.size)) {
      this.items = this.items.slice(this.head)
      this.head = 0
    }
    return item
  }
}

/** Items in named lanes, which take turns. So a long lane holds up each of the others by one item at most. */
export class Turns<T> {
  size = 0
  private readonly lanes = new Map<string, Fifo<T>>()
  private readonly order = new Fifo<string>()

  get first(): T | undefined {
    return this.size === 0 ? undefined : this.lanes.get(this.order.first!)!.first
  }

  sizeOf(name: string): number {
    return this.lanes.get(name)?.size ?? 0
  }

  add(name: string, item: T): void {
    if (!this.lanes.has(name)) {
      this.lanes.set(name, new Fifo())
      this.order.add(name)
    }
    this.lanes.get(name)!.add(item)
    this.size++
  }

  take(): T {
    const name = this.order.take()
    const lane = this.lanes.get(name)!
    if (lane.size > 1) this.order.add(name)
    else this.lanes.delete(name)
    this.size--
    return lane.take()
  }
}
