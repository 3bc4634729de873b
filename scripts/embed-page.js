// Turns packages/dashboard/page into one string in a module. The dashboard then reads no file when it runs,
// so it survives bundling, and it has one address, so it can be mounted under any path.
import { createHash } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { Rolldown } from 'tsdown'

const PACKAGE = new URL('../packages/dashboard/', import.meta.url)

/**
 * A browser hashes a style after it has made its line endings alike, so that is done here too.
 * @param {string} file
 */
const read = (file) => readFileSync(new URL(`page/${file}`, PACKAGE), 'utf8').replaceAll('\r\n', '\n')

export async function embedPage() {
  const { output } = await Rolldown.build({
    cwd: fileURLToPath(new URL('page', PACKAGE)),
    input: './main.js',
    output: { comments: false },
    write: false,
  })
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
    .replace('<script type="module" src="main.js"></script>', () => inline('script', output[0].code))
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
