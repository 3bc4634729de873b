import { expect, test } from 'vitest'
import { limiterOn, storeOn } from './rig.ts'
import { describePostgres, NEWEST, poolOn, query } from './servers.ts'

describePostgres(NEWEST, 'where default privileges open each new table', (server) => {
  const as = (user) => ({ connection: { ...server.connection, user } })

  test('the table that the store creates is closed to other roles, until it is granted', async () => {
    await query(
      server,
      `CREATE ROLE owner LOGIN; CREATE ROLE "Web's anon" LOGIN; CREATE ROLE anyone LOGIN;
       GRANT CREATE ON SCHEMA public TO owner;
       ALTER DEFAULT PRIVILEGES FOR ROLE owner GRANT ALL ON TABLES TO "Web's anon", PUBLIC`,
    )
    await query(as('owner'), 'CREATE TABLE other AS SELECT 1 AS one')
    expect(await query(as('anyone'), 'TABLE other')).toEqual([{ one: 1 }])

    const limiterAs = (user) =>
      limiterOn(storeOn(poolOn(as(user)), { table: 'Limits' }), { limit: 10, window: '30d' })
    expect(await limiterAs('owner').consume('k')).toMatchObject({ remaining: 9, degraded: false })
    for (const user of ["Web's anon", 'anyone'])
      for (const verb of ['TABLE', 'DELETE FROM', 'TRUNCATE'])
        await expect(query(as(user), `${verb} "Limits"`)).rejects.toThrow(/permission denied/)

    await query(server, 'GRANT SELECT, INSERT, UPDATE, DELETE ON "Limits" TO anyone')
    expect(await limiterAs('anyone').consume('k')).toMatchObject({ remaining: 8, degraded: false })
  })
})
