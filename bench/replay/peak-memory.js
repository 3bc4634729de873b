// Loaded before a program with --import: prints its peak resident memory, in bytes, as it exits.
import { writeSync } from 'node:fs'

process.on('exit', () => writeSync(2, String(process.resourceUsage().maxRSS * 1024)))
