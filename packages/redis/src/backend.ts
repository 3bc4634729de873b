import {
  type Adjustment,
  type Backend,
  type Call,
  type Check,
  type CompiledRule,
  ignore,
  type RuleSpec,
} from '@weirkit/core/internal/stores'
import { Channel } from './channel.js'
import type { Connection } from './client.js'
import { runErrand } from './errand.js'
import { Holders } from './holders.js'
import { Inquiry } from './inquiry.js'
import { Lane } from './lane.js'
import { type Layout, SHARDS, shardOf } from './layout.js'
import { ADJUST, BAN, CONSUME, type Particulars, PEEK, RESET } from './protocol.js'
import { Refusals } from './refusals.js'
import { type Place, StoredRule } from './rule.js'
import { splitCall } from './split-call.js'

/** Turns what a limiter asks into operations of the script, and sends each down its lane. */
export class RedisBackend implements Backend {
  private readonly rules = new WeakMap<RuleSpec, StoredRule>()
  /** One for each shard on a Cluster. Otherwise one for all. */
  private readonly lanes: readonly Lane[]
  private readonly refusals = new Refusals()
  private readonly holders = new Holders({
    send: (place, particulars, frees) => this.send(ADJUST, place, 0, particulars, frees),
    stalled: (place) => this.laneOf(place).stalled,
  })

  constructor(
    connection: Connection,
    private readonly layout: Layout,
    private readonly timeoutMs: number,
  ) {
    this.lanes = Array.from(
      { length: connection.isCluster ? SHARDS : 1 },
      (_, shard) => new Lane(new Channel(connection, layout.receiptStem(shard), timeoutMs)),
    )
  }

  open(spec: RuleSpec): void {
    this.rules.set(spec, new StoredRule(spec, this.layout.stemsOf(spec.id)))
  }

  decide(call: Call): void {
    const { checks, peek } = call
    const places = checks.map((check) => this.placeOf(check.rule, check.key))
    const { shard } = places[0]!
    if (!peek && this.refusals.repeat(checks, places)) call.answered()
    else if (this.lanes.length > 1 && places.some((place) => place.shard !== shard)) this.split(call, places)
    else this.ask(call, places, peek ? PEEK : CONSUME)
  }

  async adjust(adjustments: readonly Adjustment[]): Promise<void> {
    await Promise.all(
      adjustments.map(({ check, delta }) => {
        const { rule, key, limit, chargedAt, generation: epoch } = check
        if (rule.holdsSlots) return this.holders.change(epoch, check.charged)
        return this.send(ADJUST, this.placeOf(rule, key), limit, { delta, chargedAt, epoch })
      }),
    )
  }

  reset(rule: CompiledRule, key: string): Promise<void> {
    return this.send(RESET, this.placeOf(rule, key), 0, {})
  }

  ban(rule: CompiledRule, key: string, durationMs: number): Promise<void> {
    return this.send(BAN, this.placeOf(rule, key), 0, { durationMs })
  }

  /** Tries just the slots that failed: the rest of a Cluster may be well. */
  async probe(suspects: readonly Check[]): Promise<void> {
    const lanes = new Set(suspects.map((check) => this.laneOf(this.placeOf(check.rule, check.key))))
    await Promise.all(Array.from(lanes, (lane) => lane.probe()))
  }

  close(): void {
    this.holders.stop()
  }

  private placeOf({ spec }: CompiledRule, key: string): Place {
    const rule = this.rules.get(spec)!
    const tail = this.layout.tailOf(key)
    const shard = shardOf(tail)
    return { rule, key: rule.stems[shard] + tail, tail, shard }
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
  private send(
    verb: number,
    place: Place,
    limit: number,
    particulars: Particulars,
    changes = true,
  ): Promise<void> {
    const onSend = changes ? () => this.refusals.change(place) : ignore
    onSend()
    return runErrand(this.laneOf(place), { verb, place, limit, particulars, onSend }, this.timeoutMs)
  }
}
