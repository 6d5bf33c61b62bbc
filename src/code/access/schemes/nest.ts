// NestJS: middleware that a module applies, global guards, and those of `@UseGuards`.

import type { Closure } from '../../flow/values/values.js';
import type { Expr } from '../../ir/ir.js';
import { constantText, lastName, walkExpr } from '../../ir/walk.js';
import type { Plan } from '../judge.js';
import {
  argumentsOfMark,
  inTurn,
  type Layer,
  type Marked,
  markName,
  marksOf,
  marksOfClass,
  nameOf,
  runCode,
  runLibraryGuard,
  runLibraryMiddleware,
  spotOf,
  targetOf,
} from '../layers.js';
import { matchesPath } from '../visit/builtins.js';
import { callTerm } from '../visit/calls.js';
import { evaluate } from '../visit/expressions.js';
import { demandSignIn, doubt, isLifted } from '../visit/guards.js';
import { isLucky } from '../visit/guesses.js';
import { identity } from '../visit/identity.js';
import { methodOf, writeMember } from '../visit/members.js';
import { inScopeOf } from '../visit/metadata.js';
import { constant, flatten, lastPart, NIL, REQUEST, type Spot, type Term, textIn } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import type { World } from '../world.js';
import { callsIn } from './call-chains.js';
import { classIn, type Route, showMarks, spotOfCall } from './route.js';
import { runMiddleware } from './routers.js';

export function nestScheme(route: Route): Plan {
  const { world, closure, owner, handler } = route;
  const marks = [...marksOfClass(world, owner), ...marksOf(closure)];
  return {
    layers: [
      ...appliedMiddleware(route),
      ...world.once(world, 'global guards', () => globalGuards(world)),
      ...marks.map(markLayer),
    ],
    handler,
    prepare: (visit) => showMarks(visit, route),
  };
}

function markLayer(mark: Marked): Layer {
  return {
    spot: spotOf(mark),
    name: markName(mark),
    run(visit) {
      const target = targetOf(visit, mark);
      const call = argumentsOfMark(visit, mark);
      if (visit.world.rules.declared(call.name) || (!target.callable && call.name !== 'UseGuards')) {
        runLibraryGuard(visit, target.path ?? call.name, call, false);
        return;
      }
      const guardsIn = ({ path, made }: Term): Term[] =>
        lastPart(path) === 'UseGuards' ? flatten(made?.args ?? []) : flatten(made?.args ?? []).flatMap(guardsIn);
      const guards = target.callable ? guardsIn(callTerm(visit, target, call)) : flatten(call.args);
      for (const guard of guards) inTurn(visit, () => runGuard(visit, guard));
    },
  };
}

function runGuard(visit: Visit, guard: Term): void {
  const made = classIn(guard);
  const bases = made ? visit.world.ancestry(made).library : [guard.path ?? nameOf(guard)];
  const self = made && !guard.class ? visit.world.instance(made) : guard;
  const strategy = made?.parts[0]?.ir.bases[0];
  const scope = made?.parts[0];
  const named =
    scope && strategy?.kind === 'call' && strategy.args[0]
      ? visit.world.resolve({ ...scope, owner: undefined }, strategy.args[0].value)
      : guard.made?.args[0];
  // A guard that signs the caller in is there for strangers.
  const rule = visit.world.rules.find('passport.authenticate');
  if (rule && named && isLifted(visit, rule, { name: '', args: [named] })) return;
  const inherited = (): Term => {
    const handle = methodOf(visit, self, 'handleRequest');
    if (handle)
      writeMember(
        visit,
        REQUEST,
        'user',
        callTerm(visit, handle, { name: '', args: [NIL, identity(visit), {}, REQUEST] }),
      );
    else if (bases.some((base) => /passport.*AuthGuard/.test(base))) demandSignIn(visit);
    else for (const base of bases) runLibraryMiddleware(visit, base);
    return constant(true);
  };
  visit.intercept = ({ name, receiver }) => (name === 'canActivate' && !receiver ? inherited() : undefined);
  const method = made && methodOf(visit, self, 'canActivate');
  // Its argument is the context, whatever its name and type.
  if (method) runCode(visit, method, 'truth', [REQUEST]);
  else if (bases.length > 0 && (made || guard.path)) inherited();
  else doubt(visit, `${nameOf(guard)} was not found`);
  visit.intercept = undefined;
}

function guardLayer(spot: Spot, closure: Closure, expr: Expr): Layer {
  return {
    spot,
    name: lastName(expr),
    run: (visit) =>
      runGuard(
        visit,
        inScopeOf(visit, closure, () => evaluate(visit, expr)),
      ),
  };
}

function globalGuards(world: World): Layer[] {
  const layers: Layer[] = [];
  for (const file of world.files.filter(({ facts }) => facts.imports.includes('@nestjs/core'))) {
    const top = world.closure(file, 0);
    const note = (expr: Expr): void => {
      const field = (name: RegExp): Expr | undefined =>
        expr.kind === 'map' ? expr.entries.find(({ key }) => name.test(constantText(key) ?? ''))?.value : undefined;
      const [token, guard] = [field(/^provide$/), field(/^use(?:Class|Existing)$/)];
      if (!top || !token || !guard || lastName(token) !== 'APP_GUARD') return;
      const line = world
        .lines(file.path)
        .findIndex((text) => text.includes('use') && new RegExp(`use\\w+:\\s*${lastName(guard)}\\b`).test(text));
      layers.push(guardLayer({ file: file.path, line: Math.max(1, line + 1) }, top, guard));
    };
    for (const { args } of file.ir.classes.flatMap(({ annotations = [] }) => annotations))
      for (const { value } of args) walkExpr(value, { expr: note });
    for (const statement of file.ir.functions[0]?.body ?? [])
      if (statement.kind === 'evaluate') walkExpr(statement.value, { expr: note });
  }
  for (const closure of world.functionsCalling(/^useGlobalGuards$/)) {
    for (const call of callsIn(closure, false).filter(({ name }) => name === 'useGlobalGuards')) {
      const classes = call.args.map(({ value }) =>
        value.kind === 'call' ? (lastName(value) === 'get' ? (value.args[0]?.value ?? value) : value.callee) : value,
      );
      layers.push(...classes.map((expr) => guardLayer(spotOfCall(call), closure, expr)));
    }
  }
  return layers;
}

/** `consumer.apply(middleware).exclude(…).forRoutes(…)`. */
function appliedMiddleware({ world, point, owner }: Route): Layer[] {
  return world
    .once(world, 'forRoutes', () => world.functionsCalling(/^forRoutes$/).filter(({ ir }) => ir.name === 'configure'))
    .flatMap((closure) => {
      const calls = callsIn(closure, false);
      return calls.flatMap((call, index): Layer[] => {
        const start = calls.findLastIndex(({ name }, position) => name === 'apply' && position < index);
        if (call.name !== 'forRoutes' || start < 0) return [];
        const run = (visit: Visit): void => {
          const given = (name: string): Term[] =>
            calls
              .slice(start, index + 1)
              .filter((each) => each.name === name)
              .flatMap(({ args }) => args.map(({ value }) => inScopeOf(visit, closure, () => evaluate(visit, value))))
              .flatMap((term) => term.items ?? [term]);
          const covers =
            (isPrefix: boolean) =>
            (term: Term): boolean => {
              const method = term.entries?.get('method')?.label ?? 'ALL';
              const path = (textIn(term) ?? textIn(term.entries?.get('path')))
                ?.replace(/\(\.\*\)|\{?\*\w*\}?/g, '**')
                .replace(/^\//, '');
              if (path === undefined) return term.shape === owner;
              const ending = isPrefix && textIn(term) !== undefined ? '/**' : '';
              return (
                ['ALL', point.method].includes(method) &&
                [`/${path}`, `/api/${path}`].some((each) => matchesPath(each + ending, point.path))
              );
            };
          const excluded = given('exclude').map((term) => term.entries?.get('path') ?? term);
          const isUnread = excluded.some((term) => textIn(term) === undefined);
          if (isUnread && isLucky(visit, 'the paths that it leaves out were not read')) return;
          if (given('forRoutes').some(covers(true)) && !given('exclude').some(covers(false)))
            runMiddleware(visit, { items: given('apply') });
        };
        return [{ spot: spotOfCall(calls[start] ?? call), name: 'middleware', run }];
      });
    });
}
