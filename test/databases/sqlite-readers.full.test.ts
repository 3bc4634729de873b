import { fork } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { sqliteStore } from 'weirkit/sqlite'
import { times } from '../redis/rig.ts'
import { YEARLY } from './fleet.ts'
import { limiterOn } from './rig.ts'
import { describeSqlite, temporaryFile } from './sqlite-libraries.ts'

describeSqlite('in its default journal mode', (library) => {
  test("three readers that overlap starve no decision, and the connection is the app's between tries", async () => {
    const file = temporaryFile()
    const database = library.open(file)
    database.exec('PRAGMA busy_timeout = 5000; CREATE TABLE orders (id)')
    const limiter = limiterOn(sqliteStore({ database }), { limit: 100, ...YEARLY })
    await times(3, (i) => {
      const input = [library.module, file, 40 + 13 * i]
      const reader = fork(new URL('reader.js', import.meta.url), input, { execArgv: ['--no-warnings'] })
      onTestFinished(() => void reader.kill('SIGKILL'))
      return once(reader, 'message')
    })
    const remaining = []
    for (let i = 0; i < 6; i++) {
      const answered = limiter.consume('k')
      await new Promise((resolve) => setTimeout(resolve, 5))
      // This would throw if the store had left a transaction open.
      database.exec(`BEGIN IMMEDIATE; INSERT INTO orders VALUES (${i}); ROLLBACK`)
      remaining.push((await answered).remaining)
    }
    expect([remaining, limiter.codes()]).toEqual([[99, 98, 97, 96, 95, 94], []])
    expect(database.prepare('PRAGMA busy_timeout').get().timeout).toBe(5000)
  })
})
