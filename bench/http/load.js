// Sends requests over sockets each time its parent asks. In a process of its own, its CPU is not the server's.
import autocannon from 'autocannon'

process.on('disconnect', () => process.exit())
process.on('message', async ({ url, amount }) => {
  const result = await autocannon({ url, amount, connections: 20, sampleInt: 20 })
  process.send(result['2xx'])
})
