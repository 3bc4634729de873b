import { DAY_MS } from '../logs/times.js'

const MAX_STEPS = 120
const STEPS_MS = [
  ...[1, 2, 5, 10, 15, 30].map((seconds) => seconds * 1000),
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * 60_000),
  ...[1, 2, 3, 6, 12].map((hours) => hours * 3_600_000),
]

/** Requests and refusals in steps of a round length, few enough to draw. */
export class Timeline {
  readonly startAt: number
  readonly stepMs: number
  readonly requests: number[]
  readonly refused: number[]

  constructor(firstAt: number, lastAt: number) {
    const leastMs = (lastAt - firstAt) / (MAX_STEPS - 1)
    this.stepMs = STEPS_MS.find((ms) => ms >= leastMs) ?? Math.ceil(leastMs / DAY_MS) * DAY_MS
    this.startAt = firstAt - (firstAt % this.stepMs)
    this.requests = new Array(Math.floor((lastAt - this.startAt) / this.stepMs) + 1).fill(0)
    this.refused = [...this.requests]
  }

  add(at: number, refused: boolean): void {
    const step = Math.floor((at - this.startAt) / this.stepMs)
    this.requests[step]!++
    if (refused) this.refused[step]!++
  }
}
