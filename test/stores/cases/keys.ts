import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'

export function keyCases({ setup }) {
  test('every key has its own budget', async () => {
    const huge = 'x'.repeat(1 << 20)
    const digest = createHash('sha256').update(huge, 'utf16le').digest('base64url')
    const keys = [
      ...[
        '',
        ' ',
        '}x',
        '{}',
        '{',
        'a{b}c',
        'x{b}y',
        'a:b',
        'b',
        'a%3Ab',
        '\0',
        '\0\0',
        '__proto__',
        'K',
        'k',
      ],
      ...['😀', '😁', '\ud83d', '\ud83e', '\ufffd', '%uD83D', 'é', 'e\u0301', '\u0161', 'a'],
      ...[
        'y'.repeat(128),
        'y'.repeat(129),
        '界'.repeat(128),
        huge,
        `${huge}1`,
        `${huge}\ud800`,
        `${huge}\ud801`,
      ],
      ...[digest, `~${digest}`],
    ]
    const { limiter } = await setup({ name: 'a', limit: 1 })
    const round = async () =>
      (await Promise.all(keys.map((key) => limiter.consume(key)))).map((each) => each.reason)
    expect(await round()).toEqual(keys.map(() => undefined))
    expect(await round()).toEqual(keys.map(() => 'limit'))
  })

  test("names and keys can't be shuffled into one another", async () => {
    const { another } = await setup({ name: 'unused' })
    const places = [
      ['a', 'b', 'c:d'],
      ['a', 'b:c', 'd'],
      ['a:b', 'c', 'd'],
      ['{a}', '}', 'd'],
      ['\ud800', 'é', 'd'],
      ['\ud801', 'é', 'd'],
    ]
    for (const [name, rule, key] of places) {
      const limiter = another({ name, rules: [{ name: rule, limit: 1 }] })
      expect([(await limiter.consume(key)).allowed, (await limiter.consume(key)).allowed]).toEqual([
        true,
        false,
      ])
    }
  })

  test('a number and its digits are one key', async () => {
    const { limiter } = await setup({ limit: 1 })
    await limiter.consume(42)
    expect((await limiter.consume('42')).allowed).toBe(false)
  })
}
