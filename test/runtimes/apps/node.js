import { serve } from '@hono/node-server'
import { Hono } from 'hono'
import { buildApp } from './app.js'

serve({ fetch: buildApp(Hono), hostname: '127.0.0.1', port: 0 }, ({ port }) =>
  console.log(`http://127.0.0.1:${port}`),
)
