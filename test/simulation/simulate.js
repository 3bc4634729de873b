// Runs one seed. Each file in the four folders is a part, which exports:
//
//   plan(world, random)  sets up what it does and checks. See `World` for the events that it can listen to
//   chance               how likely a seed is to pick it. A seed picks one store, and every check
//   reaches              the rare things that it is there to bring about, which `world.reach` counts
import { readdirSync } from 'node:fs'
import * as app from './world/app.js'
import { built } from './world/build.js'
import { fakeGlobals, nextRealTurn } from './world/globals.js'
import { randomFor } from './world/random.js'
import { END_MS, World } from './world/world.js'

function partsIn(folder) {
  const files = readdirSync(new URL(folder, import.meta.url)).sort()
  return Promise.all(
    files.map(async (file) => ({ name: file.slice(0, -3), ...(await import(`./${folder}/${file}`)) })),
  )
}

const STORES = await partsIn('stores')
const CHOICES = [...(await partsIn('features')), ...(await partsIn('faults'))]
const CHECKS = await partsIn('checks')

/** All that the fixed seeds must bring about: each part that a seed can leave out, and what the parts name. */
export const TO_REACH = [
  ...[...STORES, ...CHOICES].map(({ name }) => name),
  ...[app, ...STORES, ...CHOICES, ...CHECKS].flatMap(({ reaches = [] }) => reaches),
]

// The engine draws one random number in the life of a process. No seed may be the one that has to give it.
const { createLimiter } = await built('core/index.js')
await createLimiter().consume('first')

/** Resolves with the seed's world at its end. It has failed if that has `errors`. */
export async function simulate(seed) {
  const world = new World(randomFor(seed, 'world'))
  const fail = (error) => world.errors.push(error)
  fakeGlobals(world, randomFor(seed, 'globals'))
  process.on('unhandledRejection', fail)
  try {
    const store = randomFor(seed, 'store').oneOf(STORES)
    const chosen = CHOICES.filter(({ name, chance }) => randomFor(seed, `has ${name}`).chance(chance))
    world.parts = [store, ...chosen].map(({ name }) => name)
    for (const name of world.parts) world.reach(name)
    for (const { name, plan } of [app, store, ...chosen, ...CHECKS]) plan(world, randomFor(seed, name))
    world.start()
    await world.loop.runUntil(END_MS)
    world.emit('end')
  } catch (error) {
    fail(error)
  }
  // Only now does Node report the rejections that nobody has handled.
  await nextRealTurn()
  process.off('unhandledRejection', fail)
  return world
}
