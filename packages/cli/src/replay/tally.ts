import { Journal } from '../spool/journal.js'

const MAX_NAMES = 100_000
const MAX_CHARACTERS = 8_000_000
const LEADERS = 10

export interface Row {
  readonly name: string
  requests: number
  refused: number
}

export interface Totals {
  readonly names: number
  readonly namesRefused: number
  /** The most refused, in order. */
  readonly leaders: readonly Row[]
}

/** Exact counts by name, in bounded memory: names that come after the first many are counted on disk. */
export class Tally {
  private readonly rows = new Map<string, Row>()
  private readonly totals = { names: 0, namesRefused: 0, leaders: [] as Row[] }
  private characters = 0
  private overflow: Journal | undefined = undefined

  /** @param keep gives the string to hold on to for a name */
  constructor(private readonly keep: (name: string) => string = (name) => name) {}

  /** Returns the name's row if it is in memory. Until `total`, passing it back saves looking it up. */
  add(name: string, refused: boolean, known?: Row): Row | undefined {
    const row = known ?? this.rows.get(name) ?? this.open(name)
    if (row === undefined) {
      this.overflow!.add(name, 1, refused ? 1 : 0)
      return undefined
    }
    row.requests++
    if (refused) row.refused++
    return row
  }

  /** Adds up the names so far and forgets them, so none of them may come again. */
  total(): Totals {
    const { totals } = this
    const count = (row: Row) => {
      totals.names++
      if (row.refused === 0) return
      totals.namesRefused++
      const { leaders } = totals
      if (leaders.length === LEADERS && compare(row, leaders.at(-1)!) > 0) return
      totals.leaders = [...leaders, row].sort(compare).slice(0, LEADERS)
    }
    for (const row of this.rows.values()) count(row)
    this.rows.clear()
    this.overflow?.drain((name) => {
      const row = { name, requests: 0, refused: 0 }
      return {
        add(requests, refused) {
          row.requests += requests
          row.refused += refused
        },
        finish: () => count(row),
      }
    })
    this.overflow = undefined
    this.characters = 0
    return totals
  }

  private open(name: string): Row | undefined {
    if (this.rows.size === MAX_NAMES || this.characters > MAX_CHARACTERS) {
      this.overflow ??= new Journal()
      return undefined
    }
    const row = { name: this.keep(name), requests: 0, refused: 0 }
    this.characters += name.length
    this.rows.set(row.name, row)
    return row
  }
}

function compare(a: Row, b: Row): number {
  return b.refused - a.refused || (a.name < b.name ? -1 : 1)
}
