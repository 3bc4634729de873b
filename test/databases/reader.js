// Reads a SQLite file for ever, in transactions that each last a while.
import { createRequire } from 'node:module'
import { setTimeout as sleep } from 'node:timers/promises'

const [module, file, holdMs] = process.argv.slice(2)
const exported = createRequire(import.meta.url)(module)
const database = new (exported.DatabaseSync ?? exported)(file)
database.exec('PRAGMA busy_timeout = 60000')
process.send('ready')
while (process.connected) {
  database.exec('BEGIN; SELECT * FROM sqlite_master')
  await sleep(Number(holdMs))
  database.exec('COMMIT')
}
