/** The time, the level, the logger, the message and a JSON object, with tabs between them. */
const CONSOLE_LINE = /^(\d[^\t]*)\t([^\t]+)\t(?:([^\t]+)\t)?([^\t]+)\t\{(".*)$/

/** A line of Caddy's `console` format as its `json` format would have it, or `undefined` for any other line. */
export function caddyConsoleToJson(line: string): string | undefined {
  const match = CONSOLE_LINE.exec(line)
  if (match === null) return undefined
  const [, time, level, logger, msg, fields] = match
  // Older versions write the time as seconds with an exponent.
  const ts = Number(time) || time
  return `${JSON.stringify({ ts, level, logger, msg }).slice(0, -1)},${fields}`
}
