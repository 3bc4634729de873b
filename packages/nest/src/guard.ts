import { type CanActivate, type ExecutionContext, Inject, Injectable } from '@nestjs/common'
import { RateLimitService } from './service.js'

/**
 * Limits HTTP and GraphQL requests, and lets everything else by. `RateLimitModule` binds it globally,
 * unless told `global: false`.
 *
 * @example
 * const providers = [
 *   { provide: APP_GUARD, useClass: AuthGuard },
 *   { provide: APP_GUARD, useExisting: RateLimitGuard },
 * ]
 */
@Injectable()
export class RateLimitGuard implements CanActivate {
  constructor(@Inject(RateLimitService) private readonly service: RateLimitService) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    return this.service.check(context)
  }
}
