import { adapterSuite } from './adapter-suite.ts'
import { honoDriver } from './drivers/hono.ts'

adapterSuite('the adapter suite', honoDriver)
