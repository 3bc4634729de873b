import { adapterSuite } from './adapter-suite.ts'
import { nestDriver } from './drivers/nest.ts'

adapterSuite('Nest on Express', nestDriver('express'))
adapterSuite('Nest on Fastify', nestDriver('fastify'))
