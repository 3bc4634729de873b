// All of `defineStore`, on a database that only keeps bytes.
import { built } from '../world/build.js'

const { defineStore } = await built('store/index.js')

export const reaches = ['a transaction is run again']

export function plan(world, { chance, pick }) {
  const { store, network } = world
  const maxKeysPerTransaction = pick(256, 256, 6)
  Object.assign(store, { maxOps: 256, maxInFlight: 1 })
  const rows = new Map()

  function transact(keys, update) {
    const now = world.timeOn(store)
    for (const key of keys) if (rows.get(key)?.expiresAt <= now) rows.delete(key)
    const read = () => keys.map((key) => rows.get(key)?.value.slice())
    if (chance(0.05)) {
      world.reach('a transaction is run again')
      update(read(), now)
    }
    for (const write of update(read(), now)) {
      if (write.value === undefined) rows.delete(write.key)
      else rows.set(write.key, { ...write, value: write.value.slice() })
    }
  }

  store.connect = (process) =>
    defineStore(
      {
        kind: 'simulated',
        maxKeysPerTransaction,
        transact: (keys, update) => network.request(process, 0, keys.length, () => transact(keys, update)),
      },
      world.storeOptions,
    )
}
