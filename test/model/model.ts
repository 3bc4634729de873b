// A second limiter, written from the documented behaviour alone and as naively as possible: BigInt
// throughout, every charge kept in a list, and every wait found by searching through time.

const DAY = 86_400_000n
const MAX_AMOUNT = 4n * 10n ** 15n
const MAX_WAIT = 4n * 10n ** 15n

const min = (a, b) => (a < b ? a : b)
const max = (a, b) => (a > b ? a : b)
const sum = (charges) => charges.reduce((total, charge) => total + charge.amount, 0n)

/** Thousandths, rounded up, read from the cost's decimal digits. */
export function thousandths(cost) {
  if (cost >= 4e12) return MAX_AMOUNT
  const [whole, fraction = ''] = String(cost).split('.')
  return BigInt(whole + fraction.padEnd(3, '0').slice(0, 3)) + (fraction.length > 3 ? 1n : 0n)
}

/** The first time in (from, from + span] at which `holds`, or from + span. */
function firstTime(from, span, holds) {
  let [low, high] = [from, from + span]
  while (high - low > 1n) {
    const middle = (low + high) / 2n
    if (holds(middle)) high = middle
    else low = middle
  }
  return high
}

const formats = new Map()

/** A label that is equal for two times in the same local day, week or month. */
function calendarLabel({ period, timeZone }, time) {
  if (!formats.has(timeZone)) formats.set(timeZone, new Intl.DateTimeFormat('sv-SE', { timeZone }))
  const date = formats.get(timeZone).format(Number(time))
  if (period === 'day') return date
  if (period === 'month') return date.slice(0, 7)
  return Math.floor((Date.parse(date) - Date.parse('1970-01-05')) / (7 * 86_400_000))
}

/** One key under one rule. */
class Account {
  time = 0n
  charges = []
  /** Buckets: the level at `time`, multiplied by the window. */
  level = 0n
  rate = 0n
  bannedUntil = 0n
  lockouts = 0

  constructor(rule) {
    this.rule = rule
    this.window = BigInt(rule.window ?? 1)
    this.isBucket = rule.algorithm.endsWith('bucket')
  }

  copy() {
    return Object.assign(new Account(this.rule), this)
  }

  /** What is spent at `time`, multiplied by the window so that it is whole. */
  scaledSpent(time) {
    const { window, charges, rule } = this
    const inWindow = (index) => sum(charges.filter((charge) => charge.at / window === index))
    switch (rule.algorithm) {
      case 'fixed-window':
        return inWindow(time / window) * window
      case 'sliding-window':
        return inWindow(time / window) * window + inWindow(time / window - 1n) * (window - (time % window))
      case 'sliding-log':
        return sum(charges.filter((charge) => time < charge.at + window)) * window
      case 'calendar': {
        const label = calendarLabel(rule, time)
        return sum(charges.filter((charge) => calendarLabel(rule, charge.at) === label))
      }
      case 'concurrency':
        return sum(charges)
      default:
        return max(this.level - (time - this.time) * this.rate, 0n)
    }
  }

  moveTo(now) {
    const time = max(now, this.time)
    if (this.isBucket) this.level = this.scaledSpent(time)
    this.time = time
    if (time >= this.banForgottenAt()) [this.bannedUntil, this.lockouts] = [0n, 0]
    if (this.scaledSpent(time) === 0n) this.clearCount()
  }

  banForgottenAt() {
    return this.bannedUntil + (this.lockouts > 0 ? DAY : 0n)
  }

  clearCount() {
    this.charges = []
    this.level = 0n
  }

  isBlankAt(time) {
    return this.scaledSpent(max(time, this.time)) === 0n && max(time, this.time) >= this.banForgottenAt()
  }

  fits(amount, capacity, time = this.time) {
    return amount === 0n || this.scaledSpent(time) + amount * this.window <= capacity * this.window
  }

  charge(amount) {
    const charge = { at: this.time, amount }
    this.charges = [...this.charges, charge]
    if (this.isBucket) this.level += amount * this.window
    return charge
  }

  /** What the cap on debt applies to. */
  current() {
    if (this.rule.algorithm !== 'sliding-window')
      return (this.scaledSpent(this.time) + this.window - 1n) / this.window
    return sum(this.charges.filter((charge) => charge.at / this.window === this.time / this.window))
  }

  /** No wait is longer than this. */
  horizon() {
    if (this.isBucket) return MAX_WAIT
    return this.rule.algorithm === 'calendar' ? 32n * DAY : 2n * this.window
  }

  resetAt(now) {
    const { rule, time, window } = this
    switch (rule.algorithm) {
      case 'fixed-window':
      case 'sliding-window':
        return (time / window + 1n) * window
      case 'sliding-log': {
        const oldest = this.charges.find((charge) => charge.amount > 0n && time < charge.at + window)
        return oldest ? oldest.at + window : time
      }
      case 'calendar':
        return firstTime(time, this.horizon(), (t) => calendarLabel(rule, t) !== calendarLabel(rule, time))
      case 'concurrency':
        return now
      default:
        return this.level === 0n ? time : firstTime(time, MAX_WAIT, (t) => this.scaledSpent(t) === 0n)
    }
  }
}

/**
 * Rules are `{ name, algorithm, window?, period?, timeZone?, ban?, shadow? }`, with durations in ms.
 * A call gives, for each rule, `{ key, limit, burst?, cost }`.
 */
export class Model {
  accounts = new Map()

  /**
   * Without `storesRefusals`, a refused call leaves no trace on a key unless it starts a lockout or raises the rate.
   * That shows only once the clock steps back.
   */
  constructor(rules, storesRefusals = true) {
    this.rules = rules
    this.storesRefusals = storesRefusals
  }

  /** A copy of a key's account, brought up to `now`. */
  open(rule, key, now) {
    const account = this.accounts.get(`${rule.name} ${key}`)?.copy() ?? new Account(rule)
    account.moveTo(now)
    return account
  }

  /** A key that holds nothing is forgotten, and its time with it. */
  keep(rule, key, account) {
    if (account.isBlankAt(account.time)) this.accounts.delete(`${rule.name} ${key}`)
    else this.accounts.set(`${rule.name} ${key}`, account)
  }

  /** Whether a store would be free to drop some key by now, though no call has told it to. */
  hasExpiredKeys(now) {
    return [...this.accounts.values()].some((account) => account.isBlankAt(BigInt(now)))
  }

  decide(call, clock, peek) {
    const now = BigInt(clock)
    const parts = this.rules.map((rule, index) => {
      const { key, limit, burst = limit, cost } = call[index]
      const account = this.open(rule, key, now)
      const capacity = limit === 0 ? 0n : BigInt(burst) * 1000n
      const amount = thousandths(cost)
      const raises = account.scaledSpent(account.time) > 0n && BigInt(limit) * 1000n > account.rate
      account.rate = max(account.rate, BigInt(limit) * 1000n)
      let reason: unknown
      if (amount > capacity) reason = 'too-costly'
      else if (account.time < account.bannedUntil) reason = 'banned'
      else if (!account.fits(amount, capacity)) reason = 'limit'
      return {
        rule,
        key,
        account,
        limit,
        capacity,
        amount,
        reason,
        raises,
        delay: 0n,
        charge: undefined,
        open: true,
      }
    })
    const enforced = parts.filter((part) => !part.rule.shadow)
    const allowed = enforced.every((part) => !part.reason)
    const hopeless = enforced.some((part) => part.reason === 'too-costly')

    for (const part of parts) {
      const { rule, account } = part
      if (allowed && !part.reason && part.amount > 0n) {
        account.rate = BigInt(part.limit) * 1000n
        if (rule.algorithm === 'leaky-bucket') part.delay = account.resetAt(now) - account.time
        if (!peek) part.charge = account.charge(part.amount)
      }
      const locksOut = part.reason === 'limit' && rule.ban && !rule.shadow && !peek && !hopeless
      if (locksOut) {
        account.bannedUntil =
          account.time + BigInt(rule.ban[Math.min(account.lockouts++, rule.ban.length - 1)])
        part.reason = 'banned'
      }
      const isStored = allowed || locksOut || part.raises || this.storesRefusals
      if (!peek && isStored) this.keep(rule, part.key, account)
    }

    const reports = parts.map((part) => report(part, now))
    const candidates = reports.filter((each) => !each.shadow && each.allowed === allowed)
    const share = (each) => (each.limit === 0 ? 0 : each.remaining / each.limit)
    const [lead] = candidates.sort((a, b) =>
      allowed ? share(a) - share(b) : b.retryAfterMs - a.retryAfterMs || 0,
    )
    const expected = {
      allowed,
      reason: parts[reports.indexOf(lead)]?.reason,
      rule: lead?.name ?? '',
      limit: lead?.limit ?? Infinity,
      remaining: lead?.remaining ?? Infinity,
      resetAt: lead?.resetAt ?? clock,
      retryAfterMs: lead?.retryAfterMs ?? 0,
      delayMs: Math.max(0, ...enforced.map((part) => Number(part.delay))),
      degraded: false,
      rules: reports,
    }
    return { expected, receipt: allowed && !peek ? parts : [] }
  }

  /** `costs` has a cost for each rule to settle, by name. */
  settle(receipt, costs, clock) {
    for (const part of receipt) {
      if (costs[part.rule.name] === undefined || !part.open) continue
      this.change(part, thousandths(costs[part.rule.name]), clock)
    }
  }

  release(receipt, clock) {
    for (const part of receipt) if (part.rule.algorithm === 'concurrency') this.change(part, 0n, clock)
  }

  change(part, amount, clock) {
    const slots = part.rule.algorithm === 'concurrency'
    if (part.reason || (slots && part.amount === 0n)) return
    const delta = amount - part.amount
    Object.assign(part, { amount, open: false })
    if (delta === 0n) return

    const account = this.open(part.rule, part.key, BigInt(clock))
    const stillCounts = account.charges.includes(part.charge)
    if (account.charges.length === 0) account.rate = BigInt(part.limit || 1) * 1000n
    const room = MAX_AMOUNT - account.current()
    if (delta < 0n || slots) {
      if (stillCounts) part.charge.amount += min(delta, room)
      if (stillCounts && account.isBucket) account.level = max(account.level + delta * account.window, 0n)
    } else if (room > 0n) {
      account.charge(min(delta, room))
    }
    account.moveTo(0n)
    this.keep(part.rule, part.key, account)
  }

  reset(rule, key) {
    this.accounts.delete(`${rule.name} ${key}`)
  }

  ban(rule, key, durationMs, clock) {
    const account = this.open(rule, key, BigInt(clock))
    account.bannedUntil = max(account.bannedUntil, account.time + BigInt(durationMs))
    this.keep(rule, key, account)
  }
}

function report({ rule, account, capacity, amount, reason }, now) {
  const banned = account.time < account.bannedUntil
  const left = capacity * account.window - account.scaledSpent(account.time)
  let resetAt = account.resetAt(now)
  if (reason === 'limit' || reason === 'banned') {
    if (account.fits(amount, capacity)) resetAt = now
    else if (rule.algorithm === 'concurrency') resetAt = now + 1000n
    else resetAt = firstTime(account.time, account.horizon(), (time) => account.fits(amount, capacity, time))
    if (banned) resetAt = max(resetAt, account.bannedUntil)
  }
  const wait = reason === 'too-costly' ? Infinity : Number(resetAt - now)
  return {
    name: rule.name,
    allowed: !reason,
    limit: Number(capacity / 1000n),
    remaining: banned ? 0 : Number(max(left, 0n) / account.window / 1000n),
    resetAt: Number(resetAt),
    retryAfterMs: reason ? wait : 0,
    shadow: rule.shadow ?? false,
  }
}
