// Turns packages/dashboard/page into one string in a module. The dashboard then reads no file when it runs,
// so it survives bundling, and it has one address, so it can be mounted under any path.
import { createHash } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'

const PACKAGE = new URL('../packages/dashboard/', import.meta.url)
const IMPORT = /^import \{[^}]*\} from '\.\/(.+)'\n/gm
const TYPE_COMMENT = /\/\*\*.*?\*\//gs

/**
 * A browser hashes a script after it has made its line endings alike, so that is done here too.
 * @param {string} file
 */
const read = (file) => readFileSync(new URL(`page/${file}`, PACKAGE), 'utf8').replaceAll('\r\n', '\n')

/**
 * A module after those that it imports, all in one scope. So no two may have a top-level name in common.
 * @param {string} file
 * @param {Set<string>} included
 * @returns {string}
 */
function joinModules(file, included = new Set()) {
  if (included.has(file)) return ''
  included.add(file)
  const code = read(file).replace(TYPE_COMMENT, '')
  const imported = Array.from(code.matchAll(IMPORT), ([, name = '']) => joinModules(name, included))
  return imported.join('') + code.replace(IMPORT, '').replace(/^export /gm, '')
}

export function embedPage() {
  /** @type {Record<'style' | 'script', string[]>} */
  const hashes = { style: [], script: [] }
  /**
   * @param {'style' | 'script'} tag
   * @param {string} text
   */
  function inline(tag, text) {
    hashes[tag].push(`'sha256-${createHash('sha256').update(text).digest('base64')}'`)
    return `<${tag}${tag === 'script' ? ' type="module"' : ''}>${text}</${tag}>`
  }
  const html = read('index.html')
    .replace(/<link rel="stylesheet" href="(.+?)">/g, (_, file) => inline('style', read(file)))
    .replace(/<script type="module" src="(.+?)"><\/script>/g, (_, file) =>
      inline('script', joinModules(file)),
    )
  const constants = {
    PAGE: html,
    STYLE_HASHES: hashes.style.join(' '),
    SCRIPT_HASHES: hashes.script.join(' '),
  }
  const lines = Object.entries(constants).map(
    ([name, text]) => `export const ${name}: string = ${JSON.stringify(text)}\n`,
  )
  writeFileSync(
    new URL('src/page.generated.ts', PACKAGE),
    `// Made by scripts/embed-page.js.\n${lines.join('')}`,
  )
}
