// Compiles every package to ESM and CommonJS, then lays the same files out under the root `dist`.
// It checks no types, so it needs nothing but TypeScript: `npm install` of a git URL runs it too.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, posix, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { embedPage } from './embed-page.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc')
const packages = readdirSync(join(root, 'packages'))
const formats = {
  esm: { type: 'module', flags: [] },
  cjs: { type: 'commonjs', flags: ['--module', 'commonjs', '--moduleResolution', 'bundler'] },
}

/**
 * @param {string} path
 * @param {string} text
 */
function write(path, text) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
  if (text.startsWith('#!')) chmodSync(path, 0o755)
}

/**
 * Points imports of `@weirkit/*` at the folders beside `file` in the root package.
 * @param {string} text
 * @param {string} file
 */
function linkSiblings(text, file) {
  return text.replace(
    /(?<=^(?:import|export|\}|const|var).*(?:from |require\(|import\())(["'])@weirkit\/(\w+)(?:\/([\w/]+))?\1/gm,
    (_match, quote, name, entry = 'index') =>
      `${quote}${posix.relative(posix.dirname(file), `${name}/${entry}.js`)}${quote}`,
  )
}

embedPage()

for (const home of [root, ...packages.map((name) => join(root, 'packages', name))]) {
  rmSync(join(home, 'dist'), { recursive: true, force: true })
  if (home !== root) copyFileSync(join(root, 'LICENSE'), join(home, 'LICENSE'))
}

/** @param {[string, { type: string, flags: string[] }]} entry */
async function build([format, { type, flags }]) {
  const compiled = join(root, '.cache/build', format)
  rmSync(compiled, { recursive: true, force: true })
  const command = [tsc, '-p', 'tsconfig.build.json', '--noCheck', '--outDir', compiled, ...flags]
  const [status] = await once(spawn(process.execPath, command, { cwd: root, stdio: 'inherit' }), 'close')
  if (status !== 0) throw new Error(`TypeScript could not compile the ${format} build.`)

  const manifest = `${JSON.stringify({ type, sideEffects: false })}\n`
  write(join(root, 'dist', format, 'package.json'), manifest)
  // The command line is a program, not a library: one format is enough.
  const built = readdirSync(compiled).filter((name) => name !== 'cli' || format === 'esm')
  for (const name of built) write(join(root, 'packages', name, 'dist', format, 'package.json'), manifest)
  for (const path of readdirSync(compiled, { recursive: true, encoding: 'utf8' })) {
    const [name = '', , ...rest] = path.split(sep)
    if (!/\.(js|ts)$/.test(path) || !built.includes(name)) continue
    const text = readFileSync(join(compiled, path), 'utf8')
    const file = posix.join(name, ...rest)
    write(join(root, 'packages', name, 'dist', format, ...rest), text)
    write(join(root, 'dist', format, file), linkSiblings(text, file))
  }
}

await Promise.all(Object.entries(formats).map(build))
