import assert from 'node:assert/strict'

/** One call of the app's, and all that it was told. It is also the subject that the limiter is given. */
export class Call {
  cost = 1
  /** `'consume'`, `'peek'`, `'acquire'` or `'run'`. */
  verb = 'consume'
  /** Whether it may be decided without the store even if there is no trouble. */
  mayDegrade = false
  answeredAt = Infinity
  /** When the app let its slots go. */
  releasedAt = Infinity
  /** How often `onDecision` has heard of it. */
  reports = 0
  /** The amounts that it has settled at, by rule name. */
  settled = {}
  unfinished = 0

  constructor(world, process, key) {
    Object.assign(this, { world, process, key, id: `c${world.calls.length}`, madeAt: world.now })
    this.warningsBefore = process.warnings.length
    world.calls.push(this)
  }

  get admitted() {
    return this.verb !== 'peek' && this.decision?.allowed === true
  }

  get waits() {
    return this.verb === 'acquire' || this.verb === 'run'
  }

  /** What a rule said of it, if that rule applied. */
  answerOf(rule) {
    return this.answers?.find(({ name }) => name === rule.name)
  }

  /** What it asks of a rule. A call takes one slot whatever it costs. */
  asked(rule) {
    return rule.algorithm === 'concurrency' ? Math.sign(this.cost) : this.cost
  }

  /** What it was told that it stands charged under a rule, after any settling. */
  charged(rule) {
    if (!this.admitted || !this.answerOf(rule)?.allowed) return 0
    return this.settled[rule.name] ?? this.asked(rule)
  }

  /** The least that it has stood charged since it was admitted. */
  leastCharged(rule) {
    return Math.min(this.charged(rule), this.asked(rule))
  }

  /** Puts it to the limiter. A feature may replace this. */
  async ask(limiter) {
    this.answer(await limiter[this.verb](this, this.cost))
  }

  async make() {
    this.world.tell(this.process, `${this.verb} ${this.id}: key ${this.key}, cost ${this.cost}`)
    await this.track(this.ask(this.process.limiter))
    return this
  }

  answer(decision, error = undefined) {
    const { world, process } = this
    assert.equal(this.answeredAt, Infinity, `${this.id} was answered twice`)
    const asAnswered = JSON.stringify(decision)
    Object.assign(this, { decision, error, asAnswered, answers: decision?.rules, answeredAt: world.now })
    world.tell(process, `answers ${this.id}: ${error?.message ?? ''} ${asAnswered ?? ''}`)
    world.emit('answered', this)
  }

  /** Counts a promise that has to settle before the end. */
  async track(promise) {
    this.unfinished++
    await promise
    this.unfinished--
  }
}
