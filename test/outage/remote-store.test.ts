import { modelSuite } from '../model/model-suite.ts'
import { onFakeClock } from '../stores/rig.ts'
import { Puppet } from './puppet.ts'

// Whatever the store answers, keeping the fallback warm must neither throw nor change the answer.
function open() {
  const puppet = new Puppet()
  const opened = onFakeClock(() => puppet.store({ timeoutMs: 60_000, replicas: 3 }))()
  puppet.now = opened.clock
  return opened
}

modelSuite('a remote store that is up', open, { runs: 40 })
