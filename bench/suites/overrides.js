import { byRound, inChild } from '../harness.js'

export const title = 'Overrides'
export const method =
  'One call after another from 10,000 clients in memory, where a decision is quickest and a look-up shows most. The same limiter runs without `overrides: true` and with 10,000 overrides, by turns in one process, timed by CPU time. In the fetch handler each call builds its Request, and half of the overrides are address ranges.'

const SCRIPT = new URL('../local/overrides.js', import.meta.url)
const WITHOUT = 'weirkit without overrides'
const WITH = 'weirkit with 10,000'

const PARTS = [
  { title: 'consumeSync, overrides for other clients', input: { verb: 'consumeSync' } },
  { title: 'consume, overrides for other clients', input: { verb: 'consume' } },
  { title: 'consume, every client overridden', input: { verb: 'consume', overridden: true } },
  { title: 'A fetch handler, overrides for other clients', input: { verb: 'check' } },
]

export async function run({ rounds, wants }) {
  const figures = []
  for (const { title, input } of PARTS) {
    if (!wants(title, { hasTargets: true })) continue
    const rate = { [WITHOUT]: [], [WITH]: [] }
    for (let round = 0; round < rounds; round++) {
      const [plain, overridden] = await inChild(SCRIPT, input)
      rate[WITHOUT].push(plain)
      rate[WITH].push(overridden)
    }
    const target = { text: 'with ÷ without', ...byRound(rate, (of) => of(WITH) / of(WITHOUT)), atLeast: 0.85 }
    figures.push({ title, unit: 'millions a second', better: 'higher', samples: rate, targets: [target] })
  }
  return figures
}
