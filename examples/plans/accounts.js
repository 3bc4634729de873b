// Stands in for your database.

const PLANS = {
  free: { perSecond: 10, perDay: 1000, perOrganisation: 1500 },
  pro: { perSecond: 100, perDay: 50_000, perOrganisation: 200_000 },
}

/** @typedef {{ id: string, organisation: string }} User */

export class Accounts {
  /** @type {Map<string, User>} */
  #byApiKey = new Map([
    ['key-1', { id: 'user-1', organisation: 'org-1' }],
    ['key-2', { id: 'user-2', organisation: 'org-1' }],
    ['key-3', { id: 'user-3', organisation: 'org-2' }],
  ])
  /** @type {Set<string>} */
  #paying = new Set()

  /** @param {string} apiKey */
  async authenticate(apiKey) {
    return this.#byApiKey.get(apiKey)
  }

  /** @param {User} user */
  async planOf(user) {
    return this.#paying.has(user.organisation) ? PLANS.pro : PLANS.free
  }

  /** @param {User} user */
  async upgrade(user) {
    this.#paying.add(user.organisation)
  }
}
