import { memoryStore } from '@weirkit/core'
import { Check, CompiledRule, remoteStore, Warnings } from '@weirkit/core/internal/stores'

/**
 * A backend that counts in memory, and answers only as the test lets it. `mode` is `'up'`, `'frozen'`
 * (requests wait for `thaw`) or `'broken'` (they fail at once).
 */
export class Puppet {
  mode = 'up'
  skewMs = 0
  now = () => Date.now() + this.skewMs
  badKey = undefined
  requests = []
  held = []
  ledger = memoryStore().connect({ clock: () => this.now(), warnings: new Warnings() })

  store(settings) {
    return remoteStore('puppet', this, { timeoutMs: 250, replicas: 1, ...settings })
  }

  thaw() {
    this.mode = 'up'
    for (const work of this.held.splice(0)) work()
  }

  /** What the store itself has left for a key, under the first rule opened. */
  left(key, limit) {
    const check = new Check(this.rule, key, limit * 1000, limit * 1000, 0)
    this.ledger.decide([check], true)
    return check.available / 1000
  }

  request(name, work) {
    this.requests.push(name)
    return new Promise((resolve, reject) => {
      if (this.mode === 'broken') reject(new Error('The line is broken.'))
      else if (this.mode === 'frozen') this.held.push(() => resolve(work()))
      else resolve(work())
    })
  }

  open(spec, table) {
    this.rule ??= new CompiledRule(spec, table)
  }

  decide(call) {
    this.request('decide', () => {
      if (call.checks[0].key === this.badKey) return call.failedAlone(new Error('Not a count.'))
      this.ledger.decide(call.checks, call.peek)
      call.answered()
    }).catch((error) => call.failed(error))
  }

  adjust = (adjustments) => this.request('adjust', () => this.ledger.adjust(adjustments))
  reset = (rule, key) => this.request('reset', () => this.ledger.reset(rule, key))
  ban = (rule, key, ms) => this.request('ban', () => this.ledger.ban(rule, key, ms))
  probe = () => this.request('probe', () => {})
  close = () => this.ledger.close()
}
