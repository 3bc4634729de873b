export type Bounds = readonly [start: number, end: number]

/** Time cut into consecutive periods. It remembers the last one, where nearly every call falls. */
export class Periods {
  private start = 0
  private end = 0

  constructor(private readonly around: (at: number) => Bounds) {}

  startOf(at: number): number {
    if (at < this.start || at >= this.end) this.seek(at)
    return this.start
  }

  endOf(at: number): number {
    if (at < this.start || at >= this.end) this.seek(at)
    return this.end
  }

  private seek(at: number): void {
    const [start, end] = this.around(at)
    this.start = start
    this.end = end
  }
}

/** Windows of one length, aligned to the epoch. */
export function evenPeriods(windowMs: number): Periods {
  return new Periods((at) => {
    const start = at - (at % windowMs)
    return [start, start + windowMs]
  })
}
