import { createHash } from 'node:crypto'
import { bucket } from './algorithms/bucket.js'
import { concurrency } from './algorithms/concurrency.js'
import { fixedWindow } from './algorithms/fixed-window.js'
import { periods } from './algorithms/periods.js'
import { slidingLog } from './algorithms/sliding-log.js'
import { slidingWindow } from './algorithms/sliding-window.js'
import { exact } from './exact.js'
import { journal } from './journal.js'
import { judge } from './judge.js'
import { closing, opening } from './request.js'
import { states } from './states.js'

// Redis runs all of this for every request, so each algorithm is one function until a rule needs it.
const algorithms = [periods, slidingWindow, fixedWindow, bucket, slidingLog, concurrency]

/** The one script. Each part sees the locals of those before it. */
export const SCRIPT: string = [opening, exact, states, journal, ...algorithms, judge, closing].join('')

export const SCRIPT_SHA: string = createHash('sha1').update(SCRIPT).digest('hex')
