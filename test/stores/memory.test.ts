import { memoryStore } from 'weirkit'
import { modelSuite } from '../model/model-suite.ts'
import { onFakeClock } from './rig.ts'
import { storeSuite } from './store-suite.ts'

const open = onFakeClock(() => memoryStore())

storeSuite('memoryStore', open)
modelSuite('memoryStore', open, { runs: 300 })
