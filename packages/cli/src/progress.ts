const REDRAW_MS = 100
const ERASE_LINE = '\r\x1b[K'

/** One line that says how far the work is. It is drawn only on a terminal. */
export class Progress {
  private drawnAt = -Infinity

  constructor(private readonly stream: NodeJS.WriteStream) {}

  /** @param share how much is done, from 0 to 1, or `NaN` if that is unknown */
  show(activity: string, requests: number, share: number): void {
    const { stream } = this
    if (!stream.isTTY || process.env.TERM === 'dumb' || performance.now() - this.drawnAt < REDRAW_MS) return
    this.drawnAt = performance.now()
    const percent = Number.isFinite(share) ? ` ${Math.min(Math.floor(share * 100), 100)}%` : ''
    const text = `${activity}${percent}, ${requests.toLocaleString('en-US')} requests`
    stream.write(ERASE_LINE + text.slice(0, (stream.columns || 80) - 1))
  }

  clear(): void {
    if (this.drawnAt !== -Infinity) this.stream.write(ERASE_LINE)
    this.drawnAt = -Infinity
  }
}
