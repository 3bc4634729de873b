import { availableParallelism } from 'node:os'
import { configDefaults, defineConfig } from 'vitest/config'

// `--mode full` selects the full set: see test/matrix.ts.
export default defineConfig(({ mode }) => ({
  test: {
    include: ['packages/*/src/**/*.test.ts', 'test/**/*.test.ts'],
    exclude: [...configDefaults.exclude, ...(mode === 'full' ? [] : ['**/*.full.test.ts'])],
    // Many files wait for a server or a timer, so the quick set runs one more than there are cores.
    // The full set puts servers under heavy load, and gives each file a core.
    maxWorkers: availableParallelism() + (mode === 'full' ? 0 : 1),
    testTimeout: 30_000,
    hookTimeout: 60_000,
    // Tests run the built packages as Node loads them, untouched by Vite.
    server: { deps: { external: [/\/dist\/(esm|cjs)\//] } },
  },
}))
