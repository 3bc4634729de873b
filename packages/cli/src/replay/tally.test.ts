import { expect, it } from 'vitest'
import { Tally } from './tally.js'

it('counts exactly when there are more names than it keeps in memory', () => {
  const tally = new Tally()
  for (let i = 0; i < 400_000; i++) tally.add(`name ${i}`, i % 4 === 0)
  for (const name of ['late é', 'name 1', 'late é', 'name 399996', 'late é']) tally.add(name, true)
  const { names, namesRefused, leaders } = tally.total()
  expect([names, namesRefused]).toEqual([400_001, 100_002])
  expect(leaders.slice(0, 4)).toEqual([
    { name: 'late é', requests: 3, refused: 3 },
    { name: 'name 399996', requests: 2, refused: 2 },
    { name: 'name 0', requests: 1, refused: 1 },
    { name: 'name 1', requests: 2, refused: 1 },
  ])
})
