// Evaluating the project's start-up code, abstractly, to learn its entry points and the objects that handlers will use.

import { compareText, sha256 } from '../../core/hash.js';
import type { Binding, Language } from '../contract/language.js';
import { callClosures } from '../flow/calls/calls.js';
import { runBody } from '../flow/interpreter/statements.js';
import { isSwitchedOff } from '../flow/interpreter/switched-off.js';
import { moduleScope } from '../flow/resolution/names.js';
import { unknownParameters } from '../flow/resolution/types.js';
import { closureAt } from '../flow/roots/alone.js';
import type { Entry, Invocation } from '../flow/roots/entries.js';
import type { Machine } from '../flow/state/machine.js';
import { Tries } from '../flow/state/tries.js';
import { type Closure, objectsOf, shaped, textOf, type Value } from '../flow/values/values.js';
import type { LoadedFile, Reference } from '../index/program.js';
import { annotationsOf } from '../inventory/facts.js';
import type { Position } from '../ir/ir.js';
import { lineOf } from '../ir/position.js';
import { dottedName } from '../ir/walk.js';
import { MAX_STEPS_OF_START_UP } from '../limits.js';
import type { BlindSpot, EntryPoint, FunctionSpan } from '../project-map.js';
import { append } from '../rules/rule-set.js';
import type { Declared, Route, WiredLanguage, WiringCall } from './framework.js';
import { joinPaths, type PlacedRoute, RouteTree } from './routes.js';
import { ruledCalls } from './ruled-calls.js';
import { withoutSpareRouters } from './spare-routers.js';
import { unknownFrameworks } from './unknown-frameworks.js';
import { closureOf, describeCall, describeHandler, viewOf } from './view.js';

export interface FoundEntry {
  point: EntryPoint;
  /** The file that holds the handler, and how to run it. Absent where the handler is not known. */
  analysis?: { file: LoadedFile; entry: Entry };
  /** For the access map: what was registered. Absent for an entry point that an annotation declares. */
  placed?: PlacedRoute;
}

export interface StartUp {
  entries: FoundEntry[];
  blindSpots: BlindSpot[];
  /** For each language, a digest of everything that its start-up depended on. */
  digests: Map<Language, string>;
  /** For the access map: every library call that start-up made, in order. */
  calls: WiringCall[];
}

/** How far up from a function that registers routes to look for the one that starts the program. */
const MAX_CALLER_LEVELS = 4;

export function startUp(machine: Machine, onFile?: (file: LoadedFile) => void): StartUp {
  const byLanguage = new Map<Language, LoadedFile[]>();
  for (const file of machine.program.files.values())
    if (!file.facts.template || file.facts.entries.length > 0) append(byLanguage, file.language, file);
  const result: StartUp = { entries: [], blindSpots: [], digests: new Map(), calls: [] };
  for (const [language, files] of byLanguage) {
    machine.program.language = language;
    const routes = new RouteTree(() => isSwitchedOff(machine));
    const prefixes = new Map<string, string>();
    const run = (file: LoadedFile, work: () => void): void => {
      onFile?.(file);
      const stop = machine.bounded(MAX_STEPS_OF_START_UP, () =>
        machine.inFrame(file, 0, moduleScope(machine, file), 0, work),
      );
      if (stop)
        machine.recorder.blindSpot({
          file: file.path,
          kind: stop.kind,
          reason: `its start-up code stopped at ${stop.at}`,
        });
      machine.heap.commit();
      machine.root.created.length = 0;
    };
    const wiring = viewOf(machine, language, routes, prefixes);
    const { rules } = files[0] as LoadedFile;
    const { frameworks: coded = [] }: WiredLanguage = language;
    const frameworks = [ruledCalls(rules, language), ...coded, unknownFrameworks(rules, language)];
    machine.wiring = (symbol, call, decorated, made) => {
      // `app.get('/')(handler)` applies a decorator by hand.
      const [target] = call.syntax?.callee.kind === 'call' && call.args.length === 1 ? call.args : [];
      if (target && call.receiver && !decorated && closureOf(target)) wiring.decorate(call.receiver, target);
      // A library's constructor that runs for one of the project's subclasses makes that object.
      const isInherited = made && !made.parent && symbol && objectsOf(call.receiver).some((object) => object.class);
      const value = (isInherited ? call.receiver : made ? shaped(made) : decorated) as Value;
      const seen = { ...describeCall(symbol, call), result: value, decorated };
      result.calls.push(seen);
      for (const framework of frameworks) {
        const handled = framework.onCall?.(seen, wiring);
        if (handled) return handled;
      }
      return undefined;
    };
    const registering = registeringFunctions(files.filter(({ path }) => !language.isTest?.(path)));
    for (const { file, index } of registering) machine.leadsToRoutes.add(file.functionId(index));
    if (language.semantics.runsModules) for (const file of files) run(file, () => {});
    machine.tries = new Tries(() => routes.changes);
    const { ran } = machine.recorder;
    const tried = new Map<string, Route[]>();
    for (const { file, index } of registering) {
      const id = file.functionId(index);
      if (ran.has(id)) continue;
      const before = routes.count;
      run(file, () => runUncalled(machine, file, index));
      if (ran.delete(id)) tried.set(id, routes.all(before));
    }
    for (const [id, added] of tried) {
      // A function that was tried alone, and then got its real arguments, has added its routes twice.
      if (ran.has(id)) routes.dropRepeated(added);
      ran.add(id);
    }
    machine.tries = undefined;
    for (const { finish } of frameworks) if (finish) run(files[0] as LoadedFile, () => finish(wiring));
    let entries = files.flatMap((file) =>
      file.facts.entries.map((entry): Declared => {
        const path = entry.path.map((part) => {
          if (typeof part === 'string') return part;
          let text: string | undefined;
          if (part.kind === 'constant') return String(part.value);
          run(file, () => {
            text = wiring.textBeside(part, file.path, entry.function);
          });
          return text ?? '*';
        });
        return { ...entry, file: file.path, path };
      }),
    );
    for (const { revise } of frameworks) {
      if (!revise) continue;
      run(files[0] as LoadedFile, () => {
        entries = revise(entries, wiring);
      });
    }
    const declared = entries.map((entry) => declaredEntry(machine, entry, prefixes));
    machine.wiring = undefined;
    const placed = withoutSpareRouters(routes.placed(handlerKey), result.calls);
    for (const { route, isCut } of placed)
      if (isCut) machine.recorder.bound(route, 'a route is mounted under more paths than are listed');
    for (const closure of placed.flatMap(({ route }) => closureOf(route.handler) ?? []))
      machine.handlers.add(closure.ir);
    const wired = placed.map((route) => ({ ...wiredEntry(route), placed: route }));
    result.entries = [...result.entries, ...wired, ...declared];
    result.digests.set(language, digestOf(machine, language, files));
  }
  result.blindSpots = machine.recorder.toRecord().blindSpots;
  return result;
}

/** Functions that may register routes, each after those that may call it, so that it gets its real arguments. */
function registeringFunctions(files: readonly LoadedFile[]): Reference[] {
  const all = files.flatMap((file) => file.facts.functions.map((facts, index) => ({ file, index, facts })));
  const nameCounts = new Map<string, number>();
  for (const { facts } of all) nameCounts.set(facts.name, (nameCounts.get(facts.name) ?? 0) + 1);
  let level = all.filter(
    ({ file, index, facts }) => facts.registers && !(index === 0 && file.language.semantics.runsModules),
  );
  const levels = new Map(level.map((item) => [item, 0]));
  for (let height = 1; height <= MAX_CALLER_LEVELS && level.length > 0; height++) {
    const registering = new Map<string, number>();
    for (const { file, facts } of level) {
      // Most calls of a name such as `update` are a container's.
      const isCommon = height > 1 && file.rules.method(facts.name, ['list', 'map', 'text']) !== undefined;
      if (!isCommon) registering.set(facts.name, (registering.get(facts.name) ?? 0) + 1);
    }
    // A name that many other functions share says nothing about which one is called.
    const isTelling = (name: string): boolean => (registering.get(name) ?? 0) * 3 >= (nameCounts.get(name) ?? 1);
    level = all.filter(({ facts }) => facts.calls?.some((name) => name !== facts.name && isTelling(name)));
    for (const item of level) levels.set(item, height);
  }
  const rank = (item: (typeof all)[number]): number =>
    item.index === 0 || item.facts.name === 'main' ? MAX_CALLER_LEVELS + 1 : (levels.get(item) ?? 0);
  return [...levels.keys()].sort((left, right) => rank(right) - rank(left));
}

function runUncalled(machine: Machine, file: LoadedFile, index: number): void {
  if (index === 0) {
    machine.inFrame(file, 0, machine.heap.scope(file), 0, () => runBody(machine));
    return;
  }
  const closure = closureAt(machine, file, index);
  callClosures(machine, [closure], machine.call(closure.ir.name, unknownParameters(closure, 0)), true);
}

function digestOf(machine: Machine, language: Language, files: readonly LoadedFile[]): string {
  const { dependencies } = machine.program;
  const ranInside = (file: LoadedFile): boolean =>
    file.facts.functions.some((_, index) => index > 0 && machine.recorder.ran.has(file.functionId(index)));
  // Of a module whose functions were not called, start-up saw only the outline.
  const outlined = language.semantics.runsModules ? files.filter((file) => !ranInside(file)) : [];
  for (const { path } of outlined) dependencies.forget(path);
  const parts = [
    dependencies.digest(dependencies.take().sort((left, right) => left - right)),
    ...outlined.map(({ path, facts }) => path + facts.outline),
  ];
  return sha256([...parts, ...[...machine.flags].sort(compareText)].join('\n'));
}

function spanOf(file: LoadedFile, index: number): FunctionSpan {
  const { name = '', line = 1, endLine = 1 } = file.facts.functions[index] ?? {};
  return { file: file.path, name, line, end_line: endLine };
}

function stepOf({ type, method, path, file }: EntryPoint, at: Position): Entry['step'] {
  return { file, at, note: `entry point ${type === 'http' ? method : type} ${path}`, previous: undefined };
}

function wiredEntry({ route, path, middleware }: PlacedRoute): FoundEntry {
  const { type, file, at, framework, method, fields, returns } = route;
  const closure = closureOf(route.handler);
  const written = closure?.wraps ?? closure;
  const decorators = (written?.ir.annotations ?? []).filter(
    (annotation) => lineOf(annotation.at) !== lineOf(at) || written?.file.path !== file,
  );
  const names = [...middleware.map(nameOf), ...decorators.map(({ target }) => dottedName(target))].filter(Boolean);
  const handler = written && { ...spanOf(written.file, written.index), ...route.lines };
  const point: EntryPoint = {
    type,
    file,
    line: lineOf(at),
    method: method.toUpperCase(),
    path,
    framework,
    handler,
    middleware: [...new Set(names)],
  };
  if (!closure || !written) return { point };
  const invocation = (callee: Closure): Invocation => ({
    closure: () => callee,
    bindings: withUnknownRest(route.bind(describeHandler(callee), path), callee, type),
  });
  const workOf = (callee: Closure): unknown => [identityOf(callee), invocation(callee).bindings];
  const before = middleware.flatMap((value) => closureOf(value) ?? []);
  // Middleware sees the handler's object, and the fields that a framework has filled there.
  const [, , self] = identityOf(closure);
  const seen = [type, closure.self && self, fields && workOf(closure), fields];
  const entry = {
    step: stepOf(point, at),
    function: written.index,
    handler: invocation(closure),
    middleware: before.map((callee) => ({ ...invocation(callee), work: JSON.stringify([seen, workOf(callee)]) })),
    work: JSON.stringify([type, fields, returns, ...[closure, ...before].map(workOf)]),
    fields,
    returns,
  };
  return { point, analysis: { file: written.file, entry } };
}

/** A command or a job gets its options in a rest parameter, as in `handle(self, *args, **options)`. */
function withUnknownRest(bindings: Binding[], callee: Closure, type: EntryPoint['type']): Binding[] {
  if (type === 'http') return bindings;
  return (callee.wraps ?? callee).ir.parameters.map(({ rest }, position) => {
    const binding = bindings[position] ?? 'declared';
    return rest && binding === 'declared' ? 'unknown' : binding;
  });
}

const identities = new WeakMap<object, number>();
let identified = 0;

/** Equal for closures that run the same code with the same variables and receiver. */
function identityOf({ ir, scope, self, wraps }: Closure): number[] {
  return [ir, scope, self?.shapes[0] ?? ir, wraps?.ir ?? ir].map((part) => {
    if (!identities.has(part)) identities.set(part, ++identified);
    return identities.get(part) as number;
  });
}

function handlerKey({ handler }: Route): string {
  const closure = closureOf(handler);
  return closure ? identityOf(closure).join() : '';
}

function nameOf(middleware: Value): string {
  const closure = closureOf(middleware);
  const maker = closure?.file.ir.functions[closure.ir.parent ?? 0];
  const [object] = objectsOf(middleware);
  const [shape] = middleware.shapes;
  return (
    textOf(middleware) ??
    (closure?.ir.name ||
      maker?.name ||
      object?.madeBy?.name ||
      object?.symbol?.name ||
      object?.class?.name ||
      (shape?.kind === 'class' ? shape.name : ''))
  );
}

function declaredEntry(machine: Machine, declared: Declared, prefixes: ReadonlyMap<string, string>): FoundEntry {
  const { type, framework, method, path: parts, bindings, returns } = declared;
  const file = machine.program.files.get(declared.file) as LoadedFile;
  const middleware = declared.middleware ?? annotationsOf(file.ir, declared);
  const { file: home, at } = declared.registered ?? declared;
  const isPath = type === 'http' || type === 'websocket';
  const path = isPath
    ? joinPaths(['/', type === 'http' ? (prefixes.get(framework) ?? '') : '', ...parts])
    : parts.join('');
  const handler = spanOf(file, declared.function);
  const point: EntryPoint = {
    type,
    file: home,
    line: lineOf(at),
    method: method.toUpperCase(),
    path,
    framework,
    handler,
    middleware,
  };
  const invocation: Invocation = { closure: () => closureAt(machine, file, declared.function), bindings };
  return {
    point,
    analysis: {
      file,
      entry: {
        step: stepOf(point, at),
        function: declared.function,
        handler: invocation,
        middleware: [],
        returns,
        work: JSON.stringify([type, declared.function, bindings, returns]),
      },
    },
  };
}
