import { randomUUID } from 'node:crypto'
import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { codedError, messageOf } from '../library.js'

/** A file that loses its name as soon as it is open, so nothing is left however the process ends. */
export class TempFile {
  size = 0
  private readonly descriptor: number

  constructor() {
    const path = join(tmpdir(), `weirkit-${randomUUID()}`)
    this.descriptor = explained(() => openSync(path, 'wx+', 0o600))
    explained(() => unlinkSync(path))
  }

  append(bytes: Uint8Array, length: number): void {
    for (let done = 0; done < length; ) {
      done += explained(() => writeSync(this.descriptor, bytes, done, length - done, this.size + done))
    }
    this.size += length
  }

  read(into: Uint8Array, length: number, position: number): void {
    for (let done = 0; done < length; ) {
      done += explained(() => {
        const count = readSync(this.descriptor, into, done, length - done, position + done)
        if (count === 0) throw new Error('it ended early')
        return count
      })
    }
  }

  close(): void {
    closeSync(this.descriptor)
  }
}

function explained<T>(operation: () => T): T {
  try {
    return operation()
  } catch (error) {
    throw codedError(
      'WEIRKIT_TEMP_FILE',
      `A large log is sorted on disk, and a temporary file in ${tmpdir()} failed: ${messageOf(error)}. Set TMPDIR (on Windows, TEMP) to a writable folder with about as much room as the logs.`,
    )
  }
}
