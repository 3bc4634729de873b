// Servers that work together.
import { freePort, HOST, Server, until } from './servers.ts'

const SLOTS = 16_384

export async function startSingle(binary) {
  const server = await Server.start(binary)
  return { kind: 'single', port: server.port, server, masters: [server], stop: () => server.stop() }
}

async function startNode(binary) {
  const settings = ['cluster-enabled yes', `cluster-port ${await freePort()}`, 'cluster-node-timeout 60000']
  return Server.start(binary, settings)
}

const busPortOf = async (node) => (await node.call('CONFIG', 'GET', 'cluster-port'))[1]

/** A Cluster of one master, which a plain client can use too. */
export async function startOneShard(binary) {
  const node = await startNode(binary)
  await node.call('CONFIG', 'SET', 'cluster-announce-ip', HOST)
  await node.call('CLUSTER', 'ADDSLOTSRANGE', 0, SLOTS - 1)
  await until(async () => /cluster_state:ok/.test(await node.call('CLUSTER', 'INFO')))
  return { kind: 'cluster', port: node.port, masters: [node], stop: () => node.stop() }
}

/** Three masters. It needs Redis 7 or Valkey, where the port of the cluster bus can be chosen. */
export async function startCluster(binary) {
  const masters = await Promise.all([0, 1, 2].map(() => startNode(binary)))
  const nodes = [...masters]
  const meet = async (node, other) => node.call('CLUSTER', 'MEET', HOST, other.port, await busPortOf(other))
  const everywhere = async (test) => (await Promise.all(nodes.map(test))).every(Boolean)
  const edge = (index) => Math.round((index * SLOTS) / masters.length)
  for (const [index, node] of masters.entries()) {
    node.id = await node.call('CLUSTER', 'MYID')
    await node.call('CLUSTER', 'SET-CONFIG-EPOCH', index + 1)
    await node.call('CLUSTER', 'ADDSLOTSRANGE', edge(index), edge(index + 1) - 1)
  }
  for (const [index, node] of masters.entries()) await meet(node, masters[(index + 1) % masters.length])
  await until(() => everywhere(async (node) => /cluster_state:ok/.test(await node.call('CLUSTER', 'INFO'))))

  async function ownerOf(slot) {
    const ranges = await masters[0].call('CLUSTER', 'SLOTS')
    const [, , [, port]] = ranges.find(([first, last]) => first <= slot && slot <= last)
    return nodes.find((node) => node.port === port)
  }

  return {
    kind: 'cluster',
    port: masters[0].port,
    masters,
    ownerOf,
    /** Moves a slot to the next master, a few keys at a time. */
    async moveSlot(slot) {
      const from = await ownerOf(slot)
      const to = masters[(masters.indexOf(from) + 1) % masters.length]
      await to.call('CLUSTER', 'SETSLOT', slot, 'IMPORTING', from.id)
      await from.call('CLUSTER', 'SETSLOT', slot, 'MIGRATING', to.id)
      for (;;) {
        const keys = await from.call('CLUSTER', 'GETKEYSINSLOT', slot, 50)
        if (keys.length === 0) break
        await from.call('MIGRATE', HOST, to.port, '', 0, 30_000, 'REPLACE', 'KEYS', ...keys)
      }
      for (const node of new Set([to, from, ...masters]))
        await node.call('CLUSTER', 'SETSLOT', slot, 'NODE', to.id)
    },
    stop: () => Promise.all(nodes.map((node) => node.stop())),
  }
}

/** A master, its replica, and three sentinels. */
export async function startSentinels(binary) {
  const master = await Server.start(binary)
  const replica = await Server.start(binary, [`replicaof ${HOST} ${master.port}`])
  await until(async () => /state=online/.test(await master.call('INFO', 'replication')))
  const settings = [
    `sentinel monitor main ${HOST} ${master.port} 2`,
    'sentinel down-after-milliseconds main 1500',
    'sentinel failover-timeout main 3000',
  ]
  const sentinels = await Promise.all([0, 1, 2].map(() => Server.start(binary, settings, ['--sentinel'])))
  for (const sentinel of sentinels) {
    await until(async () => /slaves=1,sentinels=3/.test(await sentinel.call('INFO', 'sentinel')))
  }
  return {
    kind: 'sentinel',
    port: sentinels[0].port,
    masters: [master],
    replica,
    stop: () => Promise.all([master, replica, ...sentinels].map((server) => server.stop())),
  }
}
