import { configDefaults, defineConfig } from 'vitest/config'

// `--mode full` selects the full set: see test/matrix.ts.
export default defineConfig(({ mode }) => ({
  test: {
    include: ['packages/*/src/**/*.test.ts', 'test/**/*.test.ts'],
    exclude: [...configDefaults.exclude, ...(mode === 'full' ? [] : ['**/*.full.test.ts'])],
    // Vitest would leave a core free, which on two cores means one file at a time.
    maxWorkers: '100%',
    testTimeout: 30_000,
    hookTimeout: 60_000,
    // Tests run the built packages as Node loads them, untouched by Vite.
    server: { deps: { external: [/\/dist\/(esm|cjs)\//] } },
  },
}))
