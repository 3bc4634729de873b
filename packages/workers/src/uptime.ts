/** Real time, on a clock that never steps and is the same in every thread and process of a machine. */
export function uptimeMs(): number {
  const [seconds, nanoseconds] = process.hrtime()
  return seconds * 1000 + Math.floor(nanoseconds / 1e6)
}
