// Finds an app's handlers, and tells their kinds apart by the metadata that Nest's own decorators leave.
import type { Type } from '@nestjs/common'
import { MetadataScanner, type ModulesContainer } from '@nestjs/core'

export interface Method {
  readonly host: Type
  readonly name: string
  readonly handler: object
}

export type HandlerKind = 'route' | 'root field' | 'nested field' | 'message'

/** The classes of the app's controllers and providers. */
export function classesOf(modules: ModulesContainer): Type[] {
  return (
    [...modules.values()]
      .flatMap(({ controllers, providers }) => [...controllers.values(), ...providers.values()])
      // The `metatype` of a provider with `inject` is its factory.
      .filter(({ metatype, inject }) => !inject && metatype?.prototype)
      .map(({ metatype }) => metatype as Type)
  )
}

export function methodsOf(host: Type): Method[] {
  return new MetadataScanner()
    .getAllMethodNames(host.prototype)
    .map((name) => ({ host, name, handler: host.prototype[name] }))
}

/** `undefined` for a method that Nest never calls. */
export function kindOf({ host, handler }: Method): HandlerKind | undefined {
  const has = (key: string) => Reflect.getMetadata(key, handler) !== undefined
  if (has('path')) return 'route'
  const [ownType, hostType] = [handler, host].map((each) =>
    Reflect.getMetadata('graphql:resolver_type', each),
  )
  if (['Query', 'Mutation', 'Subscription'].includes(ownType ?? hostType)) return 'root field'
  if (has('graphql:resolve_property') || has('graphql:resolve_reference')) return 'nested field'
  return has('websockets:message_mapping') || has('microservices:pattern') ? 'message' : undefined
}
