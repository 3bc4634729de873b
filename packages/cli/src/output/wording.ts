// What the terminal and the page both say. It is all plain text, not yet made safe for either.
import type { AnalysisResult } from '../replay/analysis.js'
import type { Report, RuleSummary, Suggestion } from '../replay/report.js'
import { counted, duration, percentage, timestamp, whole } from './format.js'

/** Its first column is text, and the others are figures. */
export interface Table {
  readonly title: string
  readonly columns: readonly string[]
  readonly rows: readonly (readonly string[])[]
  /** Says how many rows were left out, if any were. */
  readonly more?: string | undefined
}

export function spanOf({ period, windowMs }: RuleSummary): string {
  return period ?? duration(windowMs)
}

function describeRule(rule: RuleSummary): string {
  const { algorithm, limit, burst, shadow } = rule
  const amount = limit === null ? 'no fixed limit' : whole(limit)
  return [
    algorithm === 'concurrency' ? `${amount} at once` : `${amount} per ${spanOf(rule)}`,
    algorithm,
    ...(burst === undefined ? [] : [burst === null ? 'no fixed burst' : `burst ${whole(burst)}`]),
    ...(shadow ? ['shadow'] : []),
  ].join(', ')
}

export function describePolicy({ rules, routes }: Report): string[] {
  const lines = rules.map((rule) => (rules.length > 1 ? `${rule.name}: ` : '') + describeRule(rule))
  return routes > 0 ? [...lines, `and ${counted(routes, 'route')}`] : lines
}

export function describeLogs({ files, from, to }: Report): string {
  const names = files.length > 3 ? counted(files.length, 'file') : files.join(', ')
  return `${names}, ${timestamp(from)} to ${timestamp(to)} UTC`
}

export function describeSuggestion(suggestion: Suggestion, rule: RuleSummary, report: Report): string[] {
  const { percent, limit, refused, clientsRefused, clientsRefusedBelow } = suggestion
  const which = report.rules.length > 1 ? ` for ${rule.name}` : ''
  const goal = `leaves ${percent}% of clients never refused`
  const effect = `${counted(refused, 'request')} from ${whole(clientsRefused)} of ${counted(report.clients, 'client')}`
  if (limit === null) {
    const remedy = rule.burst === undefined ? 'Look at the other rules and the costs.' : 'Try a larger burst.'
    return [`No limit${which} ${goal}.`, `Even the highest refuses ${effect}. ${remedy}`]
  }
  const below =
    clientsRefusedBelow === null
      ? ''
      : `; ${whole(limit - 1)} would refuse ${counted(clientsRefusedBelow, 'client')}`
  return [
    `${whole(limit)} per ${spanOf(rule)} is the smallest limit${which} that ${goal}.`,
    `It refuses ${effect}${below}.`,
  ]
}

/** The report's tables, without those that have no rows. */
export function tablesOf({ report, pathsRefused }: AnalysisResult): Table[] {
  const { refusedByRule, topClients, topPaths, compare = [], requests } = report
  const namesRules =
    report.rules.length > 1 ||
    refusedByRule.some((each) => each.shadow || each.rule !== report.rules[0]!.name)
  const tables: Table[] = [
    {
      title: 'Algorithms compared',
      columns: ['Algorithm', 'Refused', 'Share', 'Clients refused', 'Delayed'],
      rows: compare.map((row) =>
        'error' in row
          ? [`${row.algorithm} (limit too high for it)`, '-', '-', '-', '-']
          : [
              row.algorithm,
              whole(row.refused),
              percentage(row.refused, requests),
              whole(row.clientsRefused),
              whole(row.delayed),
            ],
      ),
    },
    {
      title: 'Refusals by rule',
      columns: ['Rule', 'Refused'],
      rows: (namesRules ? refusedByRule : []).map(({ rule, shadow, refused }) => [
        shadow ? `${rule} (shadow: would have)` : rule,
        whole(refused),
      ]),
    },
    {
      title: 'Most refused clients',
      columns: ['Client', 'Refused', 'Requests'],
      more: andMore(report.clientsRefused - topClients.length),
      rows: topClients.map(({ client, keyedBy, refused, requests }) => [
        keyedBy === 'id' ? `id ${client}` : client,
        whole(refused),
        whole(requests),
      ]),
    },
    {
      title: 'Most refused paths',
      columns: ['Path', 'Refused'],
      more: andMore(pathsRefused - topPaths.length),
      rows: topPaths.map(({ path, refused }) => [path, whole(refused)]),
    },
  ]
  return tables.filter(({ rows }) => rows.length > 0)
}

function andMore(count: number): string | undefined {
  return count > 0 ? `and ${whole(count)} more` : undefined
}

export function describeSkipped({ skippedLines, skipped }: Report): string {
  const first = skipped.length < skippedLines ? `. The first ${skipped.length}` : ''
  return `Skipped ${counted(skippedLines, 'unreadable line')}${first}:`
}
