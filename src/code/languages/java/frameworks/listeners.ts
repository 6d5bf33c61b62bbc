// Entry points that one annotation declares: consumers, jobs, resolvers, sockets, tools, and Micronaut's routes.
import type { Annotation, Expr, Parameter } from '../../../ir/ir.js';
import { lastName } from '../../../ir/walk.js';
import type { EntryType } from '../../../project-map.js';
import type { Binding } from '../../language.js';
import { annotationName, elementValues, findAnnotation } from '../annotations.js';
import { type Candidate, type FoundEntry, importsFrom, typeName } from './entries.js';

interface Listener {
  annotation: RegExp;
  /** The file must import from here, since the annotations' names are common words. */
  packages: RegExp;
  type: EntryType;
  framework: string;
  /** The elements that name it. Without any of them it has its method's name. */
  elements: string[];
  /** The class's annotation that gives a prefix. */
  prefix?: string;
}

const row = (
  type: EntryType,
  framework: string,
  annotation: RegExp,
  packages: RegExp,
  elements: string[],
  prefix?: string,
): Listener => ({ type, framework, annotation, packages, elements, prefix });

const LISTENERS = [
  row('queue', 'kafka', /^Kafka(Listener|Handler)$/, /kafka/, ['topics', 'topicPattern']),
  row('queue', 'rabbitmq', /^Rabbit(Listener|Handler)$/, /amqp|rabbit/, ['queues']),
  row('queue', 'jms', /^JmsListener$/, /jms/, ['destination']),
  row('queue', 'spring', /^(Sqs|Stream|Pulsar)Listener$/, /spring/, ['value', 'queueNames', 'topics']),
  row('queue', 'microprofile', /^Incoming$/, /messaging/, ['value']),
  row('cron', 'spring', /^Scheduled$/, /springframework/, ['cron']),
  row('cron', 'jakarta', /^Scheduled?$/, /ejb|quarkus|micronaut/, ['cron', 'every']),
  row('graphql', 'spring-graphql', /^(Query|Mutation|Subscription|Schema|Batch)Mapping$/, /graphql/, [
    'value',
    'name',
    'field',
  ]),
  row('graphql', 'dgs', /^Dgs(Query|Mutation|Subscription|Data)$/, /dgs/, ['field']),
  row('graphql', 'microprofile', /^(Query|Mutation)$/, /microprofile\.graphql/, ['value']),
  row('websocket', 'spring', /^(Message|Subscribe)Mapping$/, /messaging/, ['value'], 'MessageMapping'),
  row('websocket', 'jakarta', /^OnMessage$/, /websocket/, [], 'ServerEndpoint'),
  row('mcp_tool', 'spring-ai', /^(Mcp)?Tool$/, /springframework\.ai|springaicommunity/, ['name']),
  row('mcp_tool', 'langchain4j', /^Tool$/, /langchain4j/, ['name']),
  row('mcp_tool', 'quarkus', /^Tool$/, /quarkiverse\.mcp/, ['name']),
  row(
    'http',
    'micronaut',
    /^(Get|Post|Put|Delete|Patch|Head|Options)$/,
    /micronaut\.http/,
    ['value', 'uri'],
    'Controller',
  ),
];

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

export function listenerEntries(candidate: Candidate): FoundEntry[] {
  const { file, owner, method } = candidate;
  const entries = (method.annotations ?? []).flatMap((annotation) => {
    const name = annotationName(annotation);
    const listener = LISTENERS.find((row) => row.annotation.test(name) && importsFrom(file, row.packages));
    if (!listener || (listener.type === 'http' && !findAnnotation(owner, 'Controller'))) return [];
    const prefix = listener.prefix ? elementValues(findAnnotation(owner, listener.prefix), 'value').slice(0, 1) : [];
    return namesOf(listener, annotation, candidate).map((path) => ({
      type: listener.type,
      framework: listener.framework,
      method: listener.type === 'http' ? name.toUpperCase() : verbOf(listener.type, name),
      path: [...prefix, path],
      at: annotation.at,
      bindings: bindingsOf(listener.type, method.parameters),
    }));
  });
  return entries.length > 0 ? entries : overrideEntries(candidate);
}

function namesOf(listener: Listener, annotation: Annotation, { owner, method }: Candidate): (string | Expr)[] {
  // With `@KafkaHandler` and `@RabbitHandler`, the class says what is listened to.
  const naming = findAnnotation(owner, annotationName(annotation).replace(/Handler$/, 'Listener')) ?? annotation;
  const names = elementValues(listener.prefix ? annotation : naming, ...listener.elements);
  return names.length > 0 ? names : [listener.prefix ? '' : method.name];
}

function verbOf(type: EntryType, name: string): string {
  return (type === 'graphql' && /Query|Mutation|Subscription/.exec(name)?.[0].toUpperCase()) || 'ANY';
}

function bindingsOf(type: EntryType, parameters: Parameter[]): Binding[] {
  return parameters.map((parameter) => {
    if (type === 'cron') return 'declared';
    return SUPPLIED_TYPE.test(typeName(parameter)) ? { supplied: SUPPLIED_TYPE.source } : 'input';
  });
}

function overrideEntries({ file, owner, method }: Candidate): FoundEntry[] {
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
