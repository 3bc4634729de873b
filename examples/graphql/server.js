// Limits a GraphQL API by what each query can cost, worked out before it runs.
//
//   node examples/graphql/server.js
//   curl -i localhost:3000/graphql -d '{"query":"{ users(first: 5) { name friends { name } } }"}'
import { createServer } from 'node:http'
import { getRequestListener } from '@hono/node-server'
import {
  buildSchema,
  execute,
  getOperationAST,
  getVariableValues,
  NoSchemaIntrospectionCustomRule,
  parse,
  specifiedRules,
  validate,
} from 'graphql'
import { Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { rateLimit } from 'weirkit/hono'
import { DEFAULT_PAGE, queryCost } from './query-cost.js'

const schema = buildSchema(`
  type User { name: String!, friends(first: Int): [User!]! }
  type Query { users(first: Int): [User!]! }
`)

// Introspection has lists with no `first`, whose cost `queryCost` can't know.
const rules = [...specifiedRules, NoSchemaIntrospectionCustomRule]

/** @type {(page: { first?: number | null }) => object[]} */
const users = ({ first }) =>
  Array.from({ length: first ?? DEFAULT_PAGE }, (_, index) => ({ name: `User ${index + 1}`, friends: users }))

/**
 * Checks a request's query, and works out its cost. It throws at the first mistake.
 * @param {{ query: string, operationName?: string, variables?: Record<string, unknown> }} body
 */
function prepare({ query, operationName, variables }) {
  const document = parse(query, { maxTokens: 1000 })
  const [invalid] = validate(schema, document, rules)
  if (invalid) throw invalid
  const operation = getOperationAST(document, operationName)
  if (!operation) throw new Error('Name one of the operations in `operationName`.')
  const values = getVariableValues(schema, operation.variableDefinitions ?? [], variables ?? {})
  if (values.errors) throw values.errors[0]
  return {
    cost: queryCost(document, operation, values.coerced),
    run: () => execute({ schema, document, operationName, variableValues: variables, rootValue: { users } }),
  }
}

/** @typedef {{ Variables: { query: ReturnType<typeof prepare> } }} Env */

/** @param {{ clock?: () => number }} [options] */
export function buildServer({ clock } = {}) {
  // A refusal costs no points, so parsing needs a limit of its own.
  const requests = rateLimit({ key: 'ip', limit: 60, headers: false, clock })
  const points = rateLimit({
    key: 'ip',
    algorithm: 'token-bucket',
    limit: 1000,
    window: '1m',
    cost: (c) => c.get('query').cost,
    respond({ retryAfterMs }, c) {
      const message = retryAfterMs === Infinity ? 'This query costs too much.' : 'Too many points spent.'
      return c.json({
        errors: [{ message, extensions: { code: 'RATE_LIMITED', cost: c.get('query').cost } }],
      })
    },
    clock,
  })

  const app = /** @type {Hono<Env>} */ (new Hono())
  app.use(requests, bodyLimit({ maxSize: 16_384 }), async (c, next) => {
    try {
      c.set('query', prepare(await c.req.json()))
    } catch (error) {
      return c.json({ errors: [{ message: /** @type {Error} */ (error).message }] }, 400)
    }
    return next()
  })
  app.post('/graphql', points, async (c) => Response.json(await c.get('query').run()))
  return createServer(getRequestListener(app.fetch))
}

if (process.argv[1] === import.meta.filename) {
  const port = Number(process.env.PORT ?? 3000)
  buildServer().listen(port, '127.0.0.1', () => console.log(`Listening on http://127.0.0.1:${port}`))
}
