import type { Ask, Check } from '../engine/op.js'
import { Queue } from './queue.js'

const NO_CHECKS: readonly Ask[] = []

/** A call, as far as lines are concerned. */
export abstract class Member {
  /**
   * - `starting`: the user's functions are being asked
   * - `parked`: in a line, behind another call
   * - `sleeping`: the store refused it, and it reserves the lines that it waits for
   * - `asking`: the store is answering
   * - `delayed`: admitted, and held for a leaky bucket's delay
   */
  state: 'starting' | 'parked' | 'sleeping' | 'asking' | 'delayed' | 'ended' = 'starting'
  /** Counts up with each call of a limiter. */
  order = 0
  /** Its question to the store. Each attempt sends a copy. */
  checks: readonly Ask[] = NO_CHECKS
  group: Group | undefined = undefined
  /** Whether it waits for capacity, and so counts towards `maxWaiting`. Waiting for an answer is not that. */
  counted = false
  parkedIn: Line | undefined = undefined
  /** Its place in that line's `Queue`. */
  heapIndex = 0
  ahead: Member | undefined = undefined
  behind: Member | undefined = undefined
  /** A line that it came from, whose other calls all need the line that it is now parked in. */
  leads: Line | undefined = undefined
  /** The last refusal by each line that has ever refused it, with the longest wait first. */
  refusals: Refusal[] | undefined = undefined

  constructor(readonly priority: number) {}

  /** Whether it asks the store without waiting for the answers to earlier calls. */
  abstract get asksAtOnce(): boolean
  /** Whether it takes its turn with the other calls under this rule and key. */
  abstract queuesFor(check: Ask): boolean
}

/** What the store said to one call about one line. */
export interface Refusal {
  readonly waiter: Member
  readonly line: Line
  readonly check: Check
  readonly heardAt: number
  readyAt: number
  /** Whether the call can't fit before `readyAt`. The wait for a slot, for one, is a guess. */
  certain: boolean
  /** When the call began this wait for the line. `undefined` once the line has had room for it. */
  since: number | undefined
  /** The longest of the call's waits for the line. */
  readonly longestMs: number
}

/** The calls that want one key under one rule. */
export class Line {
  /** The refusal of the call that reserves the line. No later call may take from it. */
  reservation: Refusal | undefined = undefined
  lastRefusal: Refusal | undefined = undefined
  readonly parked: Queue<Member> = new Queue()
  /** Those of `parked` that so far only wait for the store to answer earlier calls. */
  uncounted: Set<Member> | undefined = undefined
  /** The lines that every parked call needs. */
  common: readonly (Line | undefined)[] = []
  /** Whether its parked calls all wait for another line, where the first of them has gone to stand. */
  dormant = false
  /** The questions that a remote store has yet to answer, and their total cost. */
  asks = 0
  askedAmount = 0
  /** Settles once the latest of those answers has been dealt with. */
  lastAsk: Promise<void> | undefined = undefined
  /** The call that asked that question. */
  lastAsker: Member | undefined = undefined
  /** The amount that is known to be free, those questions aside. */
  room = 0
  /** How often this limiter has given something back to it. */
  refunds = 0
  groups = 0
  /** Whether two groups have ever needed it at once. If not, it is one user's own limit. */
  shared = false
  /** Whether it is in `Lines.changed`. */
  listed = false

  /** @param peers the other lines of its rule, by key */
  constructor(
    readonly number: number,
    readonly peers: Map<string, Line>,
    readonly key: string,
  ) {}
}

/** The calls that need the very same lines. They are served strictly in turn. */
export class Group {
  members = 0
  /** For each line, the total cost of the members that wait. */
  readonly backlog: number[]
  lowestPriority: number = Infinity
  /** The members that are held for a leaky bucket's delay, in the order asked, and when each is due. */
  delayed: Map<Member, number> | undefined = undefined

  /** @param lines one for each check of a member, if it queues for that */
  constructor(
    readonly id: string,
    readonly lines: readonly (Line | undefined)[],
  ) {
    this.backlog = lines.map(() => 0)
  }
}
