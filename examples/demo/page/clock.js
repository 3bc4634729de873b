/** The server's time, as near as the page can tell. Window edges fall by that clock, not the browser's. */
export class ServerClock {
  #offsetMs

  /** @param {number} serverNow */
  constructor(serverNow) {
    this.#offsetMs = serverNow - Date.now()
  }

  now() {
    return Date.now() + this.#offsetMs
  }

  /**
   * A time that the server reports has already passed, so it can only show that this clock is slow.
   *
   * @param {number} reportedAt
   */
  catchUp(reportedAt) {
    this.#offsetMs += Math.max(reportedAt - this.now(), 0)
  }

  /** @param {number} at */
  async waitUntil(at) {
    const waitMs = at - this.now()
    if (waitMs > 0) await new Promise((resolve) => setTimeout(resolve, waitMs))
  }
}
