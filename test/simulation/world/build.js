// The built code that is simulated. `WEIRKIT_BUILD` names a copy of `dist/esm`, such as one with a planted bug.
import { fileURLToPath, pathToFileURL } from 'node:url'

export const BUILD = process.env.WEIRKIT_BUILD ?? fileURLToPath(new URL('../../../dist/esm', import.meta.url))

/** Imports a built file, such as `'core/index.js'`. */
export const built = (path) => import(pathToFileURL(`${BUILD}/${path}`))
