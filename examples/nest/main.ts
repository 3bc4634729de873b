// A global guard, a price and a limit on handlers, and the injectable limiter.
//
//   npm start --prefix examples/nest
//   curl -i localhost:3000/reports localhost:3000/reports/full localhost:3000/reports/budget
import { Module } from '@nestjs/common'
import { NestFactory } from '@nestjs/core'
import { RateLimitModule } from 'weirkit/nest'
import { ReportsController } from './reports.controller.js'

@Module({
  imports: [RateLimitModule.forRoot({ key: 'ip', algorithm: 'sliding-log', limit: 100, window: '1m' })],
  controllers: [ReportsController],
})
class AppModule {}

const app = await NestFactory.create(AppModule, { logger: ['error', 'warn'] })
await app.listen(Number(process.env.PORT ?? 3000), '127.0.0.1')
console.log(`Listening on ${await app.getUrl()}`)
