// The engine's side of `Wiring`: what a framework may ask about the values that start-up code made.

import type { Language } from '../contract/language.js';
import type { Call } from '../flow/calls/call.js';
import { ancestryOf, classAt, descendants, findMethods, standInFor } from '../flow/calls/classes.js';
import { callValue } from '../flow/calls/dispatch.js';
import { ownMember, usable } from '../flow/interpreter/members.js';
import { evaluateIn, globalValue, importValue, moduleScope, moduleValue } from '../flow/resolution/names.js';
import { libraryObject } from '../flow/resolution/types.js';
import { closureAt } from '../flow/roots/alone.js';
import { read } from '../flow/state/heap.js';
import type { Machine } from '../flow/state/machine.js';
import { fieldsOf, knownItems, listValue, REST } from '../flow/values/containers.js';
import { defaultText } from '../flow/values/text.js';
import {
  type ProjectClass as ClassShape,
  type Closure,
  constantValue,
  NULL,
  objectsOf,
  possibleTexts,
  shaped,
  type Value,
} from '../flow/values/values.js';
import type { LoadedFile } from '../index/program.js';
import { Resolver } from '../inventory/resolver.js';
import type { Expr } from '../ir/ir.js';
import { lastName } from '../ir/walk.js';
import { MAX_HANDLER_WRAPPERS } from '../limits.js';
import type { LibrarySymbol } from '../rules/symbols.js';
import { withMasks } from '../secrets/veil.js';
import type { HandlerFunction, ProjectClass, SourceFile, Wiring, WiringCall } from './framework.js';
import type { RouteTree } from './routes.js';

const resolvers = new WeakMap<LoadedFile, Resolver>();

/** The function behind a value, through library wrappers such as `asyncHandler(handle)`. */
export function closureOf(value: Value | undefined, depth = 0): Closure | undefined {
  const { shapes } = value ? usable(value) : NULL;
  const direct = shapes.find((shape) => shape.kind === 'function');
  if (direct || depth > MAX_HANDLER_WRAPPERS) return direct;
  const wrapped = shapes.flatMap((shape) =>
    shape.kind === 'object' && shape.symbol && shape.made ? wrappedBy(shape.made) : [],
  );
  const found = wrapped.flatMap((argument) => closureOf(argument, depth + 1) ?? []);
  return found.findLast((closure) => !takesHandler(closure)) ?? found.at(-1);
}

/** Whether it is middleware in Go's manner, which is given one handler and gives another. */
export function takesHandler({ ir: { parameters } }: Closure): boolean {
  const type = parameters.length === 1 ? parameters[0]?.type : undefined;
  return type !== undefined && /Handle/.test(lastName(type));
}

/** `wrap(handle).use(step)` still stands for `handle`. */
function wrappedBy({ name, receiver, args }: Call): Value[] {
  return name === 'use' && receiver ? [receiver] : args;
}

export function describeHandler(closure: Closure): HandlerFunction {
  const { file, ir } = closure.wraps ?? closure;
  return { file: file.path, ir, symbolOf: (expr) => symbolIn(file, expr), isWrapped: closure.wraps !== undefined };
}

function symbolIn(file: LoadedFile, expr: Expr): string | undefined {
  const resolver = resolvers.get(file) ?? new Resolver(file.ir, file.rules, file.language.semantics);
  resolvers.set(file, resolver);
  return resolver.nameOf(expr);
}

function describeFile(file: LoadedFile): SourceFile {
  return {
    path: file.path,
    facts: file.facts,
    get ir() {
      return file.ir;
    },
    symbolOf: (expr) => symbolIn(file, expr),
  };
}

export function describeCall(symbol: LibrarySymbol | undefined, call: Call): Omit<WiringCall, 'result'> {
  const { receiver, args, named, file, at, syntax } = call;
  const isUnknown = !symbol || symbol.name.startsWith('…');
  return {
    symbol: isUnknown ? undefined : symbol.name,
    name: symbol?.lastName ?? call.name,
    receiver: receiver && usable(receiver),
    args,
    named,
    syntax,
    file,
    at,
  };
}

export function viewOf(
  machine: Machine,
  language: Language,
  routes: RouteTree,
  declaredPrefixes: Map<string, string>,
): Wiring {
  const { program } = machine;
  const here = (): LoadedFile => machine.frame.file;
  // A module runs only once. Run for another language's frameworks, it would register nothing.
  const ownFile = (path: string): LoadedFile | undefined => {
    const file = program.files.get(path);
    return file?.language === language ? file : undefined;
  };
  const describeClass = (made: ClassShape): ProjectClass => {
    const [{ file, ir }] = made.parts as [ClassShape['parts'][number]];
    const { classes, library } = ancestryOf(machine, made);
    const methods = classes
      .flatMap(({ parts }) => parts)
      .flatMap((part) => part.ir.methods.map((index) => part.file.ir.functions[index]));
    return {
      file: file.path,
      at: ir.at,
      ir,
      value: shaped(made),
      libraryBases: library.map(({ name }) => name),
      methodNames: [...new Set(methods.flatMap((method) => method?.name ?? []))],
    };
  };
  const withFields = (value: Value, fields: Record<string, Value>): Value => {
    for (const object of objectsOf(value))
      for (const [name, field] of Object.entries(fields)) machine.heap.set(object, name, field);
    return value;
  };
  const items = (value: Value | undefined): Value[] | undefined => {
    const lists = objectsOf(value && usable(value)).filter(({ form }) => form === 'list');
    const loose = (list: (typeof lists)[number]): Value[] => [
      ...fieldsOf(list).map(([, item]) => item),
      ...(read(list, REST)?.shapes.map((shape) => shaped(shape)) ?? []),
    ];
    return lists.length === 0 ? undefined : lists.flatMap((list) => knownItems(shaped(list)) ?? loose(list));
  };
  return {
    project: program.project,
    files: new Map(
      [...program.files].flatMap(([path, file]) => (file.language === language ? [[path, describeFile(file)]] : [])),
    ),
    routes: () => routes.all(),
    route: (route) => routes.add(route),
    mount: (parent, child, prefix, middleware = []) =>
      routes.mount(parent && usable(parent), usable(child), prefix, middleware),
    setPrefix: (router, prefix) => routes.setPrefix(usable(router), prefix),
    use: (router, middleware, prefix = '') => routes.use(usable(router), middleware, prefix),
    surround: (router, middleware) => routes.surround(usable(router), middleware),
    within: (router, group, work) => routes.within(router && usable(router), group, work),
    prefixDeclared: (framework, prefix) => void declaredPrefixes.set(framework, prefix),
    bound: (place, reason) => machine.recorder.bound(place, reason),
    raise: (flag) => void machine.flags.add(flag),

    matches: (pattern, text) => machine.rules.matches(pattern, text),
    // `process.env.PREFIX || '/api'` is taken for its default.
    text: (value) => (writtenTexts(value).length === 1 ? writtenTexts(value)[0] : undefined),
    texts: (value) => (items(value) ?? (value ? [value] : [])).flatMap(writtenTexts),
    items,
    entries: (value) =>
      (value ? usable(value).shapes : []).flatMap((shape) => {
        if (shape.kind === 'module') return fieldsOf(shape.scope);
        return shape.kind === 'object' ? fieldsOf(shape) : [];
      }),
    member(value, name) {
      for (const shape of value ? usable(value).shapes : []) {
        const self = shape.kind === 'class' ? standInFor(machine, shape) : shaped(shape);
        const member = ownMember(machine, self.shapes[0] ?? shape, name, self);
        if (member) return member;
      }
      return undefined;
    },
    methodsOf: (value) =>
      value.shapes.flatMap((made) => {
        if (made.kind !== 'class') return [];
        const parts = ancestryOf(machine, made).classes.flatMap((owner) => owner.parts);
        const names = new Set(
          parts.flatMap(({ ir, file }) => ir.methods.map((index) => file.ir.functions[index]?.name ?? '')),
        );
        return [...names]
          .flatMap((name) => findMethods(machine, made, name, standInFor(machine, made)))
          .map((method) => shaped(method));
      }),
    symbolOf: (value) => objectsOf(value && usable(value)).find(({ symbol }) => symbol)?.symbol?.name,
    isRouter: (value) =>
      objectsOf(value && usable(value)).some((object) =>
        machine.rules.routing.routerTypes.has(object.class?.name ?? object.symbol?.name ?? ''),
      ),
    madeBy(value) {
      const object = objectsOf(value && usable(value)).find(({ made }) => made);
      return object?.made && describeCall(object.madeBy, object.made);
    },
    holderOf(value) {
      const holder = objectsOf(value && usable(value)).find(({ made, parent }) => parent && !made)?.parent;
      return holder && shaped(holder);
    },
    functionOf(value) {
      const closure = closureOf(value);
      return closure && describeHandler(closure);
    },
    classOf(value) {
      const [made] = (value ? usable(value).shapes : []).flatMap((shape) =>
        shape.kind === 'class' ? shape : (shape.kind === 'object' && shape.class) || [],
      );
      return made && describeClass(made);
    },
    classesExtending: (name) =>
      [...descendants(machine, name, here()).values()].map((reference) => describeClass(classAt(machine, reference))),

    importsOf: (path) => ownFile(path)?.facts.imports ?? [],
    module(path) {
      const file = ownFile(path);
      return file && moduleValue(machine, file, path, file);
    },
    import(specifier, from) {
      const target = program.resolveImport(specifier, program.files.get(from) ?? here(), from);
      if (!target || 'symbol' in target) return target && importValue(machine, specifier, here());
      const file = program.files.get(target.file);
      return file && moduleValue(machine, file, specifier, program.files.get(from) ?? file);
    },
    global: (name) => globalValue(machine, name, here()),
    evaluate: (expr, path) => evaluateIn(machine, moduleScope(machine, program.files.get(path) ?? here()), expr),
    textBeside(expr, path, index) {
      if (expr.kind === 'constant') return String(expr.value);
      const file = program.files.get(path) ?? here();
      const { scope, owner } = closureAt(machine, file, index);
      return possibleTexts(evaluateIn(machine, machine.heap.scope(file, scope, owner), expr))[0];
    },
    functionAt: (path, index) => shaped(closureAt(machine, program.files.get(path) ?? here(), index)),
    variablesOf: (path) => fieldsOf(moduleScope(machine, program.files.get(path) ?? here())).map(([, value]) => value),
    decorate(decorator, target) {
      const [object] = objectsOf(decorator);
      if (object?.made) machine.wiring?.(object.madeBy, object.made, target);
    },
    object: (fields) => withFields(shaped(machine.heap.object('instance')), fields),
    list: (values, fields = {}) => withFields(listValue(machine, values), fields),
    create: (symbol) => libraryObject(machine, machine.rules.symbols.resolve(symbol)),
    constant: constantValue,
    invoke(callback, args) {
      const result = callValue(machine, callback, machine.call('', args));
      machine.live = true;
      return result;
    },
  };
}

/** The constant texts that a value may be, and those with a secret in them, such as a webhook's path. */
function writtenTexts(value: Value | undefined): string[] {
  const veiled = (value?.marks.length === 0 ? value.shapes : []).flatMap((shape) =>
    shape.kind === 'text' && withMasks(shape.skeleton) !== shape.skeleton ? [shape.skeleton] : [],
  );
  const texts = [...possibleTexts(value), ...veiled];
  const usual = value && texts.length === 0 ? defaultText(value) : undefined;
  return usual === undefined ? texts : [usual];
}
