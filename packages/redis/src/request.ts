import { type Amounts, HEADER_LENGTH, type Particulars } from './protocol.js'
import type { Place, StoredRule } from './rule.js'

/** What a request holds so far for the rules of one id. */
interface Section {
  readonly id: string
  /** By the tail of the key, which is much quicker to look up than all of it. */
  readonly keyPositions: Map<string, number>
  /** The last plain question, and its position. Most calls ask the same again. */
  rule: StoredRule | undefined
  verb: number
  amounts: Amounts | undefined
  position: number
}

/** Gathers operations into one call of the script, as `protocol.ts` describes. Lua counts from 1. */
export class Request {
  readonly keys: string[]
  private readonly sections: Section[] = []
  private readonly steps: number[] = []
  private questions = ''
  private lastQuestion = HEADER_LENGTH

  /** @param times where on Redis's clock calendars may be needed */
  constructor(
    receiptKey: string,
    private readonly times: readonly number[],
  ) {
    this.keys = [receiptKey]
  }

  /** Starts an operation on `count` keys. */
  begin(count: number): void {
    this.steps.push(count)
  }

  add(verb: number, place: Place, amounts: Amounts, particulars: Particulars | undefined): void {
    const { rule, tail } = place
    const section = this.sectionOf(rule.spec.id)
    let keyPosition = section.keyPositions.get(tail)
    if (keyPosition === undefined) {
      keyPosition = this.keys.push(place.key)
      section.keyPositions.set(tail, keyPosition)
    }
    if (
      particulars !== undefined ||
      section.rule !== rule ||
      section.verb !== verb ||
      differ(section.amounts!, amounts)
    ) {
      this.questions += `,${rule.question(verb, amounts, particulars, this.times)}`
      section.rule = particulars === undefined ? rule : undefined
      section.verb = verb
      section.amounts = amounts
      section.position = ++this.lastQuestion
    }
    this.steps.push(keyPosition, section.position)
  }

  arguments(deadline: number, id: number, receiptMs: number): string[] {
    return [`[${deadline},${id},"${receiptMs}"${this.questions}]`, String.fromCharCode(...this.steps)]
  }

  private sectionOf(id: string): Section {
    for (const section of this.sections) if (section.id === id) return section
    const section = { id, keyPositions: new Map(), rule: undefined, verb: 0, amounts: undefined, position: 0 }
    this.sections.push(section)
    return section
  }
}

function differ(a: Amounts, b: Amounts): boolean {
  return a.cost !== b.cost || a.limit !== b.limit || a.capacity !== b.capacity
}
