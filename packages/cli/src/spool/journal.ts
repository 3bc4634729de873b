import { randomInt } from 'node:crypto'
import { Spool } from './spool.js'

const SECOND_AT = 8
const NAME_AT = 16

/** What a reader of a journal keeps for one name. */
export interface Fold {
  add(first: number, second: number): void
  finish(): void
}

/** Pairs of numbers filed under names, however many, and read back a name at a time. */
export class Journal {
  private readonly spool = new Spool()
  private readonly seed = randomInt(2 ** 31)

  add(name: string, first: number, second: number): void {
    let hash = this.seed
    let codes = 0
    for (let i = 0; i < name.length; i++) {
      const code = name.charCodeAt(i)
      codes |= code
      hash = Math.imul(hash ^ code, 0x01000193)
    }
    const isAscii = codes < 0x80
    const at = this.spool.add(hash >>> 0, NAME_AT + (isAscii ? name.length : Buffer.byteLength(name)))
    const { bytes, view } = this.spool
    view.setFloat64(at, first, true)
    view.setFloat64(at + SECOND_AT, second, true)
    if (isAscii) for (let i = 0; i < name.length; i++) bytes[at + NAME_AT + i] = name.charCodeAt(i)
    else bytes.write(name, at + NAME_AT)
  }

  /** Gives each name's pairs to a fold of its own, in the order they were added, and closes the journal. */
  drain(open: (name: string) => Fold): void {
    const merge = this.spool.read()
    // Those of one hash: nearly always a single name.
    const names: string[] = []
    const folds: Fold[] = []
    let hash = -1
    for (;;) {
      const record = merge.next()
      if (record?.key !== hash) {
        for (; names.pop() !== undefined; ) folds.pop()!.finish()
        if (record === undefined) break
        hash = record.key
      }
      const { view, start } = record
      const name = record.bytes.toString('utf8', start + NAME_AT, record.end)
      let index = names.indexOf(name)
      if (index < 0) {
        index = names.push(name) - 1
        folds.push(open(name))
      }
      folds[index]!.add(view.getFloat64(start, true), view.getFloat64(start + SECOND_AT, true))
    }
    this.close()
  }

  close(): void {
    this.spool.close()
  }
}
