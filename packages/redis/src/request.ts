import type { Check } from '@weirkit/core/internal'
import type { Question } from './protocol.js'
import type { Place, StoredRule } from './rule.js'

/** Gathers operations into one call of the script, as `protocol.ts` describes. Lua counts from 1. */
export class Request {
  readonly keys: string[]
  private readonly keyPositions = new Map<string, number>()
  private readonly rules: StoredRule[] = []
  /** For each rule, its last check and the position of that question. Most calls ask the same. */
  private readonly lastChecks: (Check | undefined)[] = []
  private readonly lastPositions: number[] = []
  private readonly questions: string[] = []
  private operations = ''

  constructor(receiptKey: string) {
    this.keys = [receiptKey]
  }

  /** Starts an operation on `count` keys. */
  begin(verb: number, count: number): void {
    this.operations += `,${verb},${count}`
  }

  add(place: Place, question: Question): void {
    const position = this.questions.push(JSON.stringify({ rule: this.indexOf(place.rule) + 1, ...question }))
    this.pair(place.key, position)
  }

  addCheck(place: Place, check: Check): void {
    const { limit, capacity, cost } = check
    const index = this.indexOf(place.rule)
    const last = this.lastChecks[index]
    if (last === undefined || last.cost !== cost || last.limit !== limit || last.capacity !== capacity) {
      const question = `{"rule":${index + 1},"limit":${limit},"capacity":${capacity},"cost":${cost}}`
      this.lastChecks[index] = check
      this.lastPositions[index] = this.questions.push(question)
    }
    this.pair(place.key, this.lastPositions[index]!)
  }

  /** @param times where on Redis's clock calendars may be needed */
  argument(deadline: number, firstEpoch: number, times: readonly number[]): string {
    const rules = this.rules.map((rule) => rule.describe(times)).join()
    return `[${deadline},${firstEpoch},[${rules}],[${this.questions.join()}],[${this.operations.slice(1)}]]`
  }

  private indexOf(rule: StoredRule): number {
    const index = this.rules.indexOf(rule)
    return index < 0 ? this.rules.push(rule) - 1 : index
  }

  private pair(key: string, question: number): void {
    let position = this.keyPositions.get(key)
    if (position === undefined) {
      position = this.keys.push(key)
      this.keyPositions.set(key, position)
    }
    this.operations += `,${position},${question}`
  }
}
