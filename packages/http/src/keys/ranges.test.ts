import { BlockList } from 'node:net'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseRange, RangeMap } from './ranges.js'

function mapOf(entries) {
  const map = new RangeMap()
  for (const entry of entries) map.set(parseRange(entry, 'deny', 56), entry)
  return map
}

const bytes = fc.array(fc.constantFrom(0, 1, 127, 128, 255), { minLength: 4, maxLength: 4 })
const groups = fc.array(fc.constantFrom('0', '1', '8000', 'ffff'), { minLength: 7, maxLength: 7 })

test.each([
  ['ipv4', 32, bytes.map((parts) => parts.join('.'))],
  ['ipv6', 128, groups.map((parts) => `2001:${parts.join(':')}`)],
])("%s: the narrowest range is the one that Node's BlockList finds", (family, width, address) => {
  const property = fc.property(
    fc.array(fc.tuple(address, fc.nat(width)), { maxLength: 20 }),
    address,
    (ranges, client) => {
      const holding = ranges.filter(([base, bits]) => {
        const list = new BlockList()
        list.addSubnet(base, bits, family)
        return list.check(client, family)
      })
      const found = mapOf(ranges.map((range) => range.join('/'))).get(client)
      expect(Number(found?.split('/')[1] ?? -1)).toBe(Math.max(-1, ...holding.map(([, bits]) => bits)))
    },
  )
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test.each([
  ['::ffff:192.0.2.0/120', '192.0.2.9', '192.0.3.9'],
  [' 192.0.2.1\r', '[::ffff:c000:201]:80', '192.0.2.2'],
  ['::/0', '2001:db8::1', '192.0.2.1'],
  ['0.0.0.0/0', '192.0.2.1:5000', '::1'],
  ['2001:DB8::1', '2001:db8:0:ff::2', '2001:db8:0:100::1'],
  ['2001:db8::1/128', '2001:db8::1%eth0', '2001:db8::2'],
])('%j holds %s, and not %s', (entry, inside, outside) => {
  expect([inside, outside, 'junk', undefined].map((address) => mapOf([entry]).get(address))).toEqual([
    entry,
    undefined,
    undefined,
    undefined,
  ])
})

test.each([
  '',
  'localhost',
  '10.0.0',
  '10.0.0.0/',
  '10.0.0.0/33',
  '::/129',
  '010.0.0.1',
  '10.0.0.1:80',
  '[::1]',
  '10.0.0.1, 10.0.0.2',
  '10.*',
  '64:ff9b::/96',
  '::ffff:0:0/95',
  7,
  undefined,
])('%j is no range', (entry) => {
  expect(() => mapOf([entry])).toThrow('must be an address or a CIDR range')
})
