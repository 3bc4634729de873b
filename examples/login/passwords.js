// Stands in for your user table. It has one account: demo@example.com, with the password 'open sesame'.
import { randomBytes, scrypt, scryptSync, timingSafeEqual } from 'node:crypto'
import { promisify } from 'node:util'

const salt = randomBytes(16)
const hashes = new Map([['demo@example.com', scryptSync('open sesame', salt, 32)]])

/**
 * @param {string} account
 * @param {string} password
 */
export async function isPasswordOf(account, password) {
  const given = /** @type {Buffer} */ (await promisify(scrypt)(password, salt, 32))
  const known = hashes.get(account)
  return known !== undefined && timingSafeEqual(given, known)
}
