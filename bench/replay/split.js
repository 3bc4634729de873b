// The yardstick: read a file and split it into lines. This is quicker than node:readline.
import { createReadStream } from 'node:fs'

let requests = 0
let rest = ''
for await (const chunk of createReadStream(process.argv[2], 'utf8')) {
  const lines = (rest + chunk).split('\n')
  rest = lines.pop()
  requests += lines.length
}
console.log(JSON.stringify({ requests }))
