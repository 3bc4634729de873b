export const MINUTES = 60

interface Counts {
  readonly minute: number
  decisions: number
  refusals: number
}

/** Decisions and refusals in each of the last 60 minutes. */
export class Series {
  /** A minute's place is its number since the epoch, modulo 60. */
  private readonly ring: (Counts | undefined)[] = Array.from({ length: MINUTES })
  private latest: Counts | undefined = undefined

  add(minute: number, isRefusal: boolean): void {
    if (this.latest?.minute !== minute) {
      this.latest = this.countsOf(minute)
      this.ring[minute % MINUTES] = this.latest
    }
    this.latest.decisions++
    if (isRefusal) this.latest.refusals++
  }

  /** The counts of the hour that ends with `minute`, oldest first. */
  until(minute: number): { decisions: number[]; refusals: number[] } {
    const hour = Array.from({ length: MINUTES }, (_, index) => this.countsOf(minute - MINUTES + 1 + index))
    return { decisions: hour.map((each) => each.decisions), refusals: hour.map((each) => each.refusals) }
  }

  private countsOf(minute: number): Counts {
    const counts = this.ring[minute % MINUTES]
    return counts?.minute === minute ? counts : { minute, decisions: 0, refusals: 0 }
  }
}
