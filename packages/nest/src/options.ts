import type { IncomingHttpHeaders } from 'node:http'
import type { FactoryProvider, ModuleMetadata } from '@nestjs/common'
import type { HttpOptions } from '@weirkit/http'

/** What a request has on either platform. Annotate a callback's parameter to see more of it. */
export interface AnyRequest {
  readonly headers: IncomingHttpHeaders
  readonly method: string
  readonly url: string
  readonly ip: string | undefined
  readonly body: unknown
}

/** What a response has on either platform. */
export interface AnyResponse {
  readonly statusCode: number
}

interface GlobalOption {
  /** `false` leaves it to you to place `RateLimitGuard`, say after your auth guard. Default `true`. */
  global?: boolean | undefined
}

export type RateLimitOptions<Request = AnyRequest, Response = AnyResponse> = HttpOptions<
  Request,
  Response,
  [request: Request, response: Response]
> &
  GlobalOption

export interface RateLimitAsyncOptions<Request = AnyRequest, Response = AnyResponse>
  extends GlobalOption,
    Pick<ModuleMetadata, 'imports'>,
    Pick<FactoryProvider<RateLimitOptions<Request, Response>>, 'inject' | 'useFactory'> {}
