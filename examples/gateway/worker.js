// A background job that starts all its calls at once. The limiter lets them out as the shared budget allows.
import { connectProvider } from './provider.js'

const { openai, close } = connectProvider({ maxWait: Infinity })

const documents = Array.from({ length: 20 }, (_, index) => `Summarise document ${index + 1}`)
const summaries = await Promise.all(
  documents.map((content) =>
    openai.chat.completions.create({
      model: 'mock',
      messages: [{ role: 'user', content }],
      max_completion_tokens: 150,
    }),
  ),
)
console.log(`Summarised ${summaries.length} documents`)
await close()
