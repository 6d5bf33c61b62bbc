// A Laravel route is a chain of calls on the `Route` facade, and takes more from the groups whose closures it runs in.

import { posix } from 'node:path';
import type { Value } from '../../../flow/values/values.js';
import { dottedName } from '../../../ir/walk.js';
import type { Framework, Wiring, WiringCall } from '../../../wiring/framework.js';
import { callsBehind, type Link } from '../../call-chain.js';
import { dotted } from '../names.js';
import { callableIn, scalarsAreInput } from './callables.js';

interface Group {
  prefix: string;
  middleware: Value[];
  controller?: Value;
  namespace: string;
}

interface State {
  /** The groups whose closures are running. */
  groups: Group[];
  /** A later call, such as `->middleware()` or `->only()`, may still extend each chain. */
  pending: { call: WiringCall; chain: Link[]; outer: Group }[];
  /** Route files that a group names, as in `Route::prefix('v2')->group(base_path('routes/v2.php'))`. */
  files: Map<string, Group>;
}

const DEFINES =
  /^(get|post|put|patch|delete|options|any|match|fallback|view|redirect|permanentredirect|(api)?(resources?|singleton))$/;
const ACTIONS = [
  ['index', 'GET', ''],
  ['create', 'GET', '/create'],
  ['store', 'POST', ''],
  ['show', 'GET', '/{}'],
  ['edit', 'GET', '/{}/edit'],
  ['update', 'PUT', '/{}'],
  ['update', 'PATCH', '/{}'],
  ['destroy', 'DELETE', '/{}'],
] as const;
const ROOT: Group = { prefix: '', middleware: [], namespace: '' };
const states = new WeakMap<Wiring, State>();

export const laravel: Framework = {
  onCall(call, wiring) {
    if (!isRouting(call)) return undefined;
    const state: State = states.get(wiring) ?? { groups: [], pending: [], files: new Map() };
    states.set(wiring, state);
    const chain = [call, ...callsBehind(call.receiver, wiring, isRouting)].reverse();
    const outer = state.groups.at(-1) ?? ROOT;
    if (call.name === 'group') runGroup(call, extend(outer, chain, wiring), state, wiring);
    else if (DEFINES.test(call.name)) state.pending.push({ call, chain, outer });
    else {
      const last = state.pending.at(-1);
      if (last && chain.some((link) => link.file === last.call.file && link.at === last.call.at)) last.chain = chain;
    }
    return call.result;
  },

  finish(wiring) {
    const state = states.get(wiring);
    states.delete(wiring);
    const apiPrefix = /\bapiPrefix:\s*['"]([^'"\n]*)/.exec(
      wiring.project.read(wiring.project.endingIn('bootstrap/app.php')[0] ?? '') ?? '',
    )?.[1];
    // A file that a group includes has been run alone too.
    const grouped = new Set(
      state?.pending.flatMap(({ call, outer }) => (outer === ROOT ? [] : `${call.file}:${call.at}`)),
    );
    for (const { call, chain, outer } of state?.pending ?? []) {
      if (outer === ROOT && grouped.has(`${call.file}:${call.at}`)) continue;
      const own = extend(outer, chain, wiring);
      const named = [...(state?.files ?? [])].find(([path]) => `/${call.file}`.endsWith(path))?.[1];
      const filePrefix = named?.prefix ?? (/(^|\/)routes\/api\.php$/i.test(call.file) ? (apiPrefix ?? 'api') : '');
      const middleware = [...(named?.middleware ?? []), ...own.middleware];
      addRoutes(call, chain, { ...own, prefix: `${filePrefix}/${own.prefix}`, middleware }, wiring);
    }
  },
};

function isRouting({ symbol, file, syntax }: Link): boolean {
  if (symbol) return symbol.startsWith('laravel.route.');
  // A file of routes is also given the router in a variable.
  return /(^|\/)routes\//.test(file) && syntax !== undefined && /^\$?router\./.test(dottedName(syntax.callee));
}

function extend(outer: Group, chain: Link[], wiring: Wiring): Group {
  const group = { ...outer };
  const settings = chain.flatMap(({ name, args }): [string, Value[]][] => {
    const options = name === 'group' ? args[0] : DEFINES.test(name) ? args.at(-1) : undefined;
    const listed = options && !wiring.classOf(options) ? wiring.entries(options) : [];
    return [[name, args], ...listed.map(([key, value]): [string, Value[]] => [key, [value]])];
  });
  for (const [name, values] of settings) {
    if (name === 'prefix') group.prefix += `/${wiring.text(values[0]) ?? ''}`;
    if (name === 'namespace') group.namespace += `\\${wiring.text(values[0]) ?? ''}`;
    if (name === 'controller') group.controller = values[0];
    if (name === 'middleware' || name === 'can') {
      group.middleware = [...group.middleware, ...values.flatMap((value) => wiring.items(value) ?? [value])];
    }
  }
  return group;
}

function runGroup(call: WiringCall, group: Group, state: State, wiring: Wiring): void {
  const body = call.args.at(-1);
  const path = wiring.text(body) ?? wiring.text(wiring.madeBy(body)?.args[0]);
  if (path !== undefined) state.files.set(posix.join('/', path), group);
  if (!body || !wiring.functionOf(body)) return;
  state.groups.push(group);
  wiring.invoke(body, [wiring.create('laravel.route')]);
  state.groups.pop();
}

function addRoutes(call: WiringCall, chain: Link[], group: Group, wiring: Wiring): void {
  const add = (method: string, path: string, handler: Value | undefined): void =>
    wiring.route({
      type: 'http',
      framework: 'laravel',
      method,
      path: `/${`${group.prefix}/${path}`.split('/').filter(Boolean).join('/')}`,
      handler,
      middleware: group.middleware.map((value) =>
        wiring.constant(wiring.classOf(value)?.ir.name ?? wiring.text(value) ?? ''),
      ),
      bind: ({ ir }) => scalarsAreInput(ir.parameters),
      returns: 'laravel.respond',
      file: call.file,
      at: call.at,
    });
  if (/resources?$|singleton$/.test(call.name)) {
    const resources = call.name.endsWith('s')
      ? wiring.entries(call.args[0])
      : [[wiring.text(call.args[0]), call.args[1]] as const];
    for (const [name = '', target] of resources) {
      const controller = controllerOf(target, group, wiring);
      for (const [action, method, ending] of resourceActions(call, chain, wiring)) {
        const handler = wiring.member(controller, action);
        add(
          method,
          resourcePath(name, call.name.endsWith('singleton') ? ending.replace('/{}', '') : ending),
          wiring.functionOf(handler) && handler,
        );
      }
    }
    return;
  }
  if (call.name === 'fallback') {
    add('GET', '*', handlerOf(call.args[0], group, wiring));
    return;
  }
  const [pattern, action] = call.name === 'match' ? call.args.slice(1) : call.args;
  const verb = { view: 'get', redirect: 'any', permanentredirect: 'any' }[call.name];
  const path = wiring.text(pattern) ?? '*';
  for (const method of call.name === 'match' ? wiring.texts(call.args[0]) : [verb ?? call.name]) {
    add(method.toUpperCase(), path, verb ? undefined : handlerOf(action, group, wiring));
  }
}

function resourceActions(call: WiringCall, chain: Link[], wiring: Wiring): (typeof ACTIONS)[number][] {
  const listed = (name: string): string[] => [
    ...wiring.texts(new Map(wiring.entries(call.args[2])).get(name)),
    ...chain.flatMap((link) => (link.name === name ? link.args.flatMap((value) => wiring.texts(value)) : [])),
  ];
  const only = listed('only');
  const except = [...listed('except'), ...(call.name.startsWith('api') ? ['create', 'edit'] : [])];
  if (call.name.endsWith('singleton')) except.push('index', 'create', 'store', 'destroy');
  return ACTIONS.filter(([action]) => (only.length === 0 || only.includes(action)) && !except.includes(action));
}

/** `photos.comments` nests, as `photos/{photo}/comments`. */
function resourcePath(name: string, ending: string): string {
  const parameter = (part: string): string => {
    const singular = posix
      .basename(part)
      .replace(/ies$/, 'y')
      .replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$/, '');
    return `{${singular.replaceAll('-', '_')}}`;
  };
  const parts = name.split('.');
  const last = parts.pop() ?? '';
  return [...parts.map((part) => `${part}/${parameter(part)}`), last + ending.replace('{}', parameter(last))].join('/');
}

function handlerOf(action: Value | undefined, group: Group, wiring: Wiring): Value | undefined {
  const uses = wiring.classOf(action) ? undefined : new Map(wiring.entries(action)).get('uses');
  const text = wiring.text(uses ?? action);
  if (text === undefined) return callableIn(uses ?? action, wiring);
  const [name = '', method] = text.split('@');
  const grouped = method === undefined && group.controller;
  const controller = controllerOf(grouped || wiring.constant(name), group, wiring);
  const handler = wiring.member(controller, (grouped ? name : (method ?? '__invoke')).toLowerCase());
  return wiring.functionOf(handler) && handler;
}

function controllerOf(value: Value | undefined, { namespace }: Group, wiring: Wiring): Value | undefined {
  const name = wiring.text(value);
  if (name === undefined) return value;
  const candidates = [`App\\Http\\Controllers${namespace}\\${name}`, `${namespace}\\${name}`, name];
  return candidates.map((candidate) => wiring.global(dotted(candidate))).find(Boolean);
}
