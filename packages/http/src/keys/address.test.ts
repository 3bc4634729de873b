import { isIPv6, SocketAddress } from 'node:net'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { normaliseAddress } from './address.js'

test.each([
  ['203.0.113.7', '203.0.113.7'],
  [' 203.0.113.7:5678 ', '203.0.113.7'],
  ['::ffff:203.0.113.7', '203.0.113.7'],
  ['::ffff:203.0.113.7:80', '203.0.113.7'],
  ['0:0:0:0:0:FFFF:CB00:7107', '203.0.113.7'],
  ['::203.0.113.7', '203.0.113.7'],
  ['64:ff9b::203.0.113.7', '203.0.113.7'],
  ['::1', '0:0:0:0::/56'],
  ['[2001:DB8:0:1ff::1]:443', '2001:db8:0:100::/56'],
  ['[fe80::1%eth0.1]', 'fe80:0:0:0::/56'],
])('%j is %s', (text, address) => {
  expect(normaliseAddress(text, 56)).toBe(address)
})

test.each([
  undefined,
  '',
  'unknown',
  '1.2.3',
  '1.2.3.256',
  '01.2.3.4',
  '1.2.3.4:',
  '[::1',
  ':::',
  '1::2::3',
  '1'.repeat(1e6),
])('junk %# is no address', (text) => {
  expect(normaliseAddress(text, 56)).toBeUndefined()
})

test('it reads IPv6 as Node does', () => {
  const piece = fc.constantFrom(
    '1',
    '2001',
    'Ab0',
    ':',
    ':',
    ':',
    '1:',
    'f:',
    'db8:0:',
    '::',
    '12345',
    'g',
    '1:2:3:4:',
  )
  let valid = 0
  const property = fc.property(fc.array(piece, { maxLength: 10 }), (pieces) => {
    const text = `2${pieces.join('')}`
    const address = normaliseAddress(text, 128)
    expect(address !== undefined).toBe(isIPv6(text))
    if (address === undefined) return
    const canonical = (address) => new SocketAddress({ address, family: 'ipv6' }).address
    expect(canonical(address.replace('/128', ''))).toBe(canonical(text))
    valid++
  })
  fc.assert(property, { seed: 1, numRuns: 10_000 })
  expect(valid).toBeGreaterThan(100)
})

test('two addresses are one client just when they share the prefix', () => {
  const spell = (bits) => bits.toString(16).match(/.{4}/g).join(':')
  const address = fc.bigInt({ min: 1n << 125n, max: (1n << 126n) - 1n })
  const property = fc.property(
    address,
    fc.integer({ min: 4, max: 128 }),
    fc.integer({ min: 4, max: 128 }),
    (bits, subnet, flipped) => {
      const other = bits ^ (1n << BigInt(128 - flipped))
      expect(normaliseAddress(spell(bits), subnet) === normaliseAddress(spell(other), subnet)).toBe(
        flipped > subnet,
      )
    },
  )
  fc.assert(property, { seed: 1, numRuns: 2000 })
})
