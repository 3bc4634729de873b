import type { Warnings } from '@weirkit/core/internal/runtime'

/** The stack traces that were warned of. No limiter can keep this list, as each request builds a new one. */
const reported = new Set<string>()
const seenOnce = new Set<string>()

/** Notices a limiter that is built inside a request handler, where it would never count past one. */
export class BuildSite {
  /** True until the code that built the limiter has returned. No new request can arrive that soon. */
  running = true
  private readonly stack = new Error().stack ?? ''

  constructor(
    private readonly warnings: Warnings,
    handlerFrame: RegExp | undefined,
  ) {
    if (handlerFrame?.test(this.stack)) this.report()
    Promise.resolve().then(() => {
      this.running = false
    })
  }

  /** For fetch handlers, where a test may call a new limiter at once, and Workers may build it on first use. */
  reportIfRepeated(): void {
    this.running = false
    if (seenOnce.has(this.stack)) this.report()
    seenOnce.add(this.stack)
  }

  report(): void {
    if (reported.has(this.stack)) return
    reported.add(this.stack)
    this.warnings.emit(
      'WEIRKIT_BUILT_PER_REQUEST',
      'A limiter was built inside a request handler, so each request gets a new one and nobody is limited. Build it once, when the app starts.',
    )
  }
}
