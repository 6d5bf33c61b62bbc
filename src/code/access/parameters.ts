// What a framework passes to a handler, or to the code in front of it.

import type { Closure } from '../flow/values/values.js';
import { sourceName } from '../ir/builder.js';
import type { Parameter } from '../ir/ir.js';
import { constantText, lastName } from '../ir/walk.js';
import { wordsOf } from '../names/words.js';
import { handedCaller } from './visit/handed-caller.js';
import { header, identity, isPrincipalName, parameter, sessionField, valueMeaning } from './visit/identity.js';
import { NEXT, REQUEST, type Term } from './visit/terms.js';
import type { Visit } from './visit/visit.js';

const REQUEST_TYPE =
  /^(?:\w*(?:Servlet|Http|Web|Rest|Service|Next|NextApi|Fastify|WP_REST_)(?:Request|Response|Reply|Exchange)\w*|Re(?:quest|sponse)(?:Writer|Parts)?|Parts|(?:Http|Execution|Request|Routing|ContainerRequest|\w+(?:Filter|Executing|Invocation))?Context|Ctx|WebSocket|HTTPConnection|Extensions)$/i;
const NEXT_TYPE =
  /^(?:Next|NextFunction|FilterChain|WebFilterChain|RequestDelegate|ProceedingJoinPoint|\w+(?:Execution|Filter)Delegate)$/;
const CALLER_TYPE =
  /^(?:Principal|Authentication|\w+AuthenticationToken|ClaimsPrincipal|UserDetails|OAuth2User|OidcUser|Jwt|[Aa]uthenticatable)$/;
const REQUEST_NAME = /^_?(?:req|request|res|response|reply|ctx|context)$/;
const NEXT_NAME = /^_?(?:next|call_next|done|get_response)$/;

export function argumentsFor(visit: Visit, closure: Closure, hasNext: boolean): Term[] {
  const { parameters } = closure.ir;
  const { framework } = visit.point;
  const isPlainScript = visit.language === 'javascript' && !closure.owner?.parts[0]?.ir.annotations?.length;
  if (isPlainScript && visit.point.type !== 'graphql') {
    if (/koa|hono|h3|elysia/.test(framework)) return [REQUEST, NEXT];
    return framework === 'nextjs' && parameters[1] && !/^res/.test(parameters[1].name)
      ? [REQUEST, { role: 'parameters', input: '' }]
      : [REQUEST, REQUEST, NEXT];
  }
  const args = parameters
    .filter(({ rest }) => !rest)
    .map((each, position) => argumentFor(visit, closure, each, position, hasNext));
  return framework === 'django' && !args.includes(REQUEST) && parameters.some(({ rest }) => rest === 'items')
    ? [...args, REQUEST]
    : args;
}

function argumentFor(visit: Visit, closure: Closure, given: Parameter, position: number, hasNext: boolean): Term {
  const supplied = visit.supply?.(closure, given);
  if (supplied) return supplied;
  const name = sourceName(given.name).replace(/^\$/, '');
  const handed = handedCaller(visit, name);
  if (handed) return handed;
  const type = given.type ? lastName(given.type) : '';
  const annotated = annotatedArgument(visit, given, name);
  if (annotated) return annotated;
  if (NEXT_TYPE.test(type) || (hasNext && NEXT_NAME.test(name))) return NEXT;
  if (REQUEST_TYPE.test(type) || (!type && REQUEST_NAME.test(name))) return REQUEST;
  if (/^(?:Http|Web)?Session$/.test(type) && visit.language !== 'python') return valueMeaning(visit, 'session') as Term;
  if (/^(?:HeaderMap|HttpHeaders|CookieJar|Cookies)$/.test(type)) return valueMeaning(visit, 'headers') as Term;
  if (CALLER_TYPE.test(type)) return identity(visit);
  const shape = given.type && visit.world.resolve(closure, given.type).shape;
  const made = shape?.kind === 'class' ? shape : undefined;
  const isRequest = made && visit.world.ancestry(made).library.some((base) => /(?:request|context)$/i.test(base));
  if (isRequest || (made && visit.language === 'go' && /^(?:\w*Context|Ctx)$/.test(made.name)))
    return { ...REQUEST, class: made };
  if (name === 'self') return visit.view ?? {};
  if (position === 0 && !type && /django|aiohttp|starlette|sanic|pyramid/.test(visit.point.framework)) return REQUEST;
  if (!visit.inHandler && visit.marks && name === 'handler') return { annotations: visit.marks.handler, truth: true };
  if (!visit.inHandler && name === 'view' && visit.view) return visit.view;
  return parameter(visit, name);
}

function annotatedArgument(
  visit: Visit,
  { annotations = [], default: fallback }: Parameter,
  name: string,
): Term | undefined {
  const marks = [
    ...annotations,
    ...(fallback?.kind === 'call' ? [{ target: fallback.callee, args: fallback.args }] : []),
  ];
  for (const { target, args } of marks) {
    const mark = lastName(target);
    const named = args.find(({ name: key }) => !key || /^(?:value|name|alias)$/i.test(key));
    const key = constantText(named?.value);
    if (/^(?:Req|Res|Request|Response|Ctx)$/.test(mark)) return REQUEST;
    if (mark === 'Headers' && key === undefined) return valueMeaning(visit, 'headers');
    if (/^(?:(?:Request|From)?Headers?(?:Param)?|Cookie(?:s|Value|Param)?)$/.test(mark))
      return header(visit, key ?? name);
    if (mark === 'SessionAttribute') return sessionField(visit, key ?? name);
    if (mark === 'Session') return valueMeaning(visit, 'session');
    const isCaller =
      /^(?:authentication_principal|(?:get_|req_)?user(?:_id)?|auth)$/.test(wordsOf(mark)) || isPrincipalName(mark);
    if (isCaller && visit.language !== 'rust') return identity(visit);
    if (/^(?:PathVariable|Param|RequestParam|Query|FromRoute|FromQuery)$/.test(mark) && key)
      return parameter(visit, key);
  }
  return undefined;
}
