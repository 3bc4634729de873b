import { inChild, interleave, median } from '../harness.js'
import { PEERS } from '../local/limiters.js'

export const title = 'Memory and pauses'

const SCRIPT = new URL('../local/footprint.js', import.meta.url)

export async function run({ rounds }) {
  const child = (subject, input) => () =>
    inChild(SCRIPT, { subject, ...input }, ['--expose-gc', '--max-old-space-size=8192'])
  const everyone = (input) =>
    Object.fromEntries(['weirkit', ...PEERS].map((subject) => [subject, child(subject, input)]))
  // These take long, and vary little.
  const few = Math.min(rounds, 3)

  const perKey = await interleave(everyone({ scenario: 'perKey' }), few)
  const flood = await interleave(everyone({ scenario: 'flood', upTo: 3_000_000 }), few)
  const long = await interleave(
    { 'weirkit, after 30,000,000': child('weirkit', { scenario: 'flood', upTo: 30_000_000 }) },
    1,
  )
  const expiry = await interleave(everyone({ scenario: 'expiry' }), few)

  function figure(title, unit, samples, atMost) {
    const ours = Object.keys(samples).filter((name) => atMost !== undefined && name.startsWith('weirkit'))
    const targets = ours.map((name) => ({
      text: `${name}, in ${unit}`,
      value: median(samples[name]),
      atMost,
    }))
    return { title, unit, better: 'lower', samples, targets }
  }

  return [
    figure('Bytes per key at 1,000,000 keys, key strings aside', 'bytes', perKey.bytesPerKey, 72),
    figure('Live memory after 3,000,000 new keys', 'MB', { ...flood.liveMb, ...long.liveMb }, 150),
    figure("The whole process's resident memory then", 'MB', { ...flood.residentMb, ...long.residentMb }),
    figure('Longest event-loop pause during that flood', 'ms', { ...flood.pauseMs, ...long.pauseMs }, 20),
    figure('Longest pause while 1,000,000 keys expire', 'ms', expiry.pauseMs, 20),
    figure('Live memory left once they have', 'MB', expiry.leftMb),
  ]
}
