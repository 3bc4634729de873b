import { codedError, messageOf } from '@weirkit/core/internal/options'
import type { Batch, Command, RuleSpec, Transport } from '@weirkit/core/internal/stores'
import type { Connection } from './client.js'
import { adviceFor } from './failures.js'
import { type Layout, shardOf } from './layout.js'
import { runOverrides } from './overrides.js'
import { MAX_KEYS } from './protocol.js'
import { ScriptRunner } from './script-runner.js'

/** The most requests in flight to one server, and to each of the slots of a Cluster. */
const MAX_IN_FLIGHT = 32
const MAX_IN_FLIGHT_PER_SHARD = 8

/** Sends each batch as one call of the script. Where Redis enforces slots, each shard is a partition. */
export class RedisTransport implements Transport {
  readonly kind = 'redis'
  /** Keeps a script short for Redis's other clients, and lets Redis work while the next batch is made. */
  readonly maxCommands = 32
  readonly maxKeys: number = MAX_KEYS
  readonly leasesSlots = true
  readonly cachesRefusals = true
  readonly hashesKeys: boolean
  private sharded: boolean
  private readonly runners: ScriptRunner[] = []

  constructor(
    private readonly connection: Connection,
    private readonly layout: Layout,
  ) {
    this.hashesKeys = layout.hashKeys
    this.sharded = connection.isCluster && !layout.inOneSlot
  }

  open(spec: RuleSpec): void {
    this.layout.addRule(spec)
  }

  partitionOf(key: string): number {
    return this.sharded ? shardOf(this.layout.suffixOf(key)) : 0
  }

  maxInFlight(partition: number): number {
    // A connecting client would keep a command in its offline queue, where it can't be taken back.
    if (this.connection.state() === 'connecting') return 0
    if (!this.runners[partition]?.knowsTime) return 1
    return this.sharded ? MAX_IN_FLIGHT_PER_SHARD : MAX_IN_FLIGHT
  }

  async send(batch: Batch): Promise<void> {
    const { connection, layout, runners } = this
    const { partition, commands } = batch
    if (connection.state() === 'closed')
      throw codedError('WEIRKIT_STORE_NOT_READY', 'The client is not open.')
    if (commands[0]?.kind === 'overrides') return runOverrides(connection, layout, batch, commands[0])
    runners[partition] ??= new ScriptRunner(connection, layout, partition)
    try {
      await runners[partition].run(batch)
    } catch (error) {
      if (!messageOf(error).startsWith('CROSSSLOT')) throw error
      // A plain client's endpoint enforces slots, as a one-shard Cluster and some managed services do.
      this.sharded = true
      if (commands.flatMap(keysOf).every((key) => this.partitionOf(key) === partition)) throw error
      for (const command of commands) batch.retry(command)
    }
  }

  advise(error: unknown): string {
    return adviceFor(error)
  }
}

function keysOf(command: Command): string[] {
  if (command.kind === 'decide') return command.checks.map((check) => check.key)
  if (command.kind === 'probe' || command.kind === 'overrides') return []
  return ['check' in command ? command.check.key : command.key]
}
