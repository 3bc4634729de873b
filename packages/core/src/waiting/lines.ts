// Who stands behind whom. Nothing here asks the store or sets a timer.
import type { Ask, Check } from '../engine/op.js'
import type { CompiledRule } from '../rules/compiled-rule.js'
import type { Agenda } from './agenda.js'
import { precedes } from './heap.js'
import { CallQueue, Line, Place, type Wait, type Waiter } from './waiter.js'

/** A call that costs nothing takes nothing from the others, so it has lines apart, for waiting out a ban. */
function ruleNumber(rule: CompiledRule, isFree: boolean): number {
  return 2 * rule.index + (isFree ? 1 : 0)
}

/** All the lines and queues of one limiter. Each exists for as long as some call needs it. */
export class Lines<S> {
  /** By `ruleNumber`, and then by key. */
  private readonly lines = new Map<number, Map<string, Line<S>>>()
  private opened = 0
  private readonly queues = new Map<string, CallQueue<S>>()
  private lastJoined: { readonly asks: readonly Ask[]; readonly queue: CallQueue<S> } | undefined = undefined

  constructor(private readonly agenda: Agenda<S>) {}

  get empty(): boolean {
    return this.queues.size === 0
  }

  find(rule: CompiledRule, key: string, isFree: boolean): Line<S> | undefined {
    return this.lines.get(ruleNumber(rule, isFree))?.get(key)
  }

  join(waiter: Waiter<S>): CallQueue<S> {
    if (waiter.queue !== undefined) return waiter.queue
    // Calls come in runs that are alike. They skip the search for their queue, and share one copy of their asks.
    if (this.lastJoined !== undefined && areAlike(this.lastJoined.asks, waiter.asks))
      waiter.asks = this.lastJoined.asks
    else this.lastJoined = { asks: waiter.asks, queue: this.queueOf(waiter) }
    waiter.queue = this.lastJoined.queue
    waiter.queue.users++
    return waiter.queue
  }

  leave(queue: CallQueue<S>): void {
    if (--queue.users > 0) return
    this.queues.delete(queue.id)
    if (this.lastJoined?.queue === queue) this.lastJoined = undefined
    for (const line of queue.lines) if (line && --line.users === 0) line.peers.delete(line.key)
  }

  /** Puts a queue's first call in these lines, and in no others. */
  stand(queue: CallQueue<S>, lines: readonly Line<S>[]): void {
    for (const place of queue.places) this.vacate(place, !lines.includes(place.line))
    queue.places = lines.map((line) => new Place(queue.calls.first!, line))
    for (const place of queue.places) place.line.places.add(place)
  }

  /** Gives a queue's new first call the line of the last, so that no later call gets in before it has asked. */
  passOn(queue: CallQueue<S>): void {
    const { places } = queue
    const { first } = queue.calls
    this.agenda.remove(queue)
    while (places.length > (first === undefined ? 0 : 1)) this.vacate(places.pop()!, true)
    const place = places[0]
    if (place !== undefined) {
      // A place that has the line to itself is in order whoever has it.
      const isAlone = place.line.users === 1
      if (!isAlone) this.vacate(place, true)
      place.waiter = first!
      place.priority = first!.priority
      place.order = first!.order
      if (!isAlone) place.line.places.add(place)
    }
    this.agenda.wake(queue)
  }

  wakeFirst({ places: { first } }: Line<S>): void {
    if (first !== undefined) this.agenda.wake(first.waiter.queue!)
  }

  private vacate(place: Place<S>, wakesNext: boolean): void {
    const { line } = place
    const wasFirst = line.places.first === place
    line.places.remove(place)
    if (wasFirst && wakesNext) this.wakeFirst(line)
  }

  private queueOf(waiter: Waiter<S>): CallQueue<S> {
    const lines = waiter.asks.map((ask) => (waiter.queuesFor(ask) ? this.open(ask) : undefined))
    const id = lines.map((line) => line?.number).join()
    if (!this.queues.has(id)) {
      this.queues.set(id, new CallQueue(id, lines))
      for (const line of lines) if (line) line.users++
    }
    return this.queues.get(id)!
  }

  private open(ask: Ask): Line<S> {
    const number = ruleNumber(ask.rule, ask.cost === 0)
    if (!this.lines.has(number)) this.lines.set(number, new Map())
    const peers = this.lines.get(number)!
    if (!peers.has(ask.key)) peers.set(ask.key, new Line(++this.opened, peers, ask.key))
    return peers.get(ask.key)!
  }
}

export function areAlike(some: readonly Ask[], others: readonly Ask[]): boolean {
  if (some.length !== others.length) return false
  for (let i = 0; i < some.length; i++) {
    const one = some[i]!
    const other = others[i]!
    if (one.rule !== other.rule || one.key !== other.key || one.cost !== other.cost) return false
    if (one.limit !== other.limit || one.capacity !== other.capacity) return false
  }
  return true
}

/** The first of a call's lines in which an earlier call stands. With `waitsForRoom`, that must be a counted one. */
export function blockedIn<S>(waiter: Waiter<S>, waitsForRoom: boolean): Line<S> | undefined {
  for (const line of waiter.queue!.lines) {
    const first = line?.places.first?.waiter
    if (first !== undefined && precedes(first, waiter) && (first.counted || !waitsForRoom)) return line
  }
  return undefined
}

/**
 * The lines in which a refused call is to stand. First is the one that keeps it longest, or of two such the
 * smaller, so a user who waits on their own limit holds up nobody else. It also stays in any line for which it
 * has already waited that long, or cheap calls could empty each of its lines while it waits for another.
 */
export function linesToStandIn<S>(waiter: Waiter<S>, refused: Map<Line<S>, Check>, now: number): Line<S>[] {
  const waits = waiter.waits ?? new Map<Line<S>, Wait>()
  waiter.waits = waits
  for (const [line, wait] of waits) {
    const check = refused.get(line)
    // If the time of a refusal has moved, other calls have taken what this one waited for, and it waits anew.
    const goesOn = check !== undefined && (check.rule.holdsSlots || check.resetAt <= wait.resetAt)
    if (goesOn || wait.since === undefined) continue
    wait.pastMs += Math.min(wait.readyAt, now) - wait.since
    wait.since = undefined
  }
  for (const [line, { retryAfterMs, resetAt }] of refused) {
    const { since = now, pastMs = 0 } = waits.get(line) ?? {}
    waits.set(line, { since, readyAt: now + retryAfterMs, resetAt, pastMs })
  }
  const lengthMs = (line: Line<S>) => waits.get(line)!.readyAt - waits.get(line)!.since!
  const longest = [...refused.keys()].sort(
    (a, b) => lengthMs(b) - lengthMs(a) || refused.get(a)!.capacity - refused.get(b)!.capacity,
  )[0]!
  const isKept = (line: Line<S>) => line !== longest && waits.get(line)!.pastMs >= lengthMs(longest)
  return [longest, ...[...waits.keys()].filter(isKept)]
}
