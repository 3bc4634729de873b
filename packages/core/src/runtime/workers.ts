/** Whether this is Cloudflare Workers, where timers and other work belong to one request, and end with it. */
export const ON_WORKERS: boolean =
  (globalThis as { navigator?: { userAgent?: string } }).navigator?.userAgent === 'Cloudflare-Workers'
