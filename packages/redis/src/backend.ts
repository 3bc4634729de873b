import {
  type Adjustment,
  type Backend,
  type Call,
  type Check,
  type Counter,
  type CounterSpec,
  ignore,
} from '@weirkit/core/internal'
import type { Connection } from './client.js'
import { runErrand } from './errand.js'
import { Holders } from './holders.js'
import { Inquiry } from './inquiry.js'
import { Lane } from './lane.js'
import { type Layout, SHARDS, shardOf } from './layout.js'
import { ADJUST, BAN, CONSUME, PEEK, PROBE, type Question, RESET } from './protocol.js'
import { Refusals } from './refusals.js'
import { type Place, StoredRule } from './rule.js'
import { splitCall } from './split-call.js'

/** Turns what a limiter asks into operations of the script, and sends each down its lane. */
export class RedisBackend implements Backend {
  private readonly rules = new WeakMap<CounterSpec, StoredRule>()
  /** One for each shard on a Cluster. Otherwise one for all. */
  private readonly lanes: readonly Lane[]
  private readonly refusals = new Refusals()
  private readonly holders = new Holders({
    send: (place, question, frees) => this.send(ADJUST, place, question, frees),
    stalled: (place) => this.laneOf(place).stalled,
  })

  constructor(
    connection: Connection,
    private readonly layout: Layout,
    private readonly timeoutMs: number,
  ) {
    this.lanes = Array.from(
      { length: connection.isCluster ? SHARDS : 1 },
      (_, shard) => new Lane(connection, layout.receiptStem(shard), timeoutMs),
    )
  }

  open(spec: CounterSpec): void {
    this.rules.set(spec, new StoredRule(spec, this.layout.stemsOf(spec.id)))
  }

  decide(call: Call): void {
    const { checks, peek } = call
    const places = checks.map((check) => this.placeOf(check.counter, check.key))
    const { shard } = places[0]!
    if (!peek && this.refusals.repeat(checks, places)) call.answered()
    else if (this.lanes.length > 1 && places.some((place) => place.shard !== shard)) this.split(call, places)
    else this.ask(call, places, peek ? PEEK : CONSUME)
  }

  async adjust(adjustments: readonly Adjustment[]): Promise<void> {
    await Promise.all(
      adjustments.map(({ check, delta }) => {
        const { counter, key, limit, chargedAt, epoch } = check
        if (counter.holdsSlots) return this.holders.change(epoch, check.charged)
        return this.send(ADJUST, this.placeOf(counter, key), { limit, delta, chargedAt, epoch })
      }),
    )
  }

  reset(counter: Counter, key: string): Promise<void> {
    return this.send(RESET, this.placeOf(counter, key), {})
  }

  ban(counter: Counter, key: string, durationMs: number): Promise<void> {
    return this.send(BAN, this.placeOf(counter, key), { durationMs })
  }

  /** Writes a receipt, which a server that is read-only or out of memory can't. */
  async probe(suspects: readonly Check[]): Promise<void> {
    const lanes = new Set(suspects.map((check) => this.laneOf(this.placeOf(check.counter, check.key))))
    const errand = { verb: PROBE, place: undefined, question: {} }
    await Promise.all(Array.from(lanes, (lane) => runErrand(lane, errand, this.timeoutMs)))
  }

  close(): void {
    this.holders.stop()
  }

  private placeOf(counter: Counter, key: string): Place {
    const rule = this.rules.get(counter.spec)!
    const tail = this.layout.tailOf(key)
    const shard = shardOf(tail)
    return { rule, key: rule.stems[shard] + tail, shard }
  }

  private laneOf(place: Place): Lane {
    return this.lanes[place.shard % this.lanes.length]!
  }

  private ask(call: Call, places: readonly Place[], verb: number): void {
    this.laneOf(places[0]!).push(new Inquiry(call, places, verb, this.holders, this.refusals))
  }

  private split(call: Call, places: readonly Place[]): void {
    const sentAt = performance.now()
    splitCall(call, places, {
      ask: (part, where, verb) => this.ask(part, where, verb),
      undo: (refunds) => this.adjust(refunds).catch(ignore),
      joined: (checks) => {
        if (!call.peek) this.refusals.remember(checks, places, sentAt)
      },
    })
  }

  /** @param changes whether refusals of the key, remembered or on their way, no longer hold */
  private send(verb: number, place: Place, question: Question, changes = true): Promise<void> {
    const onSend = changes ? () => this.refusals.change(place) : ignore
    onSend()
    return runErrand(this.laneOf(place), { verb, place, question, onSend }, this.timeoutMs)
  }
}
