import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { transformSync } from 'esbuild'
import { ROOT } from '../packaging/project.ts'

/**
 * Writes a page's samples into a project as JavaScript, so that they can be run.
 * `edit` may change each sample's text first. Returns the paths of the files.
 */
export function writeSamples(page, project, { format = 'esm', suffix = '.js', edit = (code) => code } = {}) {
  const text = readFileSync(join(ROOT, page), 'utf8')
  return [...text.matchAll(/^```[jt]s\n(.*?)^```/gms)].map(([, sample], index) => {
    const path = join(project, `sample-${index + 1}${suffix}`)
    const tsconfigRaw = { compilerOptions: { experimentalDecorators: true } }
    writeFileSync(path, transformSync(edit(sample), { loader: 'ts', format, tsconfigRaw }).code)
    return path
  })
}
