// npm run simulate -- [first seed] [count]
// Runs seeds until one fails, and exits with 1 if one does. A single seed also prints all that happened in it.
// With KEEP_GOING set, it lists every seed that fails.
import { createHash, randomInt } from 'node:crypto'
import { inspect } from 'node:util'
import { guardAgainstHangs } from './hang-guard.js'
import { simulate, TO_REACH } from './simulate.js'

const [first = randomInt(1e9), count = process.argv.length > 2 ? 1 : 10_000] = process.argv
  .slice(2)
  .map(Number)
if (!Number.isInteger(first) || !(count >= 1))
  throw new Error('Write `npm run simulate -- [first seed] [count]`.')

const reached = new Map(TO_REACH.map((name) => [name, 0]))
const starts = guardAgainstHangs()
let calls = 0
let world
for (let seed = first; seed < first + count; seed++) {
  starts(seed)
  world = await simulate(seed)
  calls += world.calls.length
  for (const name of world.reached) reached.set(name, (reached.get(name) ?? 0) + 1)
  const { rules, options, storeOptions, store, parts, story, errors } = world
  if (count === 1) console.log(`${inspect({ rules, options, storeOptions, store })}\n${story.join('\n')}`)
  if (errors.length === 0) continue
  console.log(`Seed ${seed} (${parts.join(', ')}) fails: ${count === 1 ? errors[0].stack : errors[0]}`)
  console.log(`To see what happened: npm run simulate -- ${seed}`)
  process.exitCode = 1
  if (!process.env.KEEP_GOING) break
}

if (process.exitCode === undefined) {
  if (count > 1)
    for (const [name, seeds] of reached) console.log(`${String(seeds).padStart(7)} seeds: ${name}`)
  const digest = createHash('sha1').update(world.story.join()).digest('hex')
  console.log(
    `${count} seeds from ${first} pass, with ${calls} calls. The last one's story has the digest ${digest}.`,
  )
}
