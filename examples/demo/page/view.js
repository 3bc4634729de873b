/** @import { Call } from './client.js' */

/**
 * @typedef {object} View The stretch of time that every lane shows, in whole windows.
 * @property {number} startAt
 * @property {number} windowMs
 * @property {number} windowCount
 * @property {number} originAt The time that is labelled 0 s.
 */

/**
 * Moves on a window at a time to keep up with the traffic, and stays put once that stops,
 * so that a result doesn't slide away while it is being read.
 *
 * @param {Call[]} calls
 * @param {{ now: number, isPlaying: boolean, windowMs: number, windowCount: number }} state
 * @returns {View}
 */
export function chooseView(calls, { now, isPlaying, windowMs, windowCount }) {
  const windowStart = (/** @type {number} */ at) => Math.floor(at / windowMs) * windowMs

  let lastAt = isPlaying || calls.length === 0 ? now : 0
  for (const { outcome, at, delayMs } of calls) {
    lastAt = Math.max(lastAt, outcome === 'waiting' ? now : at + delayMs)
  }
  const earliestAt = windowStart(lastAt) - (windowCount - 1) * windowMs

  let firstAt = lastAt
  let firstShownAt = lastAt
  for (const { at } of calls) {
    firstAt = Math.min(firstAt, at)
    if (at >= earliestAt) firstShownAt = Math.min(firstShownAt, at)
  }
  return { startAt: windowStart(firstShownAt), originAt: windowStart(firstAt), windowMs, windowCount }
}
