// A gateway that streams a model's replies to its users. It shares the provider's budget with worker.js.
// After `npm run setup`, and with Redis running, start mock-provider.js, this file and worker.js.
import express from 'express'
import { rateLimit } from 'weirkit/express'
import { connectProvider } from './provider.js'

// A person is waiting, so a call gives up sooner than the worker's does.
const { openai } = connectProvider({ maxWait: '10s' })

const app = express()
// A user who is a little too fast is slowed down, and one who is much too fast is refused.
app.use(rateLimit({ key: 'ip', algorithm: 'token-bucket', limit: 10, window: '1s', maxWait: '2s' }))

app.post('/chat', express.json(), async (request, response) => {
  const left = new AbortController()
  response.on('close', () => left.abort())
  try {
    const content = String(request.body?.prompt)
    const stream = await openai.chat.completions.create(
      { model: 'mock', messages: [{ role: 'user', content }], max_completion_tokens: 50, stream: true },
      { signal: left.signal, maxRetries: 0 },
    )
    for await (const chunk of stream) response.write(chunk.choices[0]?.delta.content ?? '')
    response.end()
  } catch (error) {
    // The SDK wraps what its `fetch` throws.
    const { cause, status } = Object(error)
    const isBusy = cause?.code === 'WEIRKIT_WAIT_EXCEEDED' || status === 429
    if (response.headersSent) response.destroy()
    else if (cause?.decision?.reason === 'too-costly') response.status(413).send('The prompt is too long.')
    else response.status(isBusy ? 503 : 502).send(isBusy ? 'The model is busy.' : 'The model failed.')
  }
})

const server = app.listen(Number(process.env.PORT || 3000), '127.0.0.1', (error) => {
  if (error) throw error
  console.log(`Listening on http://127.0.0.1:${Object(server.address()).port}`)
})
