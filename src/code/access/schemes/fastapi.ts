// FastAPI: middleware, and dependencies, each of which runs once and may raise.

import type { Closure } from '../../flow/values/values.js';
import type { Parameter } from '../../ir/ir.js';
import { lastName } from '../../ir/walk.js';
import type { Plan } from '../judge.js';
import {
  assumed,
  decoratorLayer,
  type Layer,
  marksOf,
  nameOf,
  runCode,
  runLibraryGuard,
  runLibraryMiddleware,
  runMethod,
} from '../layers.js';
import { argumentsFor } from '../parameters.js';
import { callTerm } from '../visit/calls.js';
import { construct } from '../visit/constructors.js';
import { evaluate } from '../visit/expressions.js';
import { demand, demandAnyOf, doubt, doubtUnlessHarmless, isLifted } from '../visit/guards.js';
import { missesList } from '../visit/guesses.js';
import { identity, isPrincipalName, sent } from '../visit/identity.js';
import { methodOf, writeMember } from '../visit/members.js';
import { inScopeOf } from '../visit/metadata.js';
import { ANYTHING, lastPart, NEXT, namesIn, REQUEST, type Term } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import type { World } from '../world.js';
import { classIn, type Route, spotOfCall, termsOf } from './route.js';

const DEPENDS = /^(?:Depends|Security)$/;

export function fastapiScheme(route: Route): Plan {
  const { world, placed, handler, owner } = route;
  const self = handler?.callable?.self ?? (owner && world.instance(owner));
  const top = placed?.routers.at(-1);
  const middleware = world
    .callsNamed('middleware', 'add_middleware')
    .filter(
      ({ receiver }) =>
        placed?.routers.includes(receiver?.shapes[0] as object) ||
        (top && world.termOf({ shapes: [top as never], marks: [] }).path?.endsWith('APIRouter')),
    )
    .toReversed()
    .flatMap((call): Layer[] => {
      const { args, named } = termsOf(world, call);
      const term = call.decorated ? world.termOf(call.decorated) : (named.get('dispatch') ?? args[0] ?? {});
      const made = classIn(term);
      const run = (visit: Visit): void => {
        if (!made) {
          if (term.callable) runCode(visit, term, 'next', [REQUEST, NEXT]);
          else if (term.path) runLibraryMiddleware(visit, term.path);
          return;
        }
        const self = construct(visit, made, { name: made.name, args: [NEXT], named });
        writeMember(visit, self, 'app', NEXT);
        const dispatch = methodOf(visit, self, 'dispatch');
        if (dispatch) runCode(visit, dispatch, 'next', [REQUEST, NEXT]);
        else if (!runMethod(visit, self, ['__call__'], 'next'))
          for (const base of world.ancestry(made).library) runLibraryMiddleware(visit, base);
      };
      const layer = { spot: spotOfCall(call), name: nameOf(term), run };
      const isAssumed =
        !placed?.routers.includes(call.receiver?.shapes[0] as object) && world.callsNamed('FastAPI').length > 1;
      return term.shape ? [isAssumed ? assumed(layer, 'may belong to another application') : layer] : [];
    });
  return {
    layers: [...middleware, ...dependencyLayers(route), ...fieldLayers(route, self), ...decoratorsBelow(route)],
    handler: handler?.callable && { ...handler, callable: { ...handler.callable, self } },
  };
}

/** A decorator above the one that registers the route wraps a function that nobody calls. */
export function decoratorsBelow({ closure, placed, point }: Route): Layer[] {
  const marks = marksOf(closure);
  const own = marks.findIndex(
    (mark) =>
      placed?.route.file === mark.closure.file.path &&
      spotOfCall({ file: '', at: mark.annotation.at }).line === point.line,
  );
  return marks
    .slice(own + 1)
    .filter(({ annotation }) => !/^(?:route|get|post|put|patch|delete)$/.test(lastName(annotation.target)))
    .map(decoratorLayer);
}

export function dependencyLayers(route: Route): Layer[] {
  const { world, closure, placed, point } = route;
  const calls = [
    ...routersWithin(route)
      .toReversed()
      .flatMap((router) =>
        world
          .callsNamed('FastAPI', 'APIRouter', 'include_router')
          .filter(({ name, result, args }) => (name === 'include_router' ? args[0] : result)?.shapes[0] === router),
      ),
    ...(placed ? world.callsAt(placed.route).slice(0, 1) : []),
  ];
  const isAttached = ({ made }: Term): boolean =>
    placed?.middleware.some((value) => value.shapes[0] === (made?.args[0] ?? made?.named.get('dependency'))?.shape) ??
    false;
  const listed = calls.flatMap((call) => {
    const dependencies = world.termOf(call.named.get('dependencies'));
    return (dependencies.items ?? []).filter(isAttached).map(
      (item): Layer => ({
        spot: spotOfCall(call),
        name: nameOf(item.made?.args[0] ?? item),
        run(visit) {
          if (!missesList(visit, dependencies)) provide(visit, item);
        },
      }),
    );
  });
  const own = (closure?.ir.parameters ?? []).flatMap((parameter): Layer[] => {
    if (!closure || !mayDepend(world, closure, parameter)) return [];
    const { path } = closure.file;
    const first = spotOfCall({ file: path, at: closure.ir.at }).line;
    const offset = world
      .lines(path)
      .slice(first - 1, closure.ir.endLine)
      .findIndex((line) => !/^\s*@/.test(line) && new RegExp(`\\b${parameter.name}\\s*[:=]`).test(line));
    return [
      {
        spot: offset < 0 ? point : { file: path, line: first + offset },
        name: parameter.name,
        run: (visit) => void supplyOf(visit)(closure, parameter),
      },
    ];
  });
  return [...listed, ...own];
}

/** A view that is a class takes its dependencies as fields, and those of a subclass replace its parents'. */
function fieldLayers({ world, owner }: Route, self: Term | undefined): Layer[] {
  const fields = (owner ? world.ancestry(owner).classes : []).flatMap((made) =>
    made.parts.flatMap(({ file, ir, scope }) => ir.fields.map((field) => ({ field, file, scope }))),
  );
  return fields.toReversed().flatMap(({ field, file, scope }): Layer[] => {
    const top = world.closure(file, 0);
    const closure = top && { ...top, scope };
    const parameter = { name: field.name, type: field.type, default: field.value };
    const isReplaced = fields.find((each) => each.field.name === field.name)?.field !== field;
    if (!closure || !self || isReplaced || !mayDepend(world, closure, parameter)) return [];
    const run = (visit: Visit): void =>
      writeMember(visit, self, field.name, supplyOf(visit)(closure, parameter) ?? ANYTHING);
    return [{ spot: spotOfCall({ file: file.path, at: field.at }), name: field.name, run }];
  });
}

/** Dependencies reach a route through `include_router`, but not through a mount, and never one of Starlette's. */
function routersWithin({ world, placed }: Route): object[] {
  if (!placed || world.callsAt(placed.route).some(({ name }) => /^(?:add_)?(?:websocket_)?route$/.test(name)))
    return [];
  const { routers } = placed;
  const isMounted = (router: object, index: number): boolean =>
    world
      .callsNamed('mount', 'Mount')
      .some(({ args, named, result }) =>
        [args[1], named.get('app'), result].some((each) => each?.shapes[0] === router),
      ) &&
    !world
      .callsNamed('include_router')
      .some(({ args, receiver }) => args[0]?.shapes[0] === router && receiver?.shapes[0] === routers[index + 1]);
  const last = routers.findIndex(isMounted);
  return last < 0 ? routers : routers.slice(0, last + 1);
}

function mayDepend(world: World, closure: Closure, { default: fallback, type }: Parameter): boolean {
  return (
    (fallback !== undefined && DEPENDS.test(lastName(fallback))) ||
    (type !== undefined && lastPart(world.resolve(closure, type).path) === 'Annotated') ||
    (fallback?.kind === 'name' && DEPENDS.test(lastPart(world.resolve(closure, fallback).path)))
  );
}

function supplyOf(visit: Visit): NonNullable<Visit['supply']> {
  visit.supply ??= (closure, parameter) => {
    const { default: fallback, type } = parameter;
    const read = (expr: NonNullable<Parameter['type']>): Term => inScopeOf(visit, closure, () => evaluate(visit, expr));
    if (fallback?.kind === 'call' && DEPENDS.test(lastName(fallback))) {
      const key = `supplied ${closure.file.path} ${fallback.at}`;
      const named = new Map(fallback.args.flatMap(({ name, value }) => (name ? [[name, read(value)] as const] : [])));
      const given = fallback.args.find(({ name }) => !name)?.value ?? (named.has('dependency') ? undefined : type);
      const value =
        visit.state?.store.get(key) ??
        provide(visit, { made: { args: given ? [readProvider(visit, closure, given)] : [], named } });
      visit.state?.store.set(key, value);
      return value;
    }
    const alias = type && visit.world.resolve(closure, type);
    const candidates = [
      ...(lastPart(alias?.path) === 'Annotated' ? (alias?.made?.args ?? []) : []),
      ...(fallback?.kind === 'name' ? [read(fallback)] : []),
    ];
    const dependency = candidates.find(({ path }) => DEPENDS.test(lastPart(path)));
    return dependency && provide(visit, dependency);
  };
  return visit.supply;
}

/** A factory such as `require_role('admin')` is called now, and the guard that a library's makes is left for later. */
function readProvider(visit: Visit, closure: Closure, expr: NonNullable<Parameter['type']>): Term {
  return inScopeOf(visit, closure, () => {
    const callee = expr.kind === 'call' ? evaluate(visit, expr.callee) : undefined;
    if (expr.kind !== 'call' || !callee?.path || callee.callable) return evaluate(visit, expr);
    const named = new Map(
      expr.args.flatMap(({ name, value }) => (name ? [[name, evaluate(visit, value)] as const] : [])),
    );
    return { path: callee.path, made: { args: [], named } };
  });
}

function provide(visit: Visit, { made }: Term): Term {
  supplyOf(visit);
  const provider = made?.args[0] ?? made?.named.get('dependency') ?? ANYTHING;
  const shape = provider.shape;
  const key =
    shape &&
    `provided ${shape.kind === 'function' ? `${shape.file.path} ${shape.index} ${shape.scope.birth}` : provider.key}`;
  const known = key ? visit.state?.store.get(key) : undefined;
  const value = known ?? runProvider(visit, provider);
  if (key) visit.state?.store.set(key, value);
  for (const scope of namesIn([made?.named.get('scopes') ?? { items: [] }])) demandAnyOf(visit, [scope]);
  return value;
}

function runProvider(visit: Visit, provider: Term): Term {
  const { world } = visit;
  const declared = provider.callable && world.rules.declared(nameOf(provider));
  const target = provider.class
    ? methodOf(visit, provider, '__call__')
    : provider.shape?.kind === 'class'
      ? methodOf(visit, world.instance(provider.shape), '__init__')
      : provider;
  const bases = provider.class ? world.ancestry(provider.class).library : provider.path ? [provider.path] : [];
  const ofLibrary = (): Term => {
    const call = { name: '', args: [], ...provider.made };
    const rule = bases.map((base) => world.rules.find(base)).find(Boolean);
    if (rule?.is === 'credential') {
      const token = sent(visit, 'credential', 'a token');
      if (!isLifted(visit, rule, call)) demand(visit, token);
      return token;
    }
    if (rule?.is === 'signed_in' && call.named?.get('superuser')?.truth) demandAnyOf(visit, ['superuser']);
    const name = lastPart(bases[0]);
    if (!rule && (isPrincipalName(name) || /^get_current_\w*user/.test(name)))
      doubt(visit, `${name} is outside the project and has no rule`);
    else if (!bases.some((base) => runLibraryGuard(visit, base, call))) {
      for (const base of bases) doubtUnlessHarmless(visit, base);
      return ANYTHING;
    }
    return identity(visit);
  };
  if (declared) return runLibraryGuard(visit, nameOf(provider)) ? identity(visit) : ANYTHING;
  if (!target?.callable) {
    if (bases.length === 0 && !provider.shape && !provider.class) doubt(visit, 'this dependency was not found');
    return provider.shape?.kind === 'class' ? world.instance(provider.shape) : ofLibrary();
  }
  const args = argumentsFor(visit, target.callable.closure, false);
  visit.intercept = ({ name, receiver }) => (name === '__call__' && !receiver?.class ? ofLibrary() : undefined);
  const value = callTerm(visit, provider, { name: nameOf(provider), args });
  visit.intercept = undefined;
  return value;
}
