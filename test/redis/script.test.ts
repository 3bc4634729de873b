import { expect, test } from 'vitest'
import { SOURCE } from '../../packages/redis/dist/esm/lua/script.js'

const HEADER = `-- The script that redisStore runs, for reading. It is put together from the blocks in src/lua: change
-- those, build, and run \`npx vitest run test/redis/script.test.ts --update\`.
-- src/protocol.ts says what the numbers of verbs and outcomes mean.
`

/** Indents each line by the number of blocks that are open at its start. */
function indent(lua) {
  let depth = 0
  const lines = lua.split('\n').map((untrimmed) => {
    const line = untrimmed.trim()
    const code = line.replace(/--\[\[.*?\]\]|--.*|'[^']*'/g, '')
    const count = (pattern) => code.match(pattern)?.length ?? 0
    // A line that continues a condition is inside the block that its `if` has opened.
    const level = depth - count(/^(end|else|elseif)\b/g)
    depth += count(/\b(if|do|function)\b/g) - count(/\bend\b/g)
    return line && '  '.repeat(level) + line
  })
  expect(depth).toBe(0)
  return `${lines.join('\n').replace(/\n{3,}/g, '\n\n')}\n`
}

test('script.lua is the script that runs', async () => {
  await expect(HEADER + indent(SOURCE)).toMatchFileSnapshot('../../packages/redis/script.lua')
})
