// Django: its middleware, the wrappers in a URL pattern, mixins, `dispatch`, and decorators.

import type { ProjectClass } from '../../flow/values/values.js';
import { lineOf } from '../../ir/position.js';
import type { Plan } from '../judge.js';
import {
  codeLayer,
  decoratorLayer,
  inTurn,
  type Layer,
  libraryLayer,
  type Marked,
  markName,
  marksOf,
  marksOfClass,
  runCode,
  runLibraryGuard,
  runMethod,
} from '../layers.js';
import { MAX_WRAPPERS } from '../limits.js';
import { callTerm } from '../visit/calls.js';
import { construct } from '../visit/constructors.js';
import { demand, demandAnyOf, demandSignIn, doubt, doubtUnlessHarmless } from '../visit/guards.js';
import { isLucky } from '../visit/guesses.js';
import { methodOf, readMember, writeMember } from '../visit/members.js';
import { pick } from '../visit/statements.js';
import { constant, lastPart, NEXT, namesIn, REQUEST, type Term, textIn } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import type { World } from '../world.js';
import { bypassOf } from './django-dispatch.js';
import { classNamed, settingsOf } from './django-settings.js';
import { dependencyLayers } from './fastapi.js';
import { restLayers } from './rest-framework.js';
import { classIn, lineMatching, type Route, registration, spotOfCall } from './route.js';

export function djangoScheme(route: Route): Plan {
  const { world, point, placed, closure, handler } = route;
  const call = registration(route);
  const given = world.termOf(call?.decorated ?? call?.args[1] ?? call?.named.get('view') ?? call?.named.get('viewset'));
  const wrappers: Layer[] = [];
  let view = given;
  for (
    ;
    view.made?.args[0] && !/\.as_\w+$/.test(view.path ?? '') && wrappers.length < MAX_WRAPPERS;
    view = view.made.args[0]
  ) {
    // In `permission_required('x')(view)`, the first call has the arguments.
    const maker =
      view.shape?.kind === 'object'
        ? world.termOf(view.shape.parent && { shapes: [view.shape.parent], marks: [] })
        : {};
    wrappers.push(
      libraryLayer(
        point,
        view.path ?? '',
        maker.path === view.path && maker.made ? maker.made : { args: view.made.args.slice(1), named: view.made.named },
      ),
    );
  }
  const made = route.owner ?? classIn(view.made?.receiver ?? view);
  const bases = made
    ? world.ancestry(made).library
    : view.made && view.path
      ? [view.made.receiver?.path ?? view.path.replace(/\.as_view$/, '')]
      : [];
  const self = made && world.instance(made);
  const marks = marksOf(closure);
  const bypass = made && bypassOf(world, made);
  const isSkipped = (base: ProjectClass | string | undefined): boolean =>
    base !== undefined && (bypass?.skipped.includes(base) ?? false);
  // What a `dispatch` leaves out guards nothing, or only some requests.
  const bypassed = (layer: Layer): Layer[] => (bypass?.isPartial ? [sometimes(layer)] : []);
  const classMarks = marksOfClass(world, made).filter(({ annotation }) => {
    const named = annotation.args.find(({ name }, position) => name === 'name' || position === 1)?.value;
    return named?.kind === 'constant' && (named.value === 'dispatch' || named.value === point.method.toLowerCase());
  });
  const dispatches = made ? world.methods(made, 'dispatch').filter(({ ir }) => ir !== closure?.ir) : [];
  const allMarks = [...classMarks, ...dispatches.flatMap(marksOf), ...marks];
  const isExempt = [
    ...wrappers.map(({ name }) => name),
    ...allMarks.flatMap((mark) => [markName(mark), JSON.stringify(mark.annotation.args)]),
    ...bases,
  ].some((name) => /login_not_required|auth\.views\.(?:Login|PasswordReset)|rest_framework/.test(name));
  const mayBeExempt =
    (made !== undefined && world.field(made, 'login_required') !== undefined) ||
    (!handler && bases.some((base) => !base.startsWith('django.'))) ||
    [given, ...allMarks.map((mark) => world.resolve(mark.closure, mark.annotation.target))].some((term) =>
      mayExempt(world, term),
    );
  const layers = [
    ...middlewareLayers(world, mayBeExempt, isExempt || marks.some((mark) => markName(mark) === 'api_view')),
    ...wrappers,
    ...ninjaLayers(route),
    ...classMarks.flatMap((mark) =>
      isSkipped(mark.closure.owner) && wrapsDispatch(mark) ? bypassed(decoratorLayer(mark)) : decoratorLayer(mark),
    ),
    ...dispatches.flatMap(marksOf).map(decoratorLayer),
    ...(made && self
      ? [
          ...mixinLayers(route, made, self).flatMap((layer) => (isSkipped(layer.name) ? bypassed(layer) : layer)),
          ...dispatchLayers(route, made, self),
        ]
      : bases.map(
          (base): Layer => ({ spot: point, name: lastPart(base), run: (visit) => void runLibraryGuard(visit, base) }),
        )),
    ...restLayers(route, made, bases, view.made?.named).flatMap((layer) =>
      bypass && !bypass.checksPermissions ? bypassed(layer) : layer,
    ),
    ...marks.filter((mark) => !/^(?:permission|authentication)_classes$/.test(markName(mark))).map(decoratorLayer),
  ];
  return {
    layers,
    view: placed?.route.router ? undefined : call && closure && [call, closure.ir, made],
    handler: handler ?? (bases.length > 0 || view.path ? 'library' : undefined),
    prepare(visit) {
      visit.settings = (name) => settingsOf(world).get(name)?.value;
      visit.endpoint = call?.named.has('name') ? world.termOf(call.named.get('name')) : undefined;
      visit.intercept = ({ args: [asked] }, { path = '' }) =>
        /^django\.urls\.(?:base\.)?resolve$/.test(path) && textIn(asked) === visit.path.read() ? REQUEST : undefined;
      visit.view = self;
      if (!self) return;
      visit.state?.store.set(`${self.key}.request`, REQUEST);
      visit.state?.store.set(`${self.key}.kwargs`, { role: 'parameters', input: '' });
    },
  };
}

/** Whether it is `login_not_required` by another name, or the project's own function that does the same. */
function mayExempt(world: World, { path, callable }: Term): boolean {
  if (!callable) return lastPart(path) === 'login_not_required';
  const { file, ir } = callable.closure;
  const written = (): string[] => world.lines(file.path).slice(lineOf(ir.at), ir.endLine);
  return world.once(ir, 'exempts', () =>
    written().some((line) => /login_not_required|login_required\b.*False/.test(line)),
  );
}

function wrapsDispatch({ annotation }: Marked): boolean {
  return annotation.args.some(({ value }) => value.kind === 'constant' && value.value === 'dispatch');
}

function sometimes(layer: Layer): Layer {
  const run = (visit: Visit): void => {
    const note = 'dispatch calls a handler itself, and may leave this out';
    const reached = (): Term => {
      inTurn(visit, () => layer.run(visit));
      return {};
    };
    pick(visit, { why: [visit.test('doubt', { note })] }, reached, () => ({}));
  };
  return { ...layer, run };
}

function middlewareLayers(world: World, mayBeExempt: boolean, isExempt: boolean): Layer[] {
  const setting = settingsOf(world).get('MIDDLEWARE');
  return (setting?.value.items ?? []).flatMap((item): Layer[] => {
    const path = textIn(item);
    if (!path || !setting) return [];
    const spot = lineMatching(world, setting.file, path);
    const own = classNamed(world, path);
    const name = lastPart(path);
    const requireLogin = (visit: Visit): void => {
      if (!(mayBeExempt && isLucky(visit, 'the view may be exempt'))) demandSignIn(visit);
    };
    if (/^django\..*LoginRequiredMiddleware$/.test(path)) return isExempt ? [] : [{ spot, name, run: requireLogin }];
    // Such middleware has exemptions of its own, so its name proves nothing.
    if (!own.shape || own.path)
      return [
        world.rules.find(path)
          ? libraryLayer(spot, path)
          : { spot, name, run: (visit) => doubtUnlessHarmless(visit, path) },
      ];
    const start = (visit: Visit): Term => {
      if (own.shape?.kind !== 'class') return callTerm(visit, own, { name, args: [NEXT] });
      const self = construct(visit, own.shape, { name, args: [NEXT] });
      writeMember(visit, self, 'get_response', NEXT);
      return self;
    };
    const hook = (method: string): Layer[] =>
      own.shape?.kind === 'class' && world.methods(own.shape, method).length > 0
        ? [
            {
              spot,
              name,
              run: (visit) => void runMethod(visit, start(visit), [method], method === '__call__' ? 'next' : 'value'),
            },
          ]
        : [];
    return own.callable
      ? [{ spot, name, run: (visit) => runCode(visit, start(visit), 'next') }]
      : ['__call__', 'process_request', 'process_view'].flatMap(hook);
  });
}

/** Mixins count only where they come before the view's own base, whose `dispatch` calls nothing further. */
function mixinLayers({ world, point }: Route, made: ProjectClass, self: Term): Layer[] {
  const { library } = world.ancestry(made);
  const [part] = made.parts;
  const spot = part ? spotOfCall({ file: part.file.path, at: part.ir.at }) : point;
  const last = library.findIndex((base) => /View(?:Set)?$/.test(base) && !/Mixin$/.test(base));
  const reached = last < 0 ? library : library.slice(0, last + 1);
  return reached.map((base): Layer => ({ spot, name: lastPart(base), run: (visit) => runMixin(visit, base, self) }));
}

function dispatchLayers({ world, closure }: Route, made: ProjectClass, self: Term): Layer[] {
  const own = ['setup', 'dispatch', 'initial'].flatMap((name) =>
    world
      .methods(made, name)
      .filter(({ ir }) => ir !== closure?.ir)
      .slice(0, 1),
  );
  return own.map((method): Layer => {
    const term = { callable: { closure: method, self } };
    const layer = codeLayer(
      spotOfCall({ file: method.file.path, at: method.ir.at }),
      term,
      method.ir.name === 'dispatch' ? 'next' : 'halt',
    );
    return {
      ...layer,
      run(visit) {
        visit.intercept = (call) =>
          call.name === 'dispatch' && !call.receiver ? callTerm(visit, NEXT, call) : undefined;
        layer.run(visit);
        visit.intercept = undefined;
      },
    };
  });
}

function runMixin(visit: Visit, base: string, self: Term): void {
  const ask = (name: string): Term | undefined => {
    const method = methodOf(visit, self, name);
    return method && callTerm(visit, method, { name, args: [] });
  };
  if (/\.UserPassesTestMixin$/.test(base)) {
    const passed = ask('test_func');
    if (passed) demand(visit, passed);
    else doubt(visit, 'its test_func was not found');
  } else if (/\.PermissionRequiredMixin$/.test(base)) {
    const names = namesIn([ask('get_permission_required') ?? readMember(visit, self, 'permission_required')]);
    visit.intercept = ({ name, receiver }) => (name === 'has_permission' && !receiver ? inherited() : undefined);
    const inherited = (): Term => {
      for (const name of names.length > 0 ? names : ['permission_required']) demandAnyOf(visit, [name]);
      return constant(true);
    };
    demand(visit, ask('has_permission') ?? inherited());
    visit.intercept = undefined;
  } else runLibraryGuard(visit, base, {}, /Mixin$/.test(base));
}

/** Django Ninja takes `auth` from the operation, or else from its router or its API. */
function ninjaLayers(route: Route): Layer[] {
  const { world, placed } = route;
  if (!placed?.route.router) return [];
  const makers = world.callsNamed('NinjaAPI', 'Router', 'add_router');
  const above = placed.routers.flatMap((router) =>
    makers.filter(({ result, args }) => result.shapes[0] === router || args[1]?.shapes[0] === router),
  );
  const call = [registration(route), ...above].find((each) => each?.named.has('auth'));
  const auth = world.termOf(call?.named.get('auth'));
  const run = (visit: Visit): void => (auth.shape ? demandSignIn(visit) : doubt(visit, 'its auth was not found'));
  return [
    ...(call && auth.constant !== null ? [{ spot: spotOfCall(call), name: 'auth', run }] : []),
    ...dependencyLayers(route),
  ];
}
