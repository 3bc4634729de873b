export const MINUTES = 60

/** Decisions and refusals in each of the last 60 minutes. */
export class Series {
  // These are rings: a minute's place is its number since the epoch, modulo 60.
  private readonly minutes = new Float64Array(MINUTES)
  private readonly decisions = new Float64Array(MINUTES)
  private readonly refusals = new Float64Array(MINUTES)

  add(minute: number, isRefusal: boolean): void {
    const place = minute % MINUTES
    if (this.minutes[place] !== minute) {
      this.minutes[place] = minute
      this.decisions[place] = 0
      this.refusals[place] = 0
    }
    this.decisions[place]!++
    if (isRefusal) this.refusals[place]!++
  }

  /** The counts of the hour that ends with `minute`, oldest first. */
  until(minute: number): { decisions: number[]; refusals: number[] } {
    const read = (ring: Float64Array) =>
      Array.from({ length: MINUTES }, (_, index) => {
        const wanted = minute - MINUTES + 1 + index
        return this.minutes[wanted % MINUTES] === wanted ? ring[wanted % MINUTES]! : 0
      })
    return { decisions: read(this.decisions), refusals: read(this.refusals) }
  }
}
