// The usual way to go through a file's lines in Node.
import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'

let requests = 0
for await (const _ of createInterface({ input: createReadStream(process.argv[2]), crlfDelay: Infinity }))
  requests++
console.log(JSON.stringify({ requests }))
