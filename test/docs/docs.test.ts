import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createLimiter } from 'weirkit'
import { emptyProject, lend, ROOT, tsc } from '../packaging/project.ts'

const filesIn = (folder, pattern) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((file) => pattern.test(file))
    .map((file) => join(folder, file))

const read = (file) => readFileSync(join(ROOT, file), 'utf8')
const pages = ['README.md', ...filesIn('docs', /\.md$/)]
const prose = (page) => read(page).replace(/^```.*?^```/gms, '')

test('every code sample compiles against the built package', { timeout: 120_000 }, async () => {
  const project = emptyProject()
  onTestFinished(() => rmSync(project, { recursive: true, force: true }))
  const { devDependencies } = JSON.parse(read('test/package.json'))
  const { devDependencies: ofExamples } = JSON.parse(read('examples/package.json'))
  const others = Object.keys({ ...devDependencies, ...ofExamples }).filter(
    (name) => !name.includes('weirkit'),
  )
  lend(project, '@types/node', 'vitest', ...others)
  // A copy, not a link, so that its types find the frameworks of this project.
  for (const part of ['package.json', 'dist']) {
    cpSync(join(ROOT, part), join(project, 'node_modules/weirkit', part), { recursive: true })
  }

  const samples = pages.flatMap((page) =>
    [...read(page).matchAll(/^```(ts|js)\n(.*?)^```/gms)].map(([, language, code], index) => {
      writeFileSync(join(project, `${page.replace(/\W/g, '-')}-${index + 1}.${language}`), code)
      return language
    }),
  )
  const compilerOptions = {
    ...{
      strict: true,
      noEmit: true,
      allowJs: true,
      checkJs: true,
      skipLibCheck: true,
      experimentalDecorators: true,
    },
    ...{ module: 'nodenext', target: 'es2023', types: ['node'], moduleDetection: 'force' },
  }
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }))
  expect(await tsc(project)).toBe('')
  expect(samples.length).toBeGreaterThan(20)
})

test('every link leads to a file, and to a heading in it', () => {
  const anchorsOf = (page) =>
    [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )
  const broken = pages.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page
        return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor))
      })
      .map(([link]) => `${page}: ${link}`),
  )
  expect(broken).toEqual([])
})

test('the errors page has every code in the source, and no other', () => {
  const codesIn = (text) => [...new Set(text.match(/WEIRKIT_[A-Z_]+/g))].sort()
  const sources = readdirSync(join(ROOT, 'packages')).flatMap((name) =>
    filesIn(`packages/${name}/src`, /(?<!\.test)\.ts$/),
  )
  expect(codesIn(read('docs/reference/errors.md'))).toEqual(codesIn(sources.map(read).join()))
})

test.each(['sliding-window', 'fixed-window', 'sliding-log', 'token-bucket', 'leaky-bucket'])(
  'the worst case of %s is as the docs say',
  (algorithm) => {
    // A client waits until the last moment of a window, then takes all that it can for 60 s.
    let now = 59_999
    let admitted = 0
    const limiter = createLimiter({ algorithm, clock: () => now })
    for (; now < 119_999; now++) while (limiter.consumeSync('k').allowed) admitted++
    expect(read('docs/reference/algorithms.md')).toMatch(
      new RegExp(`^\\| \`${algorithm}\` \\| \\d+ \\| ${admitted} \\|`, 'm'),
    )
  },
)
