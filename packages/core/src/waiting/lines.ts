// Who stands behind whom. Nothing here asks the store, sets a timer or runs the user's code.
import type { Check } from '../engine/check.js'
import type { CompiledRule } from '../rules/compiled-rule.js'
import { precedes } from './heap.js'
import { Group, Line, type Member } from './line.js'

/** A call that costs nothing takes nothing from the others, so it has a line apart, for waiting out a ban. */
function lineId(rule: CompiledRule, key: string, free: boolean): string {
  return `${rule.index}${free ? '=' : ':'}${key}`
}

/** All the lines of one limiter. A line exists for as long as some call needs it. */
export class Lines {
  private readonly lines = new Map<string, Line>()
  private readonly groups = new Map<string, Group>()
  /** The lines whose first parked call may be able to move. */
  private readonly changed = new Set<Line>()
  private lastJoined: { readonly checks: readonly Check[]; readonly group: Group } | undefined = undefined

  get empty(): boolean {
    return this.groups.size === 0
  }

  find(rule: CompiledRule, key: string): Line[] {
    return [false, true].flatMap((free) => this.lines.get(lineId(rule, key, free)) ?? [])
  }

  join(waiter: Member): Group {
    const { checks } = waiter
    // Calls come in runs for the same keys, and this spares them the making of ids.
    if (this.lastJoined === undefined || !sameLines(this.lastJoined.checks, checks)) {
      this.lastJoined = { checks, group: this.groupOf(waiter) }
    }
    waiter.group = this.lastJoined.group
    waiter.group.members++
    return waiter.group
  }

  leave(group: Group): void {
    if (--group.members > 0) return
    this.groups.delete(group.id)
    if (this.lastJoined?.group === group) this.lastJoined = undefined
    for (const line of group.lines) if (line && --line.groups === 0) this.lines.delete(line.id)
  }

  /** The line that keeps a call from asking the store now, if one does. Its own line comes first. */
  blocking(waiter: Member): Line | undefined {
    const { lines } = waiter.group!
    let found: Line | undefined
    for (let i = 0; i < lines.length; i++) {
      const line = lines[i]
      if (line === undefined || !blocks(line, waiter, waiter.checks[i]!.cost)) continue
      if (line === waiter.parkedIn) return line
      if (found === undefined || isReservedAgainst(line, waiter)) found = line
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
    this.changed.delete(from)
  }

  /** Gives up what a call reserves, but for `kept`. */
  release(waiter: Member, kept: readonly Line[] = []): void {
    const { claims } = waiter
    if (claims === undefined) return
    for (const line of claims.lines) {
      if (kept.includes(line) || line.reservation?.waiter !== waiter) continue
      line.reservation = undefined
      this.touch(line)
    }
    claims.lines = claims.lines.filter((line) => kept.includes(line))
  }

  touch(line: Line): void {
    line.dormant = false
    if (line.parked.first !== undefined) this.changed.add(line)
  }

  /** Of the lines that have changed, takes the one whose first call is the earliest. */
  takeChanged(): Line | undefined {
    if (this.changed.size === 0) return undefined
    let best: Line | undefined
    for (const line of this.changed) {
      const { first } = line.parked
      if (first === undefined) this.changed.delete(line)
      else if (best === undefined || precedes(first, best.parked.first!)) best = line
    }
    if (best !== undefined) this.changed.delete(best)
    return best
  }

  private groupOf(waiter: Member): Group {
    const ids = waiter.checks.map((check) =>
      waiter.queuesFor(check) ? lineId(check.rule, check.key, check.cost === 0) : undefined,
    )
    const id = JSON.stringify(ids)
    let group = this.groups.get(id)
    if (group === undefined) {
      group = new Group(
        id,
        ids.map((each) => (each === undefined ? undefined : this.open(each))),
      )
      this.groups.set(id, group)
    }
    return group
  }

  private open(id: string): Line {
    const line = this.lines.get(id) ?? new Line(id)
    if (line.groups++ === 0) this.lines.set(id, line)
    return line
  }
}

function sameLines(some: readonly Check[], others: readonly Check[]): boolean {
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

/** Whether an earlier call waits for the line's capacity, and not just for an answer about it. */
export function isAwaited(line: Line, waiter: Member): boolean {
  return isReservedAgainst(line, waiter) || firstAhead(line, waiter)?.counted === true
}

function firstAhead({ parked: { first }, dormant }: Line, waiter: Member): Member | undefined {
  return first !== undefined && !dormant && precedes(first, waiter) ? first : undefined
}

function blocks(line: Line, waiter: Member, cost: number): boolean {
  if (isAwaited(line, waiter)) return true
  // A remote store may answer overlapping questions in any order, so they overlap only if all will fit.
  const mustWait =
    firstAhead(line, waiter) !== undefined || (line.asks > 0 && line.askedAmount + cost > line.room)
  return mustWait && waiter.state !== 'sleeping' && !waiter.asksAtOnce
}
