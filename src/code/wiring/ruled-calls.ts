// The framework that rules describe: calls that add routes, mount routers and add middleware.
import { isPrimitive, objectsOf, type Value } from '../flow/values/values.js';
import { bindingsOf, fitsCall, methodNamed, methodOf, VERBS } from '../inventory/route-rules.js';
import { lastName } from '../ir/walk.js';
import type { Listed } from '../rules/routing.js';
import type { MiddlewareRule, MountRule, RouteRule } from '../rules/routing-schema.js';
import type { RuleSet } from '../rules/rule-set.js';
import type { ArgumentChoice } from '../rules/schema.js';
import type { Framework, Route, WiredLanguage, Wiring, WiringCall } from './framework.js';

interface Seen {
  call: WiringCall;
  wiring: Wiring;
  rules: RuleSet;
  language: WiredLanguage;
  /** The receiver's type is unknown, and the rule fits by the file's imports alone. */
  isGuess: boolean;
}

export function ruledCalls(rules: RuleSet, language: WiredLanguage): Framework {
  return {
    onCall(call, wiring) {
      for (const listed of rules.routing.calls.get(call.name) ?? []) {
        if (!fitsCall(listed, call.symbol, call.symbol ? [] : wiring.importsOf(call.file), rules)) continue;
        const isGuess = call.symbol === undefined && !listed.fromUser;
        const handled = apply(listed, { call, wiring, rules, language, isGuess });
        if (handled) return handled;
      }
      return undefined;
    },
  };
}

function apply(listed: Listed, seen: Seen): Value | undefined {
  if (listed.section === 'routes') return addRoutes(listed.rule, seen);
  if (listed.section === 'mounts') return mount(listed.rule, listed.symbol, seen);
  return listed.section === 'middleware' ? use(listed.rule, seen) : undefined;
}

/** The chosen arguments that are given. A keyword is also a field of an argument that holds options. */
function chosen(choices: ArgumentChoice, { call, wiring }: Seen): Value[] {
  return choices.flatMap((choice) => {
    if (typeof choice === 'number') return call.args[choice] ?? [];
    if (choice === 'all') return call.args;
    if (choice === 'last') return call.args.at(-1) ?? [];
    if (choice === 'receiver') return call.receiver ?? [];
    const fields = call.args.flatMap((options) => wiring.entries(options).filter(([name]) => name === choice));
    return call.named.get(choice) ?? fields[0]?.[1] ?? [];
  });
}

function flattened(values: readonly Value[], wiring: Wiring): Value[] {
  return values.flatMap((value) => wiring.items(value) ?? [value]);
}

function isOptions(value: Value): boolean {
  return objectsOf(value).some(({ form }) => form === 'map');
}

/** The positional arguments that are not `taken`, and that may be middleware. */
function others(taken: readonly (Value | undefined)[], { call, wiring }: Seen): Value[] {
  const rest = flattened(
    call.args.filter((value) => !taken.includes(value)),
    wiring,
  );
  const isPlain = (value: Value): boolean =>
    value.shapes.every((shape) => isPrimitive(shape) && shape.kind !== 'opaque');
  return rest.filter((value) => !taken.includes(value) && !isPlain(value) && !isOptions(value));
}

/** The argument that holds a path. One that is a function or a router shows that the path was left out. */
function pathArgument(choices: ArgumentChoice, seen: Seen): Value | undefined {
  const { wiring } = seen;
  const given = chosen(choices, seen);
  const mayBePath = (value: Value): boolean =>
    !wiring.functionOf(wiring.items(value)?.[0] ?? value) &&
    !wiring.classOf(value) &&
    !routerIn(value, seen) &&
    !isOptions(value) &&
    value !== seen.call.args.at(-1);
  return given.find((value) => wiring.texts(value).length > 0) ?? given.find(mayBePath);
}

function routerIn(value: Value | undefined, { wiring, language }: Seen): Value | undefined {
  return language.routerIn?.(value, wiring) ?? (wiring.isRouter(value) ? value : undefined);
}

/** A package or a class is no router, though its functions may add routes. */
function routerOf({ call: { receiver }, wiring }: Seen): Value | undefined {
  const isNamed = receiver?.shapes.every((shape) => shape.kind !== 'object' || shape.path !== undefined);
  if (isNamed) return undefined;
  // An application's embedded router is the application.
  const holder = wiring.holderOf(receiver);
  return holder && wiring.symbolOf(holder) === wiring.symbolOf(receiver) ? holder : receiver;
}

/** `"GET"`, a library's constant such as `http.MethodGet`, or a list of either. */
export function methodsIn(values: readonly Value[], wiring: Wiring): string[] {
  const names = flattened(values, wiring).flatMap(
    (value) =>
      wiring.text(value)?.split(/\s*[,|]\s*/) ??
      /\.(?:Method)?([A-Za-z]+)$/.exec(wiring.symbolOf(value) ?? '')?.[1] ??
      'ANY',
  );
  return [...new Set(names.map(methodNamed))];
}

/** Each function that serves requests, with its method where its name gives one. */
function servedBy(
  target: Value | undefined,
  rule: RouteRule,
  { wiring, language }: Seen,
): { method?: string; handler?: Value }[] {
  const methods = (wiring.functionOf(target) ? [] : rule.calls).flatMap((pattern) =>
    (/\{verb\}/i.test(pattern) ? VERBS : [undefined]).flatMap((method) => {
      const verb = method?.toLowerCase() ?? '';
      const name = pattern.replace('{verb}', verb).replace('{Verb}', `${method?.[0]}${verb.slice(1)}`);
      const handler = wiring.member(target, name);
      return wiring.functionOf(handler) ? [{ method, handler }] : [];
    }),
  );
  return methods.length > 0 ? methods : [{ handler: language.handlerIn ? language.handlerIn(target, wiring) : target }];
}

function typeBoundBy(middleware: Value, pattern: string, { wiring, rules }: Seen): string[] {
  const made = wiring.madeBy(middleware);
  if (!made?.symbol || !rules.matches(pattern, made.symbol)) return [];
  const [model] = made.args;
  return [wiring.classOf(model)?.ir.name ?? wiring.symbolOf(model)?.split('.').at(-1) ?? ''];
}

function addRoutes(rule: RouteRule, seen: Seen): Value | undefined {
  const { call, wiring, rules, isGuess } = seen;
  const { type, framework, returns } = rule;
  const isHttp = type === 'http';
  const written = rule.fixed_path === undefined ? pathArgument(rule.path, seen) : undefined;
  const [verbs] = chosen(rule.methods, seen);
  const candidates = chosen(rule.handler, seen)
    .filter((value) => value !== written && value !== verbs)
    .flatMap((value) =>
      wiring.items(value) && !seen.language.handlerIn?.(value, wiring) ? (wiring.items(value)?.slice(-1) ?? []) : value,
    );
  const target =
    call.decorated ??
    candidates.find((value) => wiring.functionOf(value)) ??
    candidates.find((value) => !isOptions(value));
  // With no handler, the call may give a decorator, which is shown again with its function.
  if (!target) return undefined;
  const middleware = rule.middleware
    ? flattened(chosen(rule.middleware, seen), wiring)
    : isHttp
      ? others([written, verbs, target], seen)
      : [];
  const parent = routerOf(seen);
  const inner = isHttp ? routerIn(target, seen) : undefined;
  if (inner) {
    wiring.mount(parent, inner, '', middleware);
    return call.receiver ?? call.result;
  }
  const served = servedBy(target, rule, seen);
  const name = wiring.functionOf(served[0]?.handler)?.ir.name;
  const texts = wiring.texts(written);
  if (name === undefined && (isGuess || !isHttp || !written)) return undefined;
  if (isGuess && isHttp && !texts[0]?.startsWith('/')) return undefined;
  // A job with no name of its own has that of its function, or else that of its queue or command.
  const maker = call.decorated || (name && type === 'cron') ? undefined : wiring.madeBy(written ?? call.receiver);
  const unnamed = isHttp ? (written ? '*' : '') : (wiring.text(maker?.args[0]) ?? name ?? '');
  const router = rule.gives ? wiring.create(rule.gives) : isHttp ? parent : undefined;
  if (rule.gives && router) wiring.mount(parent, router, '');
  const bound = middleware.flatMap((value) => (rule.bound_by ? typeBoundBy(value, rule.bound_by, seen) : []));
  const bind: Route['bind'] = (handler, path) => {
    const { parameters } = handler.ir;
    const bindings = bindingsOf(rule, { ...handler, parameters, imports: wiring.importsOf(handler.file) }, path, rules);
    return parameters.map(({ type }, position) =>
      type && bound.includes(lastName(type)) ? 'input' : (bindings[position] ?? 'declared'),
    );
  };
  for (const pattern of texts.length > 0 ? texts : [rule.fixed_path ?? unnamed]) {
    const [, own, path = pattern] = (isHttp && /^([A-Z]+) +(\/.*)/.exec(pattern)) || [];
    const listed = verbs ? methodsIn([verbs], wiring) : [own ?? methodOf(rule, call.name)];
    for (const { method: fixed, handler } of served)
      for (const method of fixed ? [fixed] : listed)
        wiring.route({
          file: call.file,
          at: call.at,
          type,
          framework,
          method,
          path,
          router,
          handler,
          middleware,
          bind,
          returns,
        });
  }
  return call.decorated ?? (rule.gives ? router : undefined) ?? (isHttp ? parent : undefined) ?? call.result;
}

function mount(rule: MountRule, symbol: string, seen: Seen): Value | undefined {
  const { call, wiring, isGuess } = seen;
  const written = pathArgument(rule.prefix, seen);
  const prefix = wiring.text(written) ?? '';
  const isBareGroup = rule.body !== undefined && wiring.text(written) === '';
  if (isGuess && !prefix.startsWith('/') && !isBareGroup) return undefined;
  if (rule.own) {
    const router = call[rule.own] ?? call.result;
    wiring.setPrefix(router, prefix);
    return router;
  }
  const parent = routerOf(seen);
  const [body] = chosen(rule.body ?? [], seen).filter((value) => wiring.functionOf(value));
  const given = flattened(chosen(rule.router ?? [], seen), wiring).filter((value) => value !== written);
  const children = given.flatMap((value) => routerIn(value, seen) ?? []);
  if ((rule.body && !body) || (rule.router && children.length === 0)) return undefined;
  const middleware = rule.middleware
    ? flattened(chosen(rule.middleware, seen), wiring)
    : others([written, body], seen).filter((value) => !routerIn(value, seen));
  for (const child of children) wiring.mount(parent, child, prefix, middleware);
  if (rule.router) return call.receiver ?? call.result;
  const group = wiring.create(rule.gives ?? (call.symbol ?? symbol).slice(0, -call.name.length - 1));
  wiring.mount(parent, group, prefix, middleware);
  if (body) wiring.within(parent, group, () => wiring.invoke(body, [group]));
  return (rule.chains && call.receiver) || group;
}

function use(rule: MiddlewareRule, seen: Seen): Value | undefined {
  const { call, wiring } = seen;
  if (!call.receiver) return undefined;
  const [written] = chosen(rule.prefix, seen).filter((value) => wiring.text(value) !== undefined);
  const given = flattened(chosen(rule.argument ?? ['all'], seen), wiring).filter((value) => value !== written);
  const middleware = call.decorated ? [call.decorated] : given;
  if (middleware.length === 0) return undefined;
  if (rule.earlier) wiring.surround(call.receiver, middleware);
  else wiring.use(call.receiver, middleware, wiring.text(written));
  return call.decorated ?? call.receiver;
}
