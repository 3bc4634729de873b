import fc from 'fast-check'
import { expect, it } from 'vitest'
import { ExternalSort } from './external-sort.js'

it('gives records back in key order, equal keys as they came, as often as asked', () => {
  const key = fc.oneof(fc.nat(5), fc.maxSafeNat())
  const length = fc.oneof({ arbitrary: fc.nat(40), weight: 20 }, { arbitrary: fc.nat(70_000), weight: 1 })
  const property = fc.property(fc.array(fc.tuple(key, length), { size: 'medium' }), (shapes) => {
    const records = shapes.map(([key, length], i) => ({ key, text: `${i}`.padEnd(length, '.') }))
    const sorter = new ExternalSort(256)
    for (const { key, text } of records) {
      const at = sorter.add(key, text.length)
      sorter.bytes.write(text, at)
    }
    for (let pass = 0; pass < 2; pass++) {
      const merge = sorter.read()
      const read = []
      for (let each = merge.next(); each; each = merge.next()) {
        read.push({ key: each.key, text: each.bytes.toString('latin1', each.start, each.end) })
      }
      expect(read).toEqual(records.toSorted((a, b) => a.key - b.key))
    }
    sorter.close()
  })
  fc.assert(property)
})
