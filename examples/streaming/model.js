// Stands in for a language model.
import { setTimeout } from 'node:timers/promises'

/** @param {string} text */
export const countTokens = (text) => Math.ceil(text.length / 4)

/**
 * Says the prompt back, a word at a time.
 * @param {string} prompt
 * @returns {AsyncIterable<string>}
 */
export async function* echo(prompt) {
  for (const word of prompt.split(' ')) yield setTimeout(100, `${word} `)
}
