import { createContext, runInContext } from 'node:vm'

/**
 * A runtime as strict as Cloudflare Workers: the language and a few Web globals, with no `process`,
 * `Buffer` or `WeakRef`. Randomness and timers throw until `beginRequest`, as they do there outside a request.
 */
export function bareRuntime() {
  let inRequest = false
  const tooEarly = []
  const onlyInRequest =
    (name, call) =>
    (...args) => {
      if (inRequest) return call(...args)
      tooEarly.push(name)
      throw new Error(`${name} was called before the first request.`)
    }
  // A timer on the Web is a number, with no `unref`.
  const timer = (name, start) => onlyInRequest(name, (...args) => Number(start(...args).unref()))

  const context = createContext({
    crypto: {
      getRandomValues: onlyInRequest('crypto.getRandomValues', (array) => crypto.getRandomValues(array)),
      randomUUID: onlyInRequest('crypto.randomUUID', () => crypto.randomUUID()),
    },
    setTimeout: timer('setTimeout', setTimeout),
    setInterval: timer('setInterval', setInterval),
    performance: { now: () => performance.now() },
    clearTimeout,
    clearInterval,
    queueMicrotask,
    atob,
    btoa,
    TextDecoder,
    TextEncoder,
    URL,
  })
  const run = (code) => runInContext(code, context)
  run('delete globalThis.WeakRef; delete globalThis.FinalizationRegistry')
  run('Math').random = onlyInRequest('Math.random', Math.random)

  return {
    context,
    run,
    /** What was called too early, even if the error was caught. */
    tooEarly,
    beginRequest() {
      inRequest = true
    },
  }
}
