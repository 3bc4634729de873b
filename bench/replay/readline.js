// The usual way to go through a file's lines in Node. With `--parse`, each line is also parsed as JSON.
import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'

const [path, flag] = process.argv.slice(2)
const parses = flag === '--parse'
let requests = 0
for await (const line of createInterface({ input: createReadStream(path), crlfDelay: Infinity }))
  if (!parses || JSON.parse(line)) requests++
console.log(JSON.stringify({ requests }))
