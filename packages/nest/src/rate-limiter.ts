import { Inject, Injectable } from '@nestjs/common'
import type { Decision, Duration } from '@weirkit/core'
import type { Controls, Who } from '@weirkit/http'
import { RateLimitService } from './service.js'

/**
 * The app's limiter, injectable in any module.
 *
 * @example
 * await app.get(RateLimiter).ban({ ip: '203.0.113.7' }, '1h')
 */
@Injectable()
export class RateLimiter implements Controls<object> {
  constructor(@Inject(RateLimitService) private readonly service: RateLimitService) {}

  /** Would this request pass? Changes nothing. */
  peek(request: object, cost?: number): Promise<Decision> {
    return this.service.controls.peek(request, cost)
  }

  /** Forgets a client's counts and bans, under one rule or all. */
  reset(who: Who, rule?: string): Promise<void> {
    return this.service.controls.reset(who, rule)
  }

  /** Refuses a client for a while, under one rule or all. */
  ban(who: Who, duration: Duration, rule?: string): Promise<void> {
    return this.service.controls.ban(who, duration, rule)
  }

  /** Stops background work. Closing the app does this too. */
  close(): Promise<void> {
    return this.service.controls.close()
  }
}
