import { memoryStore } from '@weirkit/core'
import { Check, CompiledRule } from '@weirkit/core/internal'
import { codedError } from '@weirkit/core/internal/options'
import { Warnings } from '@weirkit/core/internal/runtime'
import { remoteStore } from '@weirkit/core/internal/stores'

/**
 * A transport to a store in memory, which answers only as the test lets it. `mode` is `'up'`, `'frozen'`
 * (batches wait for `thaw`) or `'broken'` (they fail at once).
 */
export class FakeTransport {
  kind = 'fake'
  maxCommands = 32
  maxKeys = Infinity
  leasesSlots = false
  cachesRefusals = false

  mode = 'up'
  latencyMs = 0
  skewMs = 0
  now = () => Date.now() + this.skewMs
  badKey = undefined
  /** The kind of each command that has been sent. */
  requests = []
  held = []
  memory = memoryStore().connect({ clock: () => this.now(), warnings: new Warnings() })
  rules = new Map()

  store(options) {
    return remoteStore(this, { ...options })
  }

  thaw() {
    this.mode = 'up'
    for (const resume of this.held.splice(0)) resume()
  }

  /** What the store itself has left for a key, under the first rule opened. */
  left(key, limit) {
    const [rule] = this.rules.values()
    const check = new Check(rule, key, limit * 1000, limit * 1000, 0)
    this.memory.decide([check], true)
    return check.available / 1000
  }

  open(spec) {
    this.rules.set(spec, new CompiledRule(spec, this.memory.open(spec)))
  }

  partitionOf = () => 0
  modeOf = () => this.mode
  maxInFlight = () => 4
  advise = () => ''

  async send(batch) {
    this.requests.push(...batch.commands.map((command) => command.kind))
    const mode = this.modeOf(batch.partition)
    if (mode === 'broken') throw new Error('The line is broken.')
    if (mode === 'frozen') await new Promise((resume) => this.held.push(resume))
    if (this.latencyMs > 0) await new Promise((resume) => setTimeout(resume, this.latencyMs))
    for (const command of batch.commands) this.run(command, batch)
  }

  run(command, batch) {
    const { memory, rules } = this
    const stored = (check) =>
      Object.assign(Object.create(Check.prototype), check, { rule: rules.get(check.rule.spec) })
    if (command.kind === 'decide') {
      if (command.checks[0].key === this.badKey) {
        batch.reject(command, codedError('WEIRKIT_UNREADABLE_KEY', 'Not a count.'))
        return
      }
      const answers = command.checks.map(stored)
      memory.decide(answers, command.mode === 'peek' || command.mode === 'refused-part')
      for (const [i, check] of command.checks.entries())
        Object.assign(check, answers[i], { rule: check.rule })
    } else if (command.kind === 'adjust')
      memory.adjust([{ check: stored(command.check), delta: command.delta }])
    else if (command.kind === 'reset') memory.reset(rules.get(command.rule.spec), command.key)
    else if (command.kind === 'ban') memory.ban(rules.get(command.rule.spec), command.key, command.durationMs)
  }
}
