import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['packages/*/src/**/*.test.ts', 'test/**/*.test.ts'],
    testTimeout: 30_000,
    hookTimeout: 60_000,
    // Tests run the built packages as Node loads them, untouched by Vite.
    server: { deps: { external: [/\/dist\/(esm|cjs)\//] } },
  },
})
