import { Controller, Get, Post, Req } from '@nestjs/common'
import type { Request } from 'express'
// biome-ignore lint/style/useImportType: Nest injects by the class, so needs it at run time
import { RateLimit, RateLimiter } from 'weirkit/nest'

const FULL_REPORT_COST = 20

@Controller('reports')
export class ReportsController {
  constructor(private readonly limiter: RateLimiter) {}

  @Get()
  list(@Req() request: Request) {
    return { reports: ['full'], remaining: request.rateLimit.remaining }
  }

  @Get('full')
  @RateLimit({ cost: FULL_REPORT_COST })
  full() {
    return { report: 'full' }
  }

  /** Charged as well as the app-wide limit. */
  @Post('export')
  @RateLimit({ algorithm: 'sliding-log', limit: 2, window: '1h' })
  export() {
    return { queued: true }
  }

  @Get('budget')
  @RateLimit({ cost: 0 })
  async budget(@Req() request: Request) {
    const { allowed, remaining } = await this.limiter.peek(request, FULL_REPORT_COST)
    return { remaining, affordsFullReport: allowed }
  }
}
