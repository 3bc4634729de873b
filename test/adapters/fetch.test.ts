import { adapterSuite } from './adapter-suite.ts'
import { fetchDriver } from './drivers/fetch.ts'

adapterSuite('the adapter suite', fetchDriver)
