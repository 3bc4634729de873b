import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { sharedStore } from './shared-store.ts'

const ROUNDS = 100
const VICTIMS_PER_ROUND = 2
const PLENTY = 1e9

const pair = {
  name: 'pair',
  rules: [
    { name: 'bucket', algorithm: 'token-bucket', limit: PLENTY },
    { name: 'window', limit: PLENTY },
  ],
}
const tight = { name: 'tight', algorithm: 'token-bucket', limit: 300 }

test(`${ROUNDS * VICTIMS_PER_ROUND} threads are terminated under load, and the others carry on within the limit`, async () => {
  const { open, start, words } = sharedStore()
  const survivor = start('hammer', { pair, tight, victim: false })

  async function sacrifice() {
    const { worker, message } = start('hammer', { pair, tight, victim: true })
    await message
    Atomics.add(words, 0, 1)
    Atomics.notify(words, 0)
    await sleep(Math.random() * 4)
    await worker.terminate()
    Atomics.sub(words, 0, 1)
  }

  for (let round = 0; round < ROUNDS; round++) {
    Atomics.store(words, 1, round)
    await Promise.all(Array.from({ length: VICTIMS_PER_ROUND }, sacrifice))
  }
  Atomics.store(words, 0, -1)
  Atomics.notify(words, 0)
  expect((await survivor.message).calls).toBeGreaterThan(0)

  // A victim may have been charged for one call that it did not live to count.
  const [bucket, window] = open(pair).consumeSync('k', 0).rules
  const uncounted = PLENTY - bucket.remaining - words[2]
  expect(window.remaining).toBe(bucket.remaining)
  expect(uncounted).toBeGreaterThanOrEqual(0)
  expect(uncounted).toBeLessThanOrEqual(ROUNDS * VICTIMS_PER_ROUND)

  const limiter = open(tight)
  for (let round = 0; round < ROUNDS; round++) {
    let admitted = words[3 + round]
    while (admitted <= tight.limit && limiter.consumeSync(round).allowed) admitted++
    expect(admitted).toBeLessThanOrEqual(tight.limit)
    expect(admitted).toBeGreaterThanOrEqual(tight.limit - VICTIMS_PER_ROUND)
  }
}, 240_000)
