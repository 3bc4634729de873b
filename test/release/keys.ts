// Keys whose stored form is pinned, by a title that is short enough to read in `recorded/`.

const letters = (length) => Array.from({ length }, (_, index) => (index % 36).toString(36)).join('')
const ofLengths = (prefix, lengths) =>
  lengths.map((length) => [`${length} characters from "${prefix}"`, prefix + letters(length - prefix.length)])

export const KEYS = Object.fromEntries([
  ['a word', 'ann'],
  ['empty', ''],
  ['a number', 42],
  ['a fraction', -1.5],
  ['a large number', 1e21],
  ['printable ASCII', String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index))],
  ['control characters', '\0\t\r\n\x7f'],
  ['Latin-1', 'é\x80ÿ'],
  ['beyond Latin-1', 'Ā日本\uffff'],
  ['a surrogate pair', '😀'],
  ['a lone high surrogate', 'a\ud800'],
  ['a lone low surrogate', 'a\udc00'],
  ['a tilde later on', 'a~'],
  ['a digest', '~crS7pYmKq1efCoAdZwuu5dOAPGRoKib7_zRdsxHHOFE'],
  ['a tilde and a lone high surrogate', '~\ud800'],
  ['a tilde and a lone low surrogate', '~\udc00'],
  ['a tilde and a replacement character', '~\ufffd'],
  ['a tilde and a NUL', '~\0'],
  ['long, ending in a', `${letters(200)}a`],
  ['long, ending in b', `${letters(200)}b`],
  ['long, ending in a lone surrogate', `${letters(200)}\udbff`],
  ['long, with every bit set', '\uffff'.repeat(129)],
  ['64 surrogate pairs', '😀'.repeat(64)],
  ['65 surrogate pairs', '😀'.repeat(65)],
  // A SHA-256 block holds 32 UTF-16 code units, and the padding spills into another from 28 on.
  ...ofLengths('~', [1, 2, 27, 28, 29, 31, 32, 33, 59, 60, 61, 63, 64, 65, 128]),
  ...ofLengths('k', [27, 28, 32, 127, 128, 129, 155, 156, 157, 159, 160, 161, 255, 256, 257]),
  ...ofLengths('k', [511, 512, 513, 1023, 1024, 1025, 4095, 4096, 4097, 32_768, 100_003]),
])
