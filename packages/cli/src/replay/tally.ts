import { ExternalGroupBy } from '../sort/external-group-by.js'

// V8 lets garbage grow to three times what is in use, so each megabyte held here adds four to the peak.
const MAX_NAMES = 25_000
const MAX_CHARACTERS = 2_000_000
const LEADERS = 10

interface Row {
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

/** Exact counts by name, in bounded memory: once it holds as many names as it may, new ones are counted on disk. */
export class Tally {
  private readonly rows = new Map<string, Row>()
  private readonly totals = { names: 0, namesRefused: 0, leaders: [] as Row[] }
  private characters = 0
  private overflow: ExternalGroupBy | undefined = undefined

  /** @param retain gives the string to keep in memory for a new name */
  constructor(private readonly retain: (name: string) => string = (name) => name) {}

  add(name: string, refused: boolean): void {
    const row = this.rows.get(name) ?? this.createRow(name)
    if (row === undefined) {
      this.overflow ??= new ExternalGroupBy()
      this.overflow.add(name, 1, refused ? 1 : 0)
      return
    }
    row.requests++
    if (refused) row.refused++
  }

  /** Adds the names so far to the totals and forgets them. One that came again would be counted as a new name. */
  flush(): void {
    for (const row of this.rows.values()) this.addToTotals(row)
    this.rows.clear()
    this.characters = 0
    this.overflow?.reduce((name) => {
      const row = { name, requests: 0, refused: 0 }
      return {
        add(requests, refused) {
          row.requests += requests
          row.refused += refused
        },
        finish: () => this.addToTotals(row),
      }
    })
    this.overflow = undefined
  }

  total(): Totals {
    this.flush()
    return this.totals
  }

  /** Returns `undefined` if there is no room in memory. */
  private createRow(name: string): Row | undefined {
    if (this.rows.size === MAX_NAMES || this.characters > MAX_CHARACTERS) return undefined
    const row = { name: this.retain(name), requests: 0, refused: 0 }
    this.characters += name.length
    this.rows.set(row.name, row)
    return row
  }

  private addToTotals(row: Row): void {
    const { totals } = this
    totals.names++
    if (row.refused === 0) return
    totals.namesRefused++
    if (totals.leaders.length === LEADERS && compare(row, totals.leaders.at(-1)!) > 0) return
    totals.leaders = [...totals.leaders, row].sort(compare).slice(0, LEADERS)
  }
}

function compare(a: Row, b: Row): number {
  return b.refused - a.refused || (a.name < b.name ? -1 : 1)
}
