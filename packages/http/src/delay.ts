import { MAX_TIMER_MS } from '@weirkit/core/internal/runtime'

/** Resolves to true after `delayMs`, or to false as soon as the listener given to `onLeave` is called. */
export function holdUnless(onLeave: (listener: () => void) => void, delayMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    let timer: ReturnType<typeof setTimeout>
    const wait = (leftMs: number) => {
      const next = leftMs > MAX_TIMER_MS ? () => wait(leftMs - MAX_TIMER_MS) : () => resolve(true)
      timer = setTimeout(next, Math.min(leftMs, MAX_TIMER_MS))
    }
    wait(delayMs)
    onLeave(() => {
      clearTimeout(timer)
      resolve(false)
    })
  })
}
