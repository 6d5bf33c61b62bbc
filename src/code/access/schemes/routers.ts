// Routers with a chain of middleware: Express and its kin, and those of Go and Rust.

import type { Value } from '../../flow/values/values.js';
import { lastName } from '../../ir/walk.js';
import { wordsOf } from '../../names/words.js';
import type { WiringCall } from '../../wiring/framework.js';
import { closureOf, takesHandler } from '../../wiring/view.js';
import type { Plan } from '../judge.js';
import {
  annotationLayer,
  inTurn,
  type Layer,
  marksOf,
  marksOfClass,
  nameOf,
  runCode,
  runLibraryGuard,
  runLibraryMiddleware,
  runMethod,
  runWrapper,
  withEachChoice,
} from '../layers.js';
import { MAX_WRAPPERS } from '../limits.js';
import { matchesPath, matchesPattern } from '../visit/builtins.js';
import { doubt } from '../visit/guards.js';
import { missesList } from '../visit/guesses.js';
import { flatten, lastPart, type Spot, type Term, textIn } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import { callsIn } from './call-chains.js';
import { clerkCall } from './clerk.js';
import { extractorLayers } from './extractors.js';
import { attachment, classIn, type Route, registration, spotOfCall } from './route.js';
import { wrappersOfRouters } from './wrapped-routers.js';

/** Libraries' functions that make middleware of the project's function, and add nothing. */
const ADAPTS =
  /^(?:from_fn\w*|from_extractor\w*|handler_func|(?:express_)?async\w*|wrap\w*|catch\w*|compose|create_middleware|every|define_event_handler|fp)$/;

const VALIDATES =
  /^(?:(?:is|to|normalize)[A-Z]\w*|withMessage|custom\w*|notEmpty|optional|exists|matches|equals|escape|bail)$/;

export function routerScheme(route: Route): Plan {
  const { world, placed, point, closure, owner, handler } = route;
  const given = world.termOf(placed?.route.handler);
  const chain = placed?.middleware ?? [];
  // A guard that comes after the function which answers is never reached, or too late.
  const answering = chain.findIndex((value) => placed?.route.middleware?.includes(value) && answers(route, value));
  const layers = [
    ...wrappersOfRouters(route),
    ...lateMiddleware(route),
    ...earlierRoutes(route),
    ...chain.slice(0, answering < 0 ? undefined : answering).map((value) => middlewareLayer(route, value)),
  ];
  if (answering >= 0) return { layers, handler: world.termOf(chain[answering]) };
  const own = [
    ...libraryWrappers(given, point),
    ...chainedMiddleware(given).map(
      (term): Layer => ({ spot: point, name: nameOf(term), run: (visit) => runMiddleware(visit, term) }),
    ),
    ...[...marksOfClass(world, owner), ...marksOf(closure)].map(annotationLayer),
    ...extractorLayers(route),
  ];
  return {
    layers: [...layers, ...own],
    handler: handler ?? (given.path && !given.path.startsWith('…') ? 'library' : undefined),
    prepare(visit) {
      if (world.uses('@clerk')) visit.intercept = (call, callee) => clerkCall(visit, call, callee);
    },
  };
}

/** Whether a function in a route's own chain is a handler: it takes no `next`, or writes an answer and never aborts. */
function answers({ point, world }: Route, value: Value): boolean {
  const closure = world.termOf(value).callable?.closure;
  if (!closure || closure.ir.parameters.some(({ rest }) => rest)) return false;
  const names = callsIn(closure).map(({ name }) => name);
  if (point.framework === 'express')
    return closure.ir.parameters.length === 2 && names.some((name) => /^(?:send|json|render|end)$/.test(name));
  const isPlain = closure.ir.body.some(
    (each) => each.kind === 'evaluate' && /^(?:JSON|String|HTML|Data|File)$/.test(lastName(each.value)),
  );
  return point.framework === 'gin' && isPlain && !names.some((name) => /^(?:Abort|Next)/.test(name));
}

export function middlewareLayer(route: Route, value: Value): Layer {
  const term = route.world.termOf(value);
  const call = attachment(route, value);
  const given = (call ?? registration(route))?.args ?? [];
  const lists = given.some(({ shapes }) => shapes[0] === value.shapes[0])
    ? []
    : given.map((each) => route.world.termOf(each));
  return {
    spot: call ? spotOfCall(call) : route.point,
    name: nameOf(term),
    run(visit) {
      if (route.point.framework === 'express') visit.localPath = { text: localPathOf(route, call) };
      if (!lists.some((list) => missesList(visit, list))) runMiddleware(visit, term);
    },
  };
}

/** Express takes the path under which middleware is mounted off `req.path`. */
function localPathOf({ world, placed, point }: Route, call: WiringCall | undefined): string | undefined {
  const position = placed?.routers.indexOf(call?.receiver?.shapes[0] as object) ?? -1;
  if (!call || !placed || call.name !== 'use') return placed?.route.path || '/';
  const isTop = position === placed.routers.length - 1;
  const seen = isTop ? point.path : position === 0 ? placed.route.path : undefined;
  const prefix = textIn(world.termOf(call.args[0]))?.replace(/\/$/, '') ?? '';
  return seen?.startsWith(prefix) ? seen.slice(prefix.length) || '/' : undefined;
}

export function runMiddleware(visit: Visit, term: Term, depth = 0): void {
  const { callable, path, made, items } = term;
  const { framework } = visit.point;
  if (depth > MAX_WRAPPERS) doubt(visit, 'a guard lies inside too many wrappers');
  else if (term.alternatives) withEachChoice(visit, term, (each) => runMiddleware(visit, each, depth + 1));
  else if (missesList(visit, term)) return;
  else if (items) for (const item of items) inTurn(visit, () => runMiddleware(visit, item, depth + 1));
  else if (callable) {
    const { parameters, parent } = callable.closure.ir;
    const declared = parent && visit.world.rules.declared(nameOf(term));
    const halts = /^(?:gin|beego|flask|quart)$/.test(framework) || (framework === 'fastify' && parameters.length < 3);
    if (declared) runLibraryGuard(visit, nameOf(term));
    else if (takesHandler(callable.closure)) runWrapper(visit, () => term);
    else if (framework === 'macaron') runCode(visit, term, 'silence');
    else runCode(visit, term, halts ? 'halt' : 'next');
  } else if (term.class || term.shape?.kind === 'class') {
    if (!runMethod(visit, term, ['use', 'handle', 'process', '__invoke', 'ServeHTTP'], 'next'))
      runInherited(visit, term);
  } else if (made && lastPart(path) === 'unless' && made.receiver) {
    const excepted = flatten(made.args.flatMap((options) => visit.world.entries(options).get('path') ?? []));
    const lifts = excepted.map((each) => excepts(visit, each));
    const hasOthers = made.args.some((options) => visit.world.entries(options).size > 1);
    if (lifts.includes(undefined) || excepted.length === 0 || (hasOthers && !lifts.includes(true)))
      doubt(visit, 'the paths that it lets through were not read');
    else if (!lifts.includes(true)) runMiddleware(visit, made.receiver, depth + 1);
  } else if (
    made &&
    ADAPTS.test(wordsOf(lastPart(path))) &&
    flatten(made.args).some((each) => each.callable || each.made)
  ) {
    const inner = flatten(made.args).filter((each) => each.callable || (each.made && visit.language === 'javascript'));
    runMiddleware(visit, { items: inner }, depth + 1);
  } else if (isValidation(visit, term)) return;
  else if (path ?? textIn(term)) runLibraryMiddleware(visit, path ?? (textIn(term) as string), made);
  else if (!term.shape && term.constant === undefined) doubt(visit, 'this middleware was not found');
}

/** In a chain such as `body('name').trim().isEmail()`, the engine loses sight of the library at `trim`. */
function isValidation({ world }: Visit, { path, shape }: Term): boolean {
  const name = shape?.kind === 'object' && path?.startsWith('…') ? shape.made?.name : undefined;
  return VALIDATES.test(name ?? '') && world.uses('express-validator');
}

/** A class of the project whose way of handling a request is a library's. */
function runInherited(visit: Visit, term: Term): void {
  const made = classIn(term);
  if (!made || runLibraryGuard(visit, nameOf(term))) return;
  for (const base of visit.world.ancestry(made).library) runLibraryMiddleware(visit, base);
}

function excepts(visit: Visit, exception: Term): boolean | undefined {
  const { path, method } = visit.point;
  const fields = visit.world.entries(exception);
  const url = fields.get('url') ?? exception;
  const methods = flatten([fields.get('methods') ?? fields.get('method') ?? []].flat()).map(textIn);
  const matches = url.pattern
    ? matchesPattern(url.pattern, path)
    : textIn(url) === undefined
      ? undefined
      : textIn(url) === path;
  return matches && (methods.length === 0 || methods.includes(method));
}

/** In `withApiAuthRequired(handler)`, the library's function stands before the project's. */
export function libraryWrappers({ made, path: known, callable, shape }: Term, spot: Spot, depth = 0): Layer[] {
  if (callable || !made || !known || depth > MAX_WRAPPERS) return [];
  const path = known === '…' && shape?.kind === 'object' && shape.made ? `….${shape.made.name}` : known;
  const name = lastPart(path);
  const isMiddleware = made.args.some(holdsFunction) && !ADAPTS.test(wordsOf(name));
  const run = isMiddleware ? runLibraryMiddleware : runLibraryGuard;
  const own: Layer = { spot, name, run: (visit) => void run(visit, path, made) };
  return [own, ...made.args.flatMap((inner) => libraryWrappers(inner, spot, depth + 1))];
}

/** What a Go library puts before the handler, as in `chain.New(first).Then(handler)` and `chain.Wrap(handler, first)`. */
function chainedMiddleware({ made, callable }: Term, depth = 0): Term[] {
  if (callable || !made || depth > MAX_WRAPPERS) return [];
  return [
    ...(made.receiver ? chainedMiddleware(made.receiver, depth + 1) : []),
    ...flatten(made.args).filter((each) => each.callable && takesHandler(each.callable.closure)),
  ];
}

function holdsFunction({ callable, made }: Term): boolean {
  return callable !== undefined || (made?.args.some((inner) => inner.callable) ?? false);
}

/** These routers run their middleware for every route, even one that was added earlier. */
function lateMiddleware(route: Route): Layer[] {
  const { world, placed, point } = route;
  if (!placed || !/gorilla|mux|fastify/.test(point.framework)) return [];
  const isLate = (value: Value): boolean =>
    closureOf(value) !== undefined && !placed.middleware.some(({ shapes }) => shapes[0] === value.shapes[0]);
  return world
    .callsNamed('Use', 'addHook')
    .filter(({ receiver }) => placed.routers.includes(receiver?.shapes[0] as object))
    .filter(
      ({ name, args }) =>
        name === 'Use' || /^(?:onRequest|pre(?:Handler|Validation))$/.test(textIn(world.termOf(args[0])) ?? ''),
    )
    .flatMap(({ args }) => args.filter(isLate).map((value) => middlewareLayer(route, value)));
}

/** `app.all('/admin/*', guard)` guards the routes that come after it. */
function earlierRoutes(route: Route): Layer[] {
  const { world, placed, point } = route;
  if (point.framework !== 'express' || !placed) return [];
  const catchAlls = world.once(world, 'catch-alls', () =>
    world.routes.filter(
      (other) => other.point.path.includes('*') && closureOf(other.placed?.route.handler)?.ir.parameters.length === 3,
    ),
  );
  const order = world.once(world, 'order', () => new Map(world.calls.map((call, index) => [call, index])));
  return catchAlls.flatMap(({ point: other, placed: earlier }) => {
    const [call] = earlier ? world.callsAt(earlier.route) : [];
    const position = placed.routers.indexOf(earlier?.routers[0] as object);
    const applies =
      position >= 0 &&
      other !== point &&
      [point.method, 'ANY'].includes(other.method) &&
      matchesPath(other.path.replace(/\{?\*\w+\}?/, '*'), point.path, true);
    if (!applies || !call || !earlier?.route.handler) return [];
    const below = placed.routers[position - 1];
    const joins = below
      ? world.callsNamed('use').find(({ args }) => args.some(({ shapes }) => shapes[0] === below))
      : world.callsAt(placed.route)[0];
    if (!joins || (order.get(joins) ?? 0) < (order.get(call) ?? 0)) return [];
    return [...(earlier.route.middleware ?? []), earlier.route.handler].map((value) => ({
      ...middlewareLayer(route, value),
      spot: other,
    }));
  });
}
