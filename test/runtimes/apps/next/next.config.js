import { resolve } from 'node:path'

export default { basePath: '/shop', turbopack: { root: resolve(import.meta.dirname, '..') } }
