import type { Value } from '../../../flow/values/values.js';
import { lastName } from '../../../ir/walk.js';
import { MAX_HANDLER_WRAPPERS } from '../../../limits.js';
import type { Place, Wiring } from '../../../wiring/framework.js';
import { allInput, pathArguments } from './bindings.js';
import { annotationsOf, methodsOf, ownMethod, placeOf, verbsOf } from './calls.js';

export interface Pattern extends Place {
  /** With its prefixes, and with the groups of a regular expression as they were written. */
  written: string;
}

export const REQUEST = 'django.http.HttpRequest';

/** The methods that a generic view serves with no code of the project's. */
const GENERIC_METHODS: [RegExp, string[]][] = [
  [/\.(List|Retrieve)\w*APIView$|\.(Template|List|Detail|Redirect|\w+Archive)View$/, ['GET']],
  [/\.(Form|Create|Update|Delete|Login|Password\w+)View$/, ['GET', 'POST']],
  [/CreateAPIView$|\.(LogoutView|ObtainAuthToken|Token\w+View)$/, ['POST']],
  [/Update\w*APIView$/, ['PUT', 'PATCH']],
  [/DestroyAPIView$/, ['DELETE']],
];
/** What a generic view calls in place of a method's own handler, likeliest first. */
const HOOKS: Record<string, string[]> = {
  GET: ['list', 'retrieve', 'get_context_data', 'get_queryset', 'get_object', 'get_redirect_url'],
  POST: ['create', 'perform_create', 'form_valid'],
  PUT: ['update', 'perform_update'],
  PATCH: ['partial_update', 'update', 'perform_update'],
  DELETE: ['destroy', 'perform_destroy'],
};
const DECORATED_METHODS: Record<string, string[]> = {
  require_GET: ['GET'],
  require_POST: ['POST'],
  require_safe: ['GET', 'HEAD'],
};

export function addView(pattern: Pattern, given: Value | undefined, wiring: Wiring): void {
  const { view, wrappers } = unwrap(given, pattern.file, wiring);
  const made = wiring.madeBy(view);
  if (made?.name === 'as_asgi') {
    addConsumer(pattern, made.receiver, wiring);
  } else if (made?.name !== 'as_view') {
    for (const method of functionMethods(view, wiring)) addRoute(pattern, method, view, undefined, wiring, wrappers);
  } else {
    const mapped = wiring
      .entries(made.args[0])
      .map(([verb, action]): [string, Value | undefined] => [
        verb.toUpperCase(),
        ownMethod(made.receiver, wiring.text(action) ?? '', wiring),
      ]);
    const served = mapped.length > 0 ? mapped : classMethods(made.receiver, made.symbol, wiring);
    for (const [method, handler] of served) addRoute(pattern, method, handler, made.receiver, wiring, wrappers);
  }
}

/** Looks through `login_required(view)`, and finds a view that is named by its dotted path. */
function unwrap(
  given: Value | undefined,
  file: string,
  wiring: Wiring,
): { view: Value | undefined; wrappers: Value[] } {
  const dotted = /^(.+)\.(\w+)$/.exec(wiring.text(given) ?? '');
  let view = dotted ? wiring.member(wiring.import(dotted[1] as string, file), dotted[2] as string) : given;
  const wrappers: Value[] = [];
  for (
    let made = wiring.madeBy(view);
    made?.args[0] && !made.name.startsWith('as_') && wrappers.length < MAX_HANDLER_WRAPPERS;
    made = wiring.madeBy(view)
  ) {
    wrappers.push(wiring.constant(made.name === 'wraps' ? '' : made.name));
    view = made.args[0];
  }
  const last = wrappers.length === MAX_HANDLER_WRAPPERS ? wiring.madeBy(view) : undefined;
  if (last && !last.name.startsWith('as_')) wiring.bound(last, 'a view lies inside too many wrappers to be found');
  return { view, wrappers };
}

function functionMethods(view: Value | undefined, wiring: Wiring): string[] {
  const [decorator] = annotationsOf(view, /^(api_view|require_(http_methods|GET|POST|safe))$/, wiring);
  const file = wiring.functionOf(view)?.file;
  if (!decorator || !file) return ['ANY'];
  const listed = decorator.args[0] && wiring.evaluate(decorator.args[0].value, file);
  return DECORATED_METHODS[lastName(decorator.target)] ?? methodsOf(listed, 'GET', wiring);
}

function classMethods(
  view: Value | undefined,
  symbol: string | undefined,
  wiring: Wiring,
): [string, Value | undefined][] {
  const bases = wiring.classOf(view)?.libraryBases ?? [symbol?.replace(/\.as_view$/, '') ?? ''];
  const served = new Map<string, Value | undefined>(verbsOf(view, wiring));
  for (const [base, methods] of GENERIC_METHODS) {
    if (!bases.some((name) => base.test(name))) continue;
    for (const method of methods) if (!served.has(method)) served.set(method, hookFor(method, view, wiring));
  }
  return served.size > 0 ? [...served] : [['ANY', ownMethod(view, 'dispatch', wiring)]];
}

function hookFor(method: string, view: Value | undefined, wiring: Wiring): Value | undefined {
  return HOOKS[method]?.map((name) => ownMethod(view, name, wiring)).find(Boolean);
}

export function addRoute(
  pattern: Pattern,
  method: string,
  handler: Value | undefined,
  viewClass: Value | undefined,
  wiring: Wiring,
  wrappers: Value[] = [],
): void {
  const isHook = /^(get_|perform_|form_)/.test(wiring.functionOf(handler)?.ir.name ?? '') && viewClass;
  const takesRequest = !isHook || wiring.functionOf(handler)?.ir.parameters[0]?.name === 'request';
  wiring.route({
    ...placeOf(pattern),
    type: 'http',
    framework: 'django',
    method,
    path: readablePath(pattern.written),
    handler: wiring.functionOf(handler) ? handler : undefined,
    middleware: [...wrappers, ...guardsOf(viewClass, handler, wiring)],
    bind: takesRequest ? pathArguments(REQUEST) : allInput,
    fields: viewClass ? { request: { type: REQUEST }, kwargs: 'input' } : undefined,
  });
}

/** The mixins and permission classes that stand before a view. */
function guardsOf(viewClass: Value | undefined, handler: Value | undefined, wiring: Wiring): Value[] {
  const mixins = wiring.classOf(viewClass)?.libraryBases.filter((base) => /(Required|Test)Mixin$/.test(base)) ?? [];
  const file = wiring.functionOf(handler)?.file ?? '';
  const decorated = annotationsOf(handler, /^permission_classes$/, wiring).flatMap(({ args }) =>
    args.map(({ value }) => wiring.evaluate(value, file)),
  );
  const permissions = [wiring.member(viewClass, 'permission_classes'), ...decorated]
    .flatMap((listed) => wiring.items(listed) ?? [])
    .map((permission) => wiring.classOf(permission)?.ir.name ?? wiring.symbolOf(permission) ?? 'permission');
  return [...mixins, ...permissions].map((name) => wiring.constant(name.slice(name.lastIndexOf('.') + 1)));
}

/** A consumer of Django Channels. */
function addConsumer(pattern: Pattern, consumer: Value | undefined, wiring: Wiring): void {
  const handler = ownMethod(consumer, 'receive', wiring) ?? ownMethod(consumer, 'receive_json', wiring);
  const path = readablePath(pattern.written);
  wiring.route({
    ...placeOf(pattern),
    type: 'websocket',
    framework: 'django',
    method: 'ANY',
    path,
    handler,
    bind: allInput,
  });
}

/** `users/(?P<id>\d+)/?` as `/users/<id>/`, the way that Django's own tools print it. */
function readablePath(written: string): string {
  const named = written.replace(/\(\?P<(\w+)>(?:[^()\\]|\\.|\([^()]*\))*\)/g, '<$1>');
  return `/${named
    .replace(/\/\?$/, '/')
    .replace(/\\([./-])/g, '$1')
    .replace(/^\//, '')}`;
}
