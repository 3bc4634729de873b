// Runs test files with weirkit and its peers as the app at APP_DIRECTORY has them installed.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { defineConfig, mergeConfig } from 'vitest/config'
import usual from '../../vitest.config.js'

const manifest = join(process.env.APP_DIRECTORY, 'package.json')
const installed = Object.keys(JSON.parse(readFileSync(manifest, 'utf8')).dependencies)

const fromApp = {
  name: 'from-app',
  enforce: 'pre',
  resolveId(id, importer, options) {
    // The client that sets up the test servers is not under test.
    if (importer?.endsWith('test/redis/servers.ts')) return
    if (!installed.some((name) => id === name || id.startsWith(`${name}/`))) return
    return this.resolve(id, manifest, { ...options, skipSelf: true })
  },
}

export default defineConfig((env) => mergeConfig(usual(env), { plugins: [fromApp] }))
