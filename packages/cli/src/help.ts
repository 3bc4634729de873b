export const HELP = `Usage: weirkit replay FILE... [options]

Runs a rate limit over access logs, on their own clock, and says who it would
have refused. A file may be gzipped; - is standard input. It reads common and
combined logs (Apache, nginx, morgan) and JSON lines (pino-http, Fastify, nginx,
Caddy), in any order.

Policy
  --limit N              units per window (default 100)
  --window DURATION      10s, 15m, 1h... (default 1m)
  --algorithm NAME       sliding-window (default), fixed-window, sliding-log,
                         token-bucket, leaky-bucket or calendar
  --burst N              a bucket's capacity (default: the limit)
  --config FILE          an adapter's options, as JSON or a module's default
                         export. The flags above override it
  --rule NAME            which of its rules they and --suggest act on

Clients
  --key FIELD            tell clients apart by a field, not by address: user,
                         agent, or a JSON path like req.headers.x-api-key
  --trust-proxy N        take the address from X-Forwarded-For, behind N proxies
  --ipv6-subnet BITS     the prefix that makes one IPv6 client (default 56)

JSON fields, where their names are not the usual ones
  --time-field, --address-field, --method-field, --url-field, --status-field,
  --forwarded-field      each takes a name, or a path like http.client.ip

Results
  --compare              the five rate algorithms side by side
  --suggest PERCENT      the smallest limit that leaves that percentage of
                         clients never refused
  --json                 print the result as JSON
  --html FILE            also write a report with charts, as one offline file
  --max-keys N           the most keys counted at once (default 500000)

  -h, --help    -v, --version

Examples
  weirkit replay access.log --limit 60 --window 1m --compare
  weirkit replay access.log* --suggest 99.9 --html report.html
`
