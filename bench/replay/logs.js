// Synthetic access logs. The same arguments always give the same file.
import { closeSync, openSync, writeSync } from 'node:fs'

const START_S = Date.UTC(2025, 9, 10) / 1000
const DAY_S = 86_400
const AGENTS = [
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Safari/537.36',
  'Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148',
  'Mozilla/5.0 (X11; Linux x86_64; rv:143.0) Gecko/20100101 Firefox/143.0',
  'curl/8.14.1',
]

function randomSource() {
  let state = 0x2545f491
  return () => {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return (state >>> 0) / 2 ** 32
  }
}

function addressOf(client) {
  return `${11 + (client % 199)}.${(client >> 16) & 255}.${(client >> 8) & 255}.${client & 255}`
}

/** Each gives the second, the client and the path of a line. */
const SHAPES = {
  /** A day of 100,000 clients, a few of them heavy. Lines are up to a minute out of order. */
  ordinary: (index, lines, random) => [
    Math.floor((index / lines) * (DAY_S - 60) + random() * 60),
    Math.floor(100_000 * random() ** 4),
    `/api/v1/items/${Math.floor(random() * 5000)}?page=${index % 7}`,
  ],
  /** The worst for memory: lines in no order, and half with a new client. The rest are refused, on new paths. */
  scattered: (index, _lines, random) => [
    Math.floor(random() * DAY_S),
    index % 2 === 0 ? index : 1,
    `/api/v1/items/${index}`,
  ],
}

const FORMATS = {
  combined() {
    const clocks = Array.from({ length: DAY_S }, (_, second) =>
      new Date(second * 1000).toISOString().slice(11, 19),
    )
    return (second, address, path, agent) =>
      `${address} - - [10/Oct/2025:${clocks[second]} +0000] "GET ${path} HTTP/1.1" 200 5120 "https://www.example.com/catalogue" "${agent}"\n`
  },
  pino: () => (second, address, path, agent) =>
    `{"level":30,"time":${(START_S + second) * 1000},"pid":7,"hostname":"api-1","req":{"id":1,"method":"GET","url":"${path}","headers":{"host":"example.com","user-agent":"${agent}","accept":"*/*"},"remoteAddress":"${address}","remotePort":50000},"res":{"statusCode":200,"headers":{"content-length":"5120"}},"responseTime":4,"msg":"request completed"}\n`,
}

export function writeLog(path, { shape, format, lines }) {
  const random = randomSource()
  const lineOf = FORMATS[format]()
  const file = openSync(path, 'w')
  let text = ''
  for (let index = 0; index < lines; index++) {
    const [second, client, url] = SHAPES[shape](index, lines, random)
    text += lineOf(second, addressOf(client), url, AGENTS[client % AGENTS.length])
    if (text.length < 60_000 && index < lines - 1) continue
    writeSync(file, text, null, 'latin1')
    text = ''
  }
  closeSync(file)
}
