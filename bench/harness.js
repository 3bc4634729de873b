// What every suite shares. A suite is a file in `suites/` that exports `title` and `run({ rounds })`,
// which resolves to a list of figures:
//
//   { title, unit, better: 'higher' | 'lower', samples: { [subject]: number[] }, targets? }
//
// Subjects whose name starts with "weirkit" are ours. Each target is `{ text, value, atLeast }` or
// `{ text, value, atMost }`, where `value` was computed from this run's samples. With neither
// bound it is only reported.
import { fork } from 'node:child_process'
import { once } from 'node:events'

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

/** Runs a script in a process of its own, and resolves to what it passes to `report`. */
export async function inChild(script, input, execArgv = []) {
  const child = fork(script, [JSON.stringify(input)], { execArgv })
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
 * Measures each subject once a round, starting each round with the next one, so that drift in the
 * machine's speed falls on all alike. A subject is a function that resolves to `{ [metric]: number }`.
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

/** Starts a script that answers each message with one. Resolves once it has sent its first, the `greeting`. */
export async function startChild(script, input, env = {}) {
  const child = fork(script, [JSON.stringify(input)], { execArgv: [], env: { ...process.env, ...env } })
  const ended = once(child, 'exit').then(() =>
    Promise.reject(new Error(`${script} ended on ${JSON.stringify(input)}`)),
  )
  const reply = async () => (await Promise.race([once(child, 'message'), ended]))[0]
  return {
    greeting: await reply(),
    ask(message) {
      child.send(message)
      return reply()
    },
    stop() {
      child.kill()
      return ended.catch(() => {})
    },
  }
}

/**
 * For differences smaller than the machine's drift. Each round starts every subject anew, warms it, then
 * gives each a short burst in turn, `bursts` times; its sample is its median burst. `start(input)` gives
 * `{ burst(), stop() }`. The result is `{ [subject]: number[] }`.
 */
export async function sideBySide(inputs, start, { rounds, warmUps, bursts }) {
  const names = Object.keys(inputs)
  const samples = Object.fromEntries(names.map((name) => [name, []]))
  for (let round = 0; round < rounds; round++) {
    const running = await Promise.all(names.map((name) => start(inputs[name])))
    try {
      const subjects = Object.fromEntries(
        names.map((name, i) => [name, async () => ({ value: await running[i].burst() })]),
      )
      await interleave(subjects, warmUps)
      const { value } = await interleave(subjects, bursts)
      for (const name of names) samples[name].push(median(value[name]))
    } finally {
      await Promise.all(running.map((each) => each.stop()))
    }
  }
  return samples
}

/** The median of what `combine` makes of each round's samples, which were taken under like conditions. */
export function byRound(samples, combine) {
  return median(Object.values(samples)[0].map((_, round) => combine((name) => samples[name][round])))
}
