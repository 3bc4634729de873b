#!/usr/bin/env node
import { runCommand } from './command.js'
import type { CodedError } from './library.js'
import { printable } from './output/printable.js'
import { Progress } from './progress.js'

const EXIT_FAILED = 1
const EXIT_USAGE = 2

/** Exits by force, because a config module may have left a connection or a timer open. */
function finish(stream: NodeJS.WriteStream, text: string, exitCode: number): void {
  stream.write(text, (error) => {
    // A reader that has seen enough, as `head` does, is no failure.
    if (!error || (error as CodedError).code === 'EPIPE' || stream === process.stderr) process.exit(exitCode)
    finish(process.stderr, `weirkit: Can't write the result: ${error.message}\n`, EXIT_FAILED)
  })
}

// A failed write is handled by its callback, in `finish`.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})

const progress = new Progress(process.stderr)
try {
  const output = await runCommand(process.argv.slice(2), progress).finally(() => progress.clear())
  finish(process.stdout, output, 0)
} catch (error) {
  const { code, message } = error as CodedError
  // Anything else is a fault of ours, and its stack is worth having.
  if (!String(code).startsWith('WEIRKIT_')) throw error
  const text = `weirkit: ${message.split('\n').map(printable).join('\n')} (${code})\n`
  finish(process.stderr, text, code === 'WEIRKIT_USAGE' ? EXIT_USAGE : EXIT_FAILED)
}
