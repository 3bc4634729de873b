import {
  type Answer,
  type Ask,
  type CompiledRule,
  type DecideOp,
  MAX_LIMIT,
  type RuleSpec,
  UNIT,
} from '@weirkit/core/internal'
import { type Call, type Failure, type Layer, type RemoteResult, whenDownOf } from '../layer.js'
import { ownRule } from '../own-rule.js'
import type { Transport } from '../transport.js'
import { isLong } from './shares.js'

const ASK_EVERY_MS = 5000
/** Each process counts itself once in a window of this length. It and the key are stored data. */
const WINDOW_MS = 20_000
const KEY = 'processes'
/** A count is low early in its window, so the size is the highest of enough readings to span one. */
const READINGS = 5
const ROOM = MAX_LIMIT * UNIT
const MOST_ASKS = 16
/** A short rule is divided among no more, so that a blip doesn't refuse every client that sticks to one process. */
const MOST_SHARES_OF_SHORT_RULE = 10

/** What is known of the processes that use a limiter of one name. */
class Fleet {
  readings: number[] = []
  /** The number of the last window in which this process has counted itself. */
  countedIn = -1
  rule: CompiledRule | undefined = undefined

  constructor(readonly name: string) {}

  get size(): number {
    return Math.max(1, ...this.readings)
  }
}

/** Says how many processes divide a limit in an outage. Unless `replicas` gives that, it learns it from the store. */
export class Fleets {
  private readonly byName = new Map<string, Fleet>()
  private readonly byRuleIndex: Fleet[] = []
  /** Those that have had a call since the store was last asked about them. */
  private readonly busy = new Set<Fleet>()
  /** By `performance.now`. */
  private asksAt = 0

  constructor(
    private readonly inner: Layer,
    private readonly transport: Transport,
    private readonly replicas: number | undefined,
  ) {}

  open({ id }: RuleSpec, index: number): void {
    const name = id.slice(0, id.indexOf(':'))
    if (!this.byName.has(name)) this.byName.set(name, new Fleet(name))
    this.byRuleIndex[index] = this.byName.get(name)!
  }

  sharesOf({ index, spec }: CompiledRule): number {
    const most = isLong(spec) ? Infinity : MOST_SHARES_OF_SHORT_RULE
    return this.replicas ?? Math.min(this.byRuleIndex[index]!.size, most)
  }

  /** Whether this process is known to be the only one. */
  isAlone({ index }: CompiledRule): boolean {
    const { readings, size } = this.byRuleIndex[index]!
    return this.replicas === undefined ? readings.length > 0 && size === 1 : this.replicas === 1
  }

  /** Follows each decision that the store has made. There is no timer, so an idle process asks nothing. */
  noteAnswered({ asks, mode }: DecideOp, answers: readonly Answer[], call: Call): void {
    if (this.replicas !== undefined || mode === 'peek') return
    for (let i = 0; i < asks.length; i++)
      if (whenDownOf(asks[i]!, call) === 'local') this.busy.add(this.byRuleIndex[asks[i]!.rule.index]!)
    if (call.sentAt >= this.asksAt && this.busy.size > 0) this.ask(answers[0]!.decidedAt, call)
  }

  /** An outage keeps processes from counting themselves, so the low readings after it must not shrink the fleet. */
  noteOutage({ index }: CompiledRule): void {
    const fleet = this.byRuleIndex[index]!
    if (fleet.readings.length > 1) fleet.readings = [fleet.size]
  }

  /** One operation serves all the limiters of the store. */
  private ask(storeTime: number, call: Call): void {
    this.asksAt = performance.now() + ASK_EVERY_MS
    const fleets = [...this.busy].slice(0, Math.min(this.transport.maxAsks ?? MOST_ASKS, MOST_ASKS))
    const asks = fleets.map((fleet): Ask => {
      this.busy.delete(fleet)
      fleet.rule ??= ownRule(this.transport, `!fleet:${fleet.name}`, 'fixed-window', WINDOW_MS)
      const cost = fleet.countedIn === windowOf(storeTime) ? 0 : UNIT
      // If the reply is lost, counting again would make a lone process take itself for two.
      fleet.countedIn = windowOf(storeTime)
      return { rule: fleet.rule, key: KEY, limit: ROOM, capacity: ROOM, cost }
    })
    const read = (result: RemoteResult) => {
      for (const [index, { available, decidedAt }] of ((result ?? []) as Answer[]).entries()) {
        const fleet = fleets[index]!
        if (asks[index]!.cost > 0) fleet.countedIn = windowOf(decidedAt)
        fleet.readings = [...fleet.readings, Math.ceil((ROOM - available) / UNIT)].slice(-READINGS)
      }
    }
    const mode = asks.some(({ cost }) => cost > 0) ? 'consume' : 'peek'
    this.inner
      .run({ kind: 'decide', mode, asks }, { ...call, background: true, whole: undefined })
      .then(read, (failure: Failure) => void failure.late?.then(read))
  }
}

function windowOf(time: number): number {
  return Math.floor(time / WINDOW_MS)
}
