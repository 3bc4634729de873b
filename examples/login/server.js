// Protects a login from guessing, per account and per address.
//
//   node examples/login/server.js
//   curl -i localhost:3000/login -d email=demo@example.com -d password=wrong
import { createServer } from 'node:http'
import express from 'express'
import { rateLimit } from 'weirkit/express'
import { isPasswordOf } from './passwords.js'

/**
 * The limiter and the password check must agree on this, or each spelling would get its own guesses.
 * @param {express.Request} request
 */
const accountOf = (request) => request.body.email.trim().toLowerCase()

/**
 * @param {express.Request} request
 * @param {express.Response} response
 * @param {express.NextFunction} next
 */
function requireCredentials({ body }, response, next) {
  if (typeof body?.email === 'string' && body.email.trim() && typeof body.password === 'string') next()
  else response.status(400).json({ error: 'Send an email and a password.' })
}

/** @param {{ clock?: () => number, store?: import('weirkit').Store, check?: typeof isPasswordOf }} [options] */
export function buildServer({ clock, store, check = isPasswordOf } = {}) {
  const limiter = rateLimit({
    // Every attempt is charged before its password is checked, and refunded if it succeeds.
    count: 'failures',
    rules: [
      {
        name: 'account',
        key: accountOf,
        algorithm: 'sliding-log',
        limit: 5,
        window: '15m',
        // A lockout keeps the count, so one that is shorter than the window would add nothing.
        ban: ['15m', '1h', '4h'],
      },
      { name: 'address', key: 'ip', algorithm: 'sliding-log', limit: 20, window: '15m' },
    ],
    // They would tell a stranger how many attempts an account has had.
    headers: false,
    clock,
    store,
  })

  const app = express()
  // A reverse proxy on this machine may name the client. Set this to match your own deployment.
  app.set('trust proxy', 'loopback')
  app.use(express.json(), express.urlencoded())
  app.post('/login', requireCredentials, limiter, async (request, response) => {
    const account = accountOf(request)
    if (!(await check(account, request.body.password))) {
      return response.status(401).json({ error: 'Wrong email or password.' })
    }
    // Only the account: clearing the address would let a guesser start afresh by signing in to their own.
    // It rejects while a remote store is down, which is no reason to turn the user away.
    await limiter.reset({ id: account }, 'account').catch(console.warn)
    response.json({ signedIn: account })
  })
  return createServer(app)
}

if (process.argv[1] === import.meta.filename) {
  const server = buildServer()
  server.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
    const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
    console.log(`Listening on http://127.0.0.1:${port}`)
  })
}
