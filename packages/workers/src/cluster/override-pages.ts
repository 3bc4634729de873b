import { applyWrite, type PageReply, type RecordOp } from '@weirkit/remote'

/** Every limiter's overrides, as the primary keeps them for its workers. It never reads their text. */
export class OverridePages {
  private readonly texts = new Map<string, string | undefined>()

  serve(request: RecordOp): PageReply {
    const { texts } = this
    const [indexKey, pageKey] = [`index:${request.name}`, `${request.page}:${request.name}`]
    const held = { index: texts.get(indexKey), text: texts.get(pageKey) }
    const reply = applyWrite(request, held)
    if (reply === held) return held
    texts.set(indexKey, reply.index).set(pageKey, reply.text)
    return { index: reply.index }
  }
}
