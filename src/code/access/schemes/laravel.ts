// Laravel: middleware by its alias, that of a controller, form requests, gates and policies.

import type { Closure } from '../../flow/values/values.js';
import type { Plan } from '../judge.js';
import { inTurn, type Layer, runCode, runLibraryGuard, runLibraryMiddleware, runMethod } from '../layers.js';
import { MAX_WRAPPERS } from '../limits.js';
import { negated } from '../visit/comparisons.js';
import { demand, doubtUnlessHarmless } from '../visit/guards.js';
import { isLucky } from '../visit/guesses.js';
import { earnedTest, privilegeTest } from '../visit/identity.js';
import { methodOf } from '../visit/members.js';
import { constant, flatten, NEXT, namesIn, REQUEST, type Spot, textIn } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import { argumentsAt, callsIn } from './call-chains.js';
import { allows, subjectOf } from './laravel-abilities.js';
import { kernelOf } from './laravel-kernel.js';
import { classIn, type Route, spotOfCall } from './route.js';

const ABILITIES: Record<string, string> = {
  index: 'viewAny',
  show: 'view',
  store: 'create',
  edit: 'update',
  destroy: 'delete',
};

/** `excepted` are the arguments of `withoutMiddleware`, as they are written. */
function runNamed(visit: Visit, written: string, excepted = '', depth = 0): void {
  const { world } = visit;
  const kernel = kernelOf(world);
  const [, alias = '', listed] = /^([^:]*)(?::(.*))?$/s.exec(written) ?? [];
  const given = listed?.split(',') ?? [];
  const name = (
    alias.split(/[\\.](?=\w+$)/).length > 1 && /\\/.test(alias) ? (alias.split('\\').at(-1) as string) : alias
  ).toLowerCase();
  const mayBeLifted = excepted.includes(name) || /\$|\(|::(?!class)/.test(excepted);
  if (mayBeLifted && isLucky(visit, `withoutMiddleware may lift ${name}`)) return;
  const targets = kernel.names.get(name)?.filter((each) => each.toLowerCase() !== name || !kernel.classes.has(name));
  const made = kernel.classes.get(name);
  if (world.rules.declared(name)) runLibraryGuard(visit, name, { args: given.map(constant) });
  else if (
    targets?.length &&
    depth < MAX_WRAPPERS &&
    !(
      targets.length === 1 &&
      !kernel.classes.has(targets[0]?.toLowerCase() ?? '') &&
      world.rules.find(`middleware.${name}`)
    )
  )
    for (const target of targets)
      inTurn(visit, () => runNamed(visit, listed ? `${target}:${listed}` : target, excepted, depth + 1));
  else if (made) {
    const handle = methodOf(visit, world.instance(made), 'handle');
    const inherited = (): void => {
      for (const base of world.ancestry(made).library)
        if (!runLibraryGuard(visit, base, {}, false)) doubtUnlessHarmless(visit, base);
    };
    const { intercept } = visit;
    visit.intercept = (call, callee) => {
      if (call.name === 'handle' && !call.receiver) inherited();
      return intercept?.(call, callee);
    };
    if (handle) runCode(visit, handle, 'next', [REQUEST, NEXT, ...given.map(constant)]);
    else inherited();
    visit.intercept = intercept;
  } else if (name === 'can' && given[0])
    demand(visit, allows(visit, given[0], given[1] ?? '') ?? privilegeTest(visit, [given[0]]));
  else runLibraryMiddleware(visit, `middleware.${name}`, { args: (given[0]?.split('|') ?? []).map(constant) });
}

/** What `withoutMiddleware` is given, on the route and on the groups that stand around it. */
function liftedAround(lines: readonly string[], line: number, statement: string): string {
  const indentOf = (text = ''): number => text.search(/\S/);
  const heads = [statement];
  let indent = indentOf(lines[line - 1]);
  let isInHead = false;
  for (const text of lines.slice(0, line - 1).toReversed()) {
    if (indentOf(text) < 0) continue;
    isInHead ||= indentOf(text) < indent;
    if (!isInHead) continue;
    indent = Math.min(indent, indentOf(text));
    heads.unshift(text);
    isInHead = !text.includes('Route::');
  }
  const given = heads.join('\n').matchAll(/withoutMiddleware\(([^)]*)|excluded_middleware'\s*=>([^\]]*)/g);
  return [...given].map(([, called, listed]) => (called ?? listed ?? '').toLowerCase()).join();
}

export function laravelScheme(route: Route): Plan {
  const { world, placed, point, handler, closure } = route;
  const lines = world.lines(point.file);
  const statement =
    lines
      .slice(point.line - 1, point.line + 6)
      .join('\n')
      .split(/;\s*$/m)[0] ?? '';
  const lifted = /withoutMiddleware\(([^)]*)\)/.exec(statement)?.[1]?.toLowerCase() ?? '';
  const excepted = liftedAround(lines, point.line, statement);
  const group = /routes\/(web|api)\.php$/.exec(point.file)?.[1];
  const written = (placed?.middleware ?? []).flatMap((value) => textIn(world.termOf(value)) ?? []);
  const can = /->can\(\s*'([^']+)'(?:,\s*(?:'(\w+)'|(\w+)::class))?/.exec(statement);
  const names = [
    ...(group ? [group] : []),
    ...written.filter((name) => !can || ![can[1], can[2], can[3]?.toLowerCase()].includes(name)),
    ...(can ? [`can:${can[1]},${can[2] ?? can[3] ?? ''}`] : []),
  ];
  const spotOfName = (name: string): Spot => {
    const above = lines.findLastIndex((line, index) => index < point.line && line.includes(`'${name}'`));
    const offset = statement.split('\n').findIndex((line) => line.includes(name));
    return { file: point.file, line: offset >= 0 ? point.line + offset : above >= 0 ? above + 1 : point.line };
  };
  const layers = names
    .filter((name) => !lifted.includes(`'${name.toLowerCase()}'`) && !lifted.includes(`${name.toLowerCase()}::class`))
    .map((name): Layer => ({ spot: spotOfName(name), name, run: (visit) => runNamed(visit, name, excepted) }));
  const requests = (closure?.ir.parameters ?? []).flatMap(({ type }): Layer[] => {
    const made = type && closure && classIn(world.resolve(closure, type));
    const [method] =
      made && world.ancestry(made).library.some((base) => base.endsWith('request'))
        ? world.methods(made, 'authorize')
        : [];
    return made && method
      ? [
          {
            spot: spotOfCall({ file: method.file.path, at: method.ir.at }),
            name: 'authorize',
            run: (visit) => void runMethod(visit, { ...REQUEST, class: made }, ['authorize'], 'truth'),
          },
        ]
      : [];
  });
  return {
    layers: [...layers, ...controllerLayers(route), ...requests],
    handler: handler ?? (/Route::(?:view|redirect)/.test(statement) ? 'library' : undefined),
    prepare(visit) {
      visit.intercept = ({ name, args: [ability, subject], receiver }) => {
        const isAsked =
          /^(?:authorize|allows|denies|can|cannot)$/.test(name) &&
          (receiver?.class || receiver?.role === 'identity' || /gate$/.test(receiver?.path ?? ''));
        const asked = isAsked ? textIn(ability) : undefined;
        if (!asked) return undefined;
        // The policy of a record whose class is not known may well let its owner in.
        const isOfRecord = subject?.input !== undefined;
        const allowed =
          allows(visit, asked, subjectOf(subject)) ?? (isOfRecord ? earnedTest(visit, [asked]) : undefined);
        if (allowed && name === 'authorize') demand(visit, allowed);
        return allowed && /denies|cannot/.test(name) ? negated(visit, allowed) : allowed;
      };
    },
  };
}

/** `$this->middleware('auth')->except('index')` in a constructor, and the static `middleware()` of newer versions. */
function controllerLayers({ world, owner, closure }: Route): Layer[] {
  const action = closure?.ir.name.toLowerCase() ?? '';
  const classes = owner ? world.ancestry(owner).classes : [];
  const methods = [
    ...new Map(
      classes
        .flatMap((made) => [...world.methods(made, '__construct'), ...world.methods(made, 'middleware')])
        .map((method) => [method.ir, method]),
    ).values(),
  ];
  return methods.flatMap((method: Closure) => {
    const calls = callsIn(method, false);
    const isStatic = method.ir.name === 'middleware';
    const returned = isStatic
      ? method.ir.body.flatMap((statement) =>
          statement.kind === 'return' && statement.value.kind === 'list' ? statement.value.items : [],
        )
      : [];
    const plain = returned
      .filter(({ value }) => value.kind === 'constant')
      .map((argument) => ({ name: 'middleware', args: [argument], file: method.file.path, at: method.ir.at }));
    return [...plain, ...calls.filter(({ name }) => name === 'middleware' || name === 'authorizeresource')].map(
      (call): Layer => ({
        spot: spotOfCall(call),
        name: call.name,
        run(visit) {
          const given = argumentsAt(visit, method, call);
          let isUnread = false;
          const limit = (name: string): string[] | undefined => {
            const chained = calls.find(
              (each) =>
                each.name === name &&
                each.callee.kind === 'member' &&
                each.callee.object.kind === 'call' &&
                each.callee.object.at === call.at,
            );
            const option =
              given[call.args.findIndex((argument) => argument.name === name)] ?? given[1]?.entries?.get(name);
            const terms = chained ? argumentsAt(visit, method, chained) : option && [option];
            isUnread ||= flatten(terms ?? []).some((term) => textIn(term) === undefined);
            return terms && namesIn(terms).map((each) => each.toLowerCase());
          };
          if (limit('only')?.includes(action) === false || limit('except')?.includes(action)) return;
          if (isUnread && isLucky(visit, 'the actions that it leaves out were not read')) return;
          const ability = ABILITIES[action] ?? action;
          if (call.name === 'authorizeresource') {
            if (action in ABILITIES || /^(?:create|update)$/.test(action))
              demand(
                visit,
                allows(visit, ability, classIn(given[0] ?? {})?.name ?? textIn(given[0]) ?? '') ??
                  privilegeTest(visit, [ability]),
              );
            return;
          }
          for (const term of flatten(given.slice(0, 1)))
            inTurn(visit, () =>
              term.callable
                ? runCode(visit, term, 'next', [REQUEST, NEXT])
                : runNamed(visit, textIn(term) ?? classIn(term)?.name ?? ''),
            );
        },
      }),
    );
  });
}
