/** How long a response's `Retry-After` says to wait, or `undefined` if it has none that can be read. */
export function retryAfterMs({ headers }: Response): number | undefined {
  const value = headers.get('retry-after') ?? ''
  if (/^\d+(\.\d+)?$/.test(value)) return Math.ceil(Number(value) * 1000)
  const at = httpDate(value)
  // The server's own time keeps the wait right when our clock differs from its.
  return at === undefined ? at : Math.max(at - (httpDate(headers.get('date') ?? '') ?? Date.now()), 0)
}

/** `Date.parse` alone would find a date in '-1', and read HTTP's oldest format as local time. */
function httpDate(text: string): number | undefined {
  if (!/^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)/.test(text)) return undefined
  const at = Date.parse(/\d\d:\d\d \d{4}$/.test(text) ? `${text} GMT` : text)
  return Number.isNaN(at) ? undefined : at
}
