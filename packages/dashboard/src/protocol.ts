// What the page and the handler say to each other, as JSON. JSON has no `Infinity`, so that is `'unlimited'`.

export type Amount = number | 'unlimited'

/** A client. With `hashed`, the id is the digest of one that is secret, or too long to keep. A `label` is shown in its place. */
export type Client = { id: string; hashed?: true | undefined; label?: string | undefined } | { ip: string }

export type Target = Client | { everyone: true }

export interface Setting {
  rule?: string | undefined
  limit?: Amount | undefined
  burst?: number | undefined
  block?: true | undefined
  note?: string | undefined
}

export interface OverrideView extends Setting {
  target: Target
  expiresAt: number | undefined
}

export type Query = { action: 'overview'; filter?: string } | { action: 'client'; target: Client }

interface OverrideChange {
  target: Target
  rule?: string | undefined
  /** In an undo, a summary of the override that the change left. Any other is somebody else's, and stays. */
  replaces?: string | undefined
}

export type Change =
  | { action: 'unban' | 'reset'; target: Client; rule: string }
  /** Undoes those two. `amount` is in thousandths of a unit. */
  | { action: 'restore'; target: Client; rule: string; ruleId: string; amount: number; bannedUntil: number }
  /** It lasts for `duration`, or, when it undoes another change, until `expiresAt`. */
  | ({ action: 'set'; duration?: string | undefined; expiresAt?: number | undefined } & OverrideChange &
      Setting)
  | ({ action: 'delete' } & OverrideChange)

/** The answer to a change. The page keeps `undo`, because the next request may reach another process. */
export interface Changed {
  undo: Change[]
}

/** One number for each of the last 60 minutes, oldest first. */
export interface Counts {
  decisions: number[]
  refusals: number[]
}

export interface TopClient {
  client: Client
  rule: string
  count: number
}

export interface RuleView {
  name: string
  /** Left out for an address ceiling in an overview. */
  algorithm?: string | undefined
  shadow: boolean
  /** Whether it is an address ceiling, whose limit follows that of another rule. */
  ceiling: boolean
}

export interface Overview {
  limiters: string[]
  readOnly: boolean
  mode: string
  /** Whether clients have addresses, as they do in adapters. */
  hasAddresses: boolean
  now: number
  /** When this process began to count. */
  since: number
  health: { store: string; up: boolean; since: number }
  total: Counts
  blocked: Counts
  rules: (RuleView & Counts)[]
  busiest: TopClient[]
  mostRefused: TopClient[]
  /** Absent unless the limiter has `overrides: true`. */
  overrides: { total: number; matching: number; newest: OverrideView[]; error?: string } | undefined
}

export interface UsageView extends RuleView {
  algorithm: string
  used: number
  limit: Amount | undefined
  remaining: Amount | undefined
  resetAt: number
  bannedUntil: number | undefined
}

export interface ClientReport {
  client: Client
  now: number
  usage: UsageView[]
  /** Whether rules take their ids from different places, so that a block must say whose id it is. */
  needsRule: boolean
  /** The override that blocks it longest, or `'deny'` for the option of that name. */
  block: OverrideView | 'deny' | undefined
  /** Its refusals in this process in the last hour, if it is among the most refused. */
  refused: TopClient | undefined
}
