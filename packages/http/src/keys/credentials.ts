// Servers accept the scheme of a credential in any letter case, and any spacing after it. Each of those
// spellings would otherwise be a client of its own.

const SCHEMES = 'ApiKey Api-Key Basic Bearer Bot Digest DPoP JWT Key Negotiate OAuth Token'.split(' ')
const USUAL_SPELLING = new Map(SCHEMES.map((scheme) => [scheme.toLowerCase(), scheme]))

export function carriesCredentials(header: unknown): boolean {
  return header === 'authorization' || header === 'proxy-authorization'
}

/** A scheme that isn't listed keeps its letter case, because counts are already stored under it. */
export function normaliseCredentials(value: string): string {
  return value.replace(
    /^(\S+)\s+/,
    (_, scheme: string) => `${USUAL_SPELLING.get(scheme.toLowerCase()) ?? scheme} `,
  )
}
