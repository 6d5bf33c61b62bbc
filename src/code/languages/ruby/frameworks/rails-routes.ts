// Rails' routing language, as written in config/routes.rb.
import type { Value } from '../../../flow/values/values.js';
import type { CallExpr } from '../../../ir/ir.js';
import { lineOf } from '../../../ir/position.js';
import type { Framework, Wiring, WiringCall } from '../../../wiring/framework.js';
import { joinPaths } from '../../../wiring/routes.js';
import { BLOCK, underscore } from '../context.js';
import { ROUTER } from './controller-calls.js';
import { DEVISE_ROUTES, deviseAction } from './devise.js';
import { type Action, findAction } from './rails-actions.js';

interface Scope {
  path: string;
  /** The folder of its controllers. */
  module: string;
  controller?: string;
  /** Inside `resources`, the paths of the whole collection and of one member. */
  resource?: { collection: string; member: string };
  /** The path without the resources around it, for shallow nesting. */
  outerPath: string;
  shallow?: boolean;
  guards: string[];
}

interface Drawing {
  scope: Scope;
  concerns: Map<string, Value>;
  /** The router of each engine, by its module, and the engine whose routes each file draws. */
  engines: Map<string, Value>;
  enginesByFile: Map<string, string | undefined>;
}

interface Step {
  call: WiringCall;
  wiring: Wiring;
  drawing: Drawing;
  scope: Scope;
  /** Its positional arguments that are known text. */
  names: string[];
  option(name: string): string | undefined;
}

const VERBS = /^(get|post|put|patch|delete|options|match|root)$/;
const OPTIONS = /^(to|as|via|on|controller|action|constraints|defaults|format|param|path|module|anchor|&)$/;
const RESOURCE_ROUTES = [
  ['index', 'GET', 'collection', ''],
  ['create', 'POST', 'collection', ''],
  ['new', 'GET', 'collection', 'new'],
  ['edit', 'GET', 'member', 'edit'],
  ['show', 'GET', 'member', ''],
  ['update', 'PATCH', 'member', ''],
  ['update', 'PUT', 'member', ''],
  ['destroy', 'DELETE', 'member', ''],
] as const;
/** Of the line that mounts an engine. */
const MAX_MOUNT_CHARACTERS = 500;
const drawings = new WeakMap<Wiring, Drawing>();

export function isRoutingCall({ callee }: CallExpr): boolean {
  return callee.kind === 'symbol' && callee.name.startsWith(`${ROUTER}.`);
}

export const railsRoutes: Framework = {
  onCall(call, wiring) {
    if (!call.symbol?.startsWith(`${ROUTER}.`)) return undefined;
    const drawing = drawings.get(wiring) ?? {
      scope: { path: '/', outerPath: '/', module: '', guards: [] },
      concerns: new Map(),
      engines: new Map(),
      enginesByFile: new Map(),
    };
    drawings.set(wiring, drawing);
    const names = call.args.flatMap((argument) => wiring.texts(argument));
    const step: Step = {
      call,
      wiring,
      drawing,
      scope: drawing.scope,
      names,
      option: (name) => wiring.text(call.named.get(name)),
    };
    const block = call.named.get(BLOCK);
    if (VERBS.test(call.name)) drawVerb(step);
    else if (call.name === 'resources' || call.name === 'resource') for (const name of names) drawResource(step, name);
    else if (call.name === 'concern' && block) drawing.concerns.set(names[0] ?? '', block);
    else if (call.name === 'concerns') for (const name of names) within(step, step.scope, drawing.concerns.get(name));
    else if (call.name === 'mount') drawMount(step);
    else if (call.name === 'devise_for') for (const name of names) drawDevise(step, name);
    else if (call.name === 'draw') within(step, step.scope, wiring.global(`routes/${names[0]}`));
    else within(step, innerScope(step), block);
    return call.result;
  },
};

function within({ drawing, wiring }: Step, scope: Scope, block: Value | undefined): void {
  const outer = drawing.scope;
  drawing.scope = scope;
  try {
    if (block) wiring.invoke(block, []);
  } finally {
    drawing.scope = outer;
  }
}

function innerScope({ call, scope, names: [name], option }: Step): Scope {
  const under = (path = '', module = ''): Scope => ({
    ...scope,
    path: joinPaths([scope.path, path]),
    outerPath: joinPaths([scope.outerPath, path]),
    module: joinPaths([scope.module, module]),
    controller: option('controller') ?? scope.controller,
  });
  switch (call.name) {
    case 'namespace':
      return under(option('path') ?? name, option('module') ?? name);
    case 'scope':
      return under(option('path') ?? name, option('module'));
    case 'controller':
      return { ...scope, controller: name };
    case 'member':
    case 'collection':
      return { ...scope, path: scope.resource?.[call.name] ?? scope.path };
    case 'shallow':
      return { ...scope, shallow: true };
    case 'authenticate':
    case 'authenticated':
      return { ...scope, guards: [...scope.guards, call.name] };
    default:
      return scope;
  }
}

function drawVerb(step: Step): void {
  const { call, wiring, scope, names, option } = step;
  // In `get 'login' => 'sessions#new'` the path is a key.
  const key = names.length === 0 ? [...call.named.keys()].find((name) => !OPTIONS.test(name)) : undefined;
  const isRoot = call.name === 'root';
  const written = isRoot ? '' : (key ?? names[0] ?? (call.named.has('to') ? '*' : undefined));
  if (written === undefined) return;
  const targetValue = call.named.get(key ?? 'to') ?? (isRoot ? call.args[0] : undefined);
  const target = wiring.text(targetValue);
  const segments = written.replace(/\(.*/, '').split('/').filter(Boolean);
  const [named, action] = target?.includes('#') ? target.split('#') : [undefined, target];
  const controller = named ?? option('controller') ?? scope.controller ?? segments.slice(0, -1).join('/');
  const on = option('on');
  const base = on === 'member' || on === 'collection' ? scope.resource?.[on] : undefined;
  const path = joinPaths([base ?? scope.path, option('path') ?? written]);
  const via = call.name === 'match' ? wiring.texts(call.named.get('via')) : [isRoot ? 'get' : call.name];
  // A redirect or a Rack application has no action.
  const served =
    targetValue && !target ? '' : (action ?? option('action') ?? segments.at(-1)?.replaceAll('-', '_') ?? '');
  for (const verb of via.length === 0 || via.includes('all') ? ['any'] : via)
    addRoute(step, verb, path, controllerIn(scope.module, controller), served, false);
}

function routerOf(engine: string, { drawing, wiring }: Step): Value {
  if (!drawing.engines.has(engine)) drawing.engines.set(engine, wiring.create(ROUTER));
  return drawing.engines.get(engine) as Value;
}

function engineOf({ call: { file }, drawing: { enginesByFile }, wiring }: Step): string | undefined {
  if (!enginesByFile.has(file))
    enginesByFile.set(file, /^[ \t]*([\w:]+)::Engine\.routes\.draw/m.exec(wiring.project.read(file) ?? '')?.[1]);
  return enginesByFile.get(file);
}

/** In `mount Blog::Engine => '/blog'` the engine is a key, which only the text still shows. */
function drawMount(step: Step): void {
  const { call, wiring, scope } = step;
  const line = wiring.project.read(call.file)?.split('\n')[lineOf(call.at) - 1]?.slice(0, MAX_MOUNT_CHARACTERS) ?? '';
  const [, engine, path = ''] = /([\w:]+)::Engine\b[^'"]*['"]([^'"]*)/.exec(line) ?? [];
  if (engine)
    wiring.mount(undefined, routerOf(engine, step), joinPaths([scope.path, path]), scope.guards.map(wiring.constant));
}

function drawDevise(step: Step, name: string): void {
  const { call, wiring, scope, option } = step;
  const [only, skip] = ['only', 'skip'].map((key) => call.named.get(key) && wiring.texts(call.named.get(key)));
  for (const [part, routes] of Object.entries(DEVISE_ROUTES)) {
    if ((only && !only.includes(part)) || skip?.includes(part) || skip?.includes('all')) continue;
    const controller = wiring.text(wiring.member(call.named.get('controllers'), part)) ?? `devise/${part}`;
    for (const [method, path, action] of routes) {
      const found = deviseAction(wiring, part, controller, action);
      register(step, method, joinPaths([scope.path, option('path') ?? name, path]), found);
    }
  }
}

function controllerIn(module: string, controller: string): string {
  return controller.startsWith('/') ? controller.slice(1) : joinPaths([module, controller]);
}

function drawResource(step: Step, name: string): void {
  const { call, wiring, scope, option, drawing } = step;
  const isSingular = call.name === 'resource';
  const shallow = scope.shallow || call.named.has('shallow');
  const segment = option('path') ?? name;
  const collection = joinPaths([scope.path, segment]);
  const memberBase = shallow && !isSingular ? joinPaths([scope.outerPath, segment]) : collection;
  const key = option('param') ?? 'id';
  const resource = { collection, member: isSingular ? collection : joinPaths([memberBase, `:${key}`]) };
  const module = joinPaths([scope.module, option('module') ?? '']);
  const controller = option('controller') ?? (isSingular ? plural(name) : name);
  const nested = isSingular ? collection : joinPaths([memberBase, `:${singular(name)}_${key}`]);
  const inner: Scope = { ...scope, path: nested, module, controller, resource, shallow };
  within(step, inner, call.named.get(BLOCK));
  for (const concern of wiring.texts(call.named.get('concerns'))) within(step, inner, drawing.concerns.get(concern));
  const only = call.named.has('only') ? wiring.texts(call.named.get('only')) : undefined;
  const except = [...wiring.texts(call.named.get('except')), ...(isSingular ? ['index'] : [])];
  for (const [action, verb, on, ending] of RESOURCE_ROUTES) {
    if ((only && !only.includes(action)) || except.includes(action)) continue;
    addRoute(step, verb, joinPaths([resource[on], ending]), controllerIn(module, controller), action, !only);
  }
}

/** An `implied` route is left out if its controller cannot serve it. */
function addRoute(
  step: Step,
  method: string,
  path: string,
  controller: string,
  action: string,
  implied: boolean,
): void {
  const { wiring } = step;
  const engine = engineOf(step);
  // An engine's controllers mostly lie in its module.
  const own =
    engine && action
      ? findAction(wiring, `${underscore(engine.replaceAll('::', '.'))}/${controller}`, action)
      : undefined;
  const found = own?.handler || own?.absent ? own : action ? findAction(wiring, controller, action) : undefined;
  if (!(implied && found?.absent)) register(step, method, path, found);
}

function register(step: Step, method: string, path: string, found: Action | undefined): void {
  const { call, wiring, scope } = step;
  const engine = engineOf(step);
  const middleware = [...scope.guards.map(wiring.constant), ...(found?.middleware ?? [])];
  const { file, at } = call;
  wiring.route({
    type: 'http',
    framework: 'rails',
    method,
    path: path.replace(/(?<=.)\/$/, ''),
    file,
    at,
    router: engine ? routerOf(engine, step) : undefined,
    handler: found?.handler,
    middleware,
    bind: () => [],
  });
}

function singular(name: string): string {
  if (name === 'people') return 'person';
  return name.replace(/ies$/, 'y').replace(/(ss|x|ch|sh|tus)es$|(?<![su])s$/, '$1');
}

function plural(name: string): string {
  if (/[^aeiou]y$/.test(name)) return `${name.slice(0, -1)}ies`;
  if (/(ss|us|x|ch|sh)$/.test(name)) return `${name}es`;
  return name.endsWith('s') ? name : `${name}s`;
}
