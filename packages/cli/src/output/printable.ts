/** Controls, and the invisible characters that reorder or hide the text around them. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu

function escaped(character: string): string {
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'))
  return `\\u${units.join('\\u')}`
}

/** Text from a log, with whatever could act on a terminal or a page spelt out. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escaped)
}

/** `printable`, cut to at most `length` characters. */
export function excerpt(text: string, length: number): string {
  const characters = [...printable(text.slice(0, length * 2))]
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : characters.join('')
}

/** JSON that parses to the same values, and is safe to show. `stringify` leaves C1 and bidi controls raw. */
export function jsonOf(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2).split('\n').map(printable).join('\n')}\n`
}
