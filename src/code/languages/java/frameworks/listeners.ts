// Entry points that a class declares by extending one of a library's types: sockets, consumers, jobs, resolvers and gRPC.

import type { Binding } from '../../../contract/language.js';
import type { Parameter } from '../../../ir/ir.js';
import { lastName } from '../../../ir/walk.js';
import type { EntryType } from '../../../project-map.js';
import { findAnnotation } from '../annotations.js';
import { type Candidate, type FoundEntry, importsFrom, typeName } from './entries.js';

/** Methods that a library calls on the classes that extend one of its types. */
const OVERRIDES: [base: RegExp, method: RegExp, type: EntryType, framework: string][] = [
  [/WebSocketHandler$/, /^handle(Text|Binary)?Message$/, 'websocket', 'spring'],
  [/^MessageListener$/, /^onMessage$/, 'queue', 'jms'],
  [/^(Job|QuartzJobBean)$/, /^execute(Internal)?$/, 'cron', 'quartz'],
  [/^GraphQL(Query|Mutation|Subscription)Resolver$/, /./, 'graphql', 'graphql-java'],
  [/^DataFetcher$/, /^get$/, 'graphql', 'graphql-java'],
  [/ImplBase$/, /./, 'rpc', 'grpc'],
];

const SUPPLIED_TYPE = /(Session|Context|Principal|Authentication|Acknowledgment|Channel|Consumer|Observer|Exchange)$/;

function verbOf(type: EntryType, name: string): string {
  return (type === 'graphql' && /Query|Mutation|Subscription/.exec(name)?.[0].toUpperCase()) || 'ANY';
}

function bindingsOf(type: EntryType, parameters: Parameter[]): Binding[] {
  return parameters.map((parameter) => {
    if (type === 'cron') return 'declared';
    return SUPPLIED_TYPE.test(typeName(parameter)) ? { supplied: SUPPLIED_TYPE.source } : 'input';
  });
}

export function listenerEntries({ file, owner, method }: Candidate): FoundEntry[] {
  if (method.role || method.static || !(method.exported || findAnnotation(method, 'Override'))) return [];
  return owner.bases.flatMap((base) => {
    const baseName = lastName(base);
    const [, , type, framework] = OVERRIDES.find(([type, name]) => type.test(baseName) && name.test(method.name)) ?? [];
    if (!type || !framework || !importsFrom(file, /socket|jms|amqp|kafka|quartz|graphql|grpc/)) return [];
    const path = type === 'graphql' || type === 'rpc' ? method.name : owner.name;
    const bindings = bindingsOf(type, method.parameters);
    return [{ type, framework, method: verbOf(type, baseName), path: [path], at: method.at, bindings }];
  });
}
