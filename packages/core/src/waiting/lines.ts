// Who stands behind whom. Nothing here asks the store, sets a timer or runs the user's code.
import type { Ask } from '../engine/op.js'
import type { CompiledRule } from '../rules/compiled-rule.js'
import { precedes } from './heap.js'
import { Group, Line, type Member } from './line.js'

/** A call that costs nothing takes nothing from the others, so it has lines apart, for waiting out a ban. */
function ruleNumber(rule: CompiledRule, isFree: boolean): number {
  return 2 * rule.index + (isFree ? 1 : 0)
}

/** All the lines of one limiter. A line exists for as long as some call needs it. */
export class Lines {
  /** By `ruleNumber`, and then by key. */
  private readonly lines = new Map<number, Map<string, Line>>()
  private opened = 0
  private readonly groups = new Map<string, Group>()
  /** The lines whose first parked call may be able to move. */
  private readonly changed: Line[] = []
  private lastJoined: { readonly checks: readonly Ask[]; readonly group: Group } | undefined = undefined

  get empty(): boolean {
    return this.groups.size === 0
  }

  find(rule: CompiledRule, key: string, isFree: boolean): Line | undefined {
    return this.lines.get(ruleNumber(rule, isFree))?.get(key)
  }

  join(waiter: Member): Group {
    const { checks } = waiter
    let last = this.lastJoined
    // Calls come in runs that are alike. They skip the search for their group, and share one copy of their checks.
    if (last === undefined || !sameLines(last.checks, checks)) last = { checks, group: this.groupOf(waiter) }
    else if (sameAmounts(last.checks, checks)) waiter.checks = last.checks
    this.lastJoined = last
    waiter.group = last.group
    last.group.members++
    return last.group
  }

  leave(group: Group): void {
    if (--group.members > 0) return
    this.groups.delete(group.id)
    if (this.lastJoined?.group === group) this.lastJoined = undefined
    for (const line of group.lines) if (line && --line.groups === 0) line.peers.delete(line.key)
  }

  /** The line that keeps a call from asking the store now, if one does. Its own comes first, then the longest wait. */
  blocking(waiter: Member): Line | undefined {
    const { lines } = waiter.group!
    let found: Line | undefined
    for (let i = 0; i < lines.length; i++) {
      const line = lines[i]
      if (line === undefined || !blocks(line, waiter, waiter.checks[i]!.cost)) continue
      if (line === waiter.parkedIn) return line
      if (found === undefined || reservedUntil(line, waiter) > reservedUntil(found, waiter)) found = line
    }
    return found
  }

  park(waiter: Member, line: Line): void {
    const { lines } = waiter.group!
    if (line.parked.first === undefined) line.common = lines
    else if (line.common !== lines && !line.common.every((each) => lines.includes(each))) {
      line.common = line.common.filter((each) => lines.includes(each))
    }
    line.parked.add(waiter)
    waiter.state = 'parked'
    waiter.parkedIn = line
    if (!waiter.counted) {
      line.uncounted ??= new Set()
      line.uncounted.add(waiter)
    }
    if (line.dormant) this.touch(line)
  }

  unpark(waiter: Member): void {
    const { parkedIn: line, leads } = waiter
    if (line === undefined) return
    line.parked.remove(waiter)
    line.uncounted?.delete(waiter)
    waiter.parkedIn = undefined
    waiter.leads = undefined
    this.touch(line)
    if (leads !== undefined) this.touch(leads)
  }

  /**
   * Notes that the first call of `from` has moved to the line `to`. If the others need that line too, they
   * stay where they are until it moves again. Otherwise a whole queue would change lines whenever
   * another rule became the tightest.
   */
  follow(waiter: Member, from: Line, to: Line): void {
    if (from.uncounted?.size || !from.common.includes(to)) return
    waiter.leads = from
    from.dormant = true
  }

  release(waiter: Member, line: Line): void {
    if (line.reservation?.waiter !== waiter) return
    line.reservation = undefined
    this.touch(line)
  }

  releaseAll(waiter: Member): void {
    if (waiter.refusals !== undefined) for (const { line } of waiter.refusals) this.release(waiter, line)
  }

  touch(line: Line): void {
    line.dormant = false
    if (line.listed || line.parked.first === undefined) return
    line.listed = true
    this.changed.push(line)
  }

  /** Of the lines that have changed, takes the one whose first call is the earliest, and returns that call. */
  takeChanged(): Member | undefined {
    const { changed } = this
    while (changed.length > 0) {
      let best = 0
      for (let i = 1; i < changed.length; i++) {
        const rival = changed[i]!.parked.first
        const leader = changed[best]!.parked.first
        if (leader === undefined) break
        if (rival === undefined || precedes(rival, leader)) best = i
      }
      const line = changed[best]!
      changed[best] = changed[changed.length - 1]!
      changed.pop()
      line.listed = false
      if (line.parked.first !== undefined && !line.dormant) return line.parked.first
    }
    return undefined
  }

  private groupOf(waiter: Member): Group {
    const lines = waiter.checks.map((check) => (waiter.queuesFor(check) ? this.open(check) : undefined))
    const id = lines.map((line) => line?.number).join()
    let group = this.groups.get(id)
    if (group === undefined) {
      group = new Group(id, lines)
      this.groups.set(id, group)
      for (const line of lines) if (line) line.groups++
    }
    return group
  }

  private open({ rule, key, cost }: Ask): Line {
    const number = ruleNumber(rule, cost === 0)
    if (!this.lines.has(number)) this.lines.set(number, new Map())
    const peers = this.lines.get(number)!
    if (!peers.has(key)) peers.set(key, new Line(++this.opened, peers, key))
    return peers.get(key)!
  }
}

function sameAmounts(some: readonly Ask[], others: readonly Ask[]): boolean {
  return some.every(({ cost, limit, capacity }, index) => {
    const other = others[index]!
    return cost === other.cost && limit === other.limit && capacity === other.capacity
  })
}

function sameLines(some: readonly Ask[], others: readonly Ask[]): boolean {
  if (some.length !== others.length) return false
  for (let i = 0; i < some.length; i++) {
    const one = some[i]!
    const other = others[i]!
    if (one.rule !== other.rule || one.key !== other.key || (one.cost === 0) !== (other.cost === 0))
      return false
  }
  return true
}

export function isReservedAgainst({ reservation }: Line, waiter: Member): boolean {
  return reservation !== undefined && precedes(reservation.waiter, waiter)
}

function reservedUntil(line: Line, waiter: Member): number {
  return isReservedAgainst(line, waiter) ? line.reservation!.readyAt : 0
}

/** Whether an earlier call waits for the line's capacity, and not just for an answer about it. */
export function isAwaited(line: Line, waiter: Member): boolean {
  return isReservedAgainst(line, waiter) || firstAhead(line, waiter)?.counted === true
}

function firstAhead({ parked: { first }, dormant }: Line, waiter: Member): Member | undefined {
  return first !== undefined && !dormant && precedes(first, waiter) ? first : undefined
}

function blocks(line: Line, waiter: Member, cost: number): boolean {
  if (isAwaited(line, waiter)) return true
  if (waiter.asksAtOnce) return false
  // A call that goes first keeps its turn, even while it has yet to be put to a remote store.
  if (firstAhead(line, waiter) !== undefined) return true
  // A remote store may answer overlapping questions in any order, so they overlap only if all will fit.
  if (line.asks === 0 || line.askedAmount + cost <= line.room) return false
  return waiter.state !== 'sleeping' || precedes(line.lastAsker!, waiter)
}
