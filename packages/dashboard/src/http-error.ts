/** A request that the dashboard won't carry out. Its message is shown on the page. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message)
  }
}
