import { randomInt } from 'node:crypto'
import { ExternalSort } from './external-sort.js'
import { hashOf } from './hash.js'

// A record is two doubles, then the name.
const SECOND_AT = 8
const NAME_AT = 16

/** Takes the pairs of one name, and is told when there are no more. */
export interface Reducer {
  add(first: number, second: number): void
  finish(): void
}

/** Groups pairs of numbers by name, for more names than fit in memory, by sorting them on the name's hash. */
export class ExternalGroupBy {
  private readonly sorter = new ExternalSort()
  /** Random, so that a client can't choose names that all have one hash. */
  private readonly seed = randomInt(2 ** 31)

  add(name: string, first: number, second: number): void {
    const at = this.sorter.add(hashOf(name, this.seed), NAME_AT + Buffer.byteLength(name))
    const { bytes, view } = this.sorter
    view.setFloat64(at, first, true)
    view.setFloat64(at + SECOND_AT, second, true)
    bytes.write(name, at + NAME_AT)
  }

  /** Gives each name's pairs to a reducer of its own, in the order they were added. It can be called once. */
  reduce(createReducer: (name: string) => Reducer): void {
    const records = this.sorter.read()
    let record = records.next()
    while (record !== undefined) {
      // Names that share a hash come out mixed together. Nearly always there is only one.
      const reducers = new Map<string, Reducer>()
      for (const hash = record.key; record?.key === hash; record = records.next()) {
        const { bytes, view, start, end } = record
        const name = bytes.toString('utf8', start + NAME_AT, end)
        if (!reducers.has(name)) reducers.set(name, createReducer(name))
        reducers.get(name)!.add(view.getFloat64(start, true), view.getFloat64(start + SECOND_AT, true))
      }
      for (const reducer of reducers.values()) reducer.finish()
    }
    this.sorter.close()
  }
}
