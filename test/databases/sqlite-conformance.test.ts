import { afterEach, vi } from 'vitest'
import { sqliteStore } from 'weirkit/sqlite'
import { modelSuite } from '../model/model-suite.ts'
import { storeSuite } from '../stores/store-suite.ts'
import { onTestClock } from './rig.ts'
import { describeSqlite } from './sqlite-libraries.ts'

describeSqlite('SQLite', (library) => {
  afterEach(() => vi.useRealTimers())

  const open = onTestClock((clock) => {
    // The sweeper's timer is faked too. The model steps back in time, and would miss what was swept meanwhile.
    vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'clearTimeout'] })
    Date.now = clock
    return sqliteStore({ database: library.open(), timeout: '1h' })
  })
  storeSuite('sqliteStore', open)
  modelSuite('sqliteStore', open, { runs: 40, storesRefusals: false })
})
