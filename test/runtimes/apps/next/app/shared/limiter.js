import { rateLimit } from 'weirkit/fetch'
import { scenarios } from '../../../scenarios.js'

export const limiter = rateLimit(scenarios.proxied.options)
