// Runs subjects in processes of their own. `run.js` says what a suite is.
import { fork } from 'node:child_process'
import { once } from 'node:events'

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

/** Runs a script in a process of its own, and resolves to what it passes to `report`. */
export async function inChild(script, input, execArgv = []) {
  const env = { ...process.env, NODE_ENV: 'production' }
  const child = fork(script, [JSON.stringify(input)], { execArgv, env })
  let result
  child.on('message', (message) => {
    result = message
  })
  const [code] = await once(child, 'close')
  if (code !== 0 || result === undefined) throw new Error(`${script} failed on ${JSON.stringify(input)}`)
  return result
}

/** In a script run by `inChild`: its input. */
export function childInput() {
  return JSON.parse(process.argv[2])
}

/** In a script run by `inChild`: sends the result, and ends the process. */
export function report(result) {
  process.send(result, () => process.exit(0))
}

/**
 * Measures each subject once a round, one at a time. Each round starts with the next subject, so that drift in
 * the machine's speed falls on all alike. A subject is a function that resolves to `{ [metric]: number }`.
 * The result is `{ [metric]: { [subject]: number[] } }`.
 */
export async function interleave(subjects, rounds) {
  const names = Object.keys(subjects)
  const samples = {}
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length]
      for (const [metric, value] of Object.entries(await subjects[name]())) {
        samples[metric] ??= {}
        samples[metric][name] ??= []
        samples[metric][name].push(value)
      }
    }
  }
  return samples
}

/** `interleave` for one script, with an input for each subject. */
export function eachAlone(script, inputs, rounds, execArgv = []) {
  const subjects = Object.entries(inputs).map(([name, input]) => [
    name,
    () => inChild(script, input, execArgv),
  ])
  return interleave(Object.fromEntries(subjects), rounds)
}

/**
 * A target's `value` and `spread`, from what `combine` makes of each round. The samples of one round were taken
 * within seconds of each other, so their ratio is steadier than a ratio of medians.
 */
export function byRound(samples, combine) {
  const values = Object.values(samples)[0].map((_, round) => combine((name) => samples[name][round]))
  return { value: median(values), spread: values }
}
