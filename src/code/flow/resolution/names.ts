// What a name means: a variable, a member of an enclosing class, a definition, an import or a library's symbol.

import { areParts } from '../../index/class-parts.js';
import { type LoadedFile, sharedFolders } from '../../index/program.js';
import type { Definition, Expr } from '../../ir/ir.js';
import { MAX_STEPS_OF_START_UP } from '../../limits.js';
import type { LibrarySymbol } from '../../rules/symbols.js';
import { ancestryOf, classMember, hasInstanceMember, makeClass, standInFor } from '../calls/classes.js';
import { isUsedByClosure } from '../calls/listeners.js';
import { evaluate } from '../interpreter/expressions.js';
import { ownMember, readMember } from '../interpreter/members.js';
import { madeToLast, readVariableOf } from '../interpreter/settings.js';
import { runBody } from '../interpreter/statements.js';
import { readSymbol } from '../libraries/library-symbols.js';
import { type Cell, type HeapObject, read, type Scope } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { readCell, unlessChangedAtHome, unlessReassigned } from '../state/shared-state.js';
import { REST } from '../values/containers.js';
import { TRAIT } from '../values/marks.js';
import { isNull, join, joinAll, NOTHING, NULL, shaped, unknownValue, type Value, whereSet } from '../values/values.js';
import { writeMember } from '../values/writes.js';

export function readName(machine: Machine, name: string): Value {
  const { scope: innermost, file } = machine.frame;
  const { implicitThis, closedFunctions } = file.language.semantics;
  let scope = innermost;
  for (; ; scope = scope.parent) {
    const cell = scope.cells?.get(name);
    if (cell?.value) return readVariable(machine, scope, cell);
    if (implicitThis && scope.owner) {
      const self = receiverFor(machine, scope, name);
      if (self) return readMember(machine, self, name);
    }
    if (!scope.parent) break;
  }
  if (name === 'this') return missingVariable(machine, scope, name);
  if (closedFunctions && name.startsWith('$')) {
    const extracted = read(innermost, REST);
    return extracted ? readMember(machine, extracted, name.slice(1)) : missingVariable(machine, scope, name);
  }
  return fileName(machine, scope, name) ?? missingName(machine, scope, name);
}

/** Where a variable that is declared in a loop keeps the values of earlier turns, which their closures still see. */
const EARLIER = '\0earlier ';

function readVariable(machine: Machine, scope: Scope, cell: Cell): Value {
  const { name } = cell;
  const { frame } = machine;
  const own = scope === frame.scope ? (cell.value ?? NULL) : readCell(machine, cell, name);
  const value = scope === frame.scope || !name.includes('#') ? own : join(own, read(scope, EARLIER + name) ?? NOTHING);
  return whereSet(value, () => {
    if (!frame.file.language.semantics.closedFunctions || !name.startsWith('$')) return NULL;
    const extracted = read(scope, REST);
    if (extracted) return readMember(machine, extracted, name.slice(1));
    return templateVariable(machine, scope, name) ?? NULL;
  });
}

/** What the variable that an assignment means holds now. */
export function heldBy(machine: Machine, name: string, declare: boolean): Value | undefined {
  for (let scope: Scope | undefined = machine.frame.scope; scope; scope = declare ? undefined : scope.parent) {
    const value = read(scope, name);
    if (value) return value;
  }
  return undefined;
}

/** The object or class that a bare name is a member of, from a scope inside a class. */
export function receiverFor(machine: Machine, scope: Scope, name: string): Value | undefined {
  const { owner } = scope;
  if (!owner) return undefined;
  const instance = (): Value => read(scope, 'this') ?? standInFor(machine, owner);
  if (hasInstanceMember(machine, owner, name)) return instance();
  if (classMember(machine, owner, name, shaped(owner))) return shaped(owner);
  const inherits = ancestryOf(machine, owner).library.some((base) => base.described && base.member(name).known);
  return inherits ? instance() : undefined;
}

/** A definition of the file, or a member of something that it opens. */
export function fileName(machine: Machine, top: Scope, name: string): Value | undefined {
  const { file } = top;
  const definition = file.definition(name);
  if (definition) return definitionValue(machine, top, definition);
  if (file.ir.opens.length === 0) return undefined;
  const compute = (): Value | undefined => {
    for (const opened of file.ir.opens) {
      const value = openedMember(machine, top, opened, name);
      if (value) return value;
    }
    return undefined;
  };
  const found = machine.wiring
    ? guarded(top, name, compute)
    : machine.heap.once(top, `open ${name}`, undefined, compute);
  return found && rereadSource(machine, found);
}

function openedMember(machine: Machine, top: Scope, opened: Expr, name: string): Value | undefined {
  if (opened.kind === 'symbol') {
    const path = opened.name ? `${opened.name}.${name}` : name;
    const isKnown = (): boolean =>
      top.file.rules.symbols.exactly(path) !== undefined || top.file.rules.symbols.resolve(path).known;
    if (machine.program.filesDefining(path, top.file).length > 0 || isKnown())
      return symbolValue(machine, path, top.file);
    // Only a project's class, as in a static import, has members that are not globals themselves.
    if (machine.program.filesDefining(opened.name, top.file).length === 0) return undefined;
  }
  const holder = evaluateIn(machine, top, opened);
  const [shape] = holder.shapes;
  if (shape?.kind === 'object' && shape.symbol) {
    const isProjects =
      shape.path !== undefined && machine.program.filesDefining(`${shape.path}.${name}`, top.file).length > 0;
    return isProjects || shape.symbol.member(name).known ? readMember(machine, holder, name) : undefined;
  }
  return shape && ownMember(machine, shape, name, holder);
}

function missingName(machine: Machine, top: Scope, name: string): Value {
  const { file } = machine.frame;
  const inContext = templateVariable(machine, top, name);
  if (inContext) return inContext;
  if (file.ir.template && !file.rules.symbols.resolve(name).known) return missingVariable(machine, top, name);
  return symbolValue(machine, name, file);
}

function templateVariable(machine: Machine, top: Scope, name: string): Value | undefined {
  const key = name.replace(/^\$/, '');
  const found = (top.context ?? []).flatMap((holder) => {
    const has = holder.marks.length > 0 || holder.shapes.some((shape) => ownMember(machine, shape, key, holder));
    return has ? [readMember(machine, holder, key)] : [];
  });
  if (found.length > 0) return joinAll(found);
  return top.context && key === 'locals' ? joinAll(top.context) : undefined;
}

function missingVariable(machine: Machine, top: Scope, name: string): Value {
  // A component's markup takes its names from its own loops, slots and script, and not from a renderer.
  const isComponent = /\.(vue|svelte)$/i.test(top.file.path);
  const alone = top.file.ir.template && !top.context && !isComponent;
  const written = top.file.languageName === 'javascript' ? name.replace(/^\$(?=\w)/, '') : name;
  // Where a call needs no parentheses, a bare name may be either.
  const kind = top.file.language.semantics.uniformAccess ? 'helper or local' : 'template variable';
  const what = top.file.ir.template ? `the ${kind} ${written}` : `the variable ${name}`;
  return templateVariable(machine, top, name) ?? unknownValue(what, alone ? TRAIT.parameter : 0);
}

export function writeName(machine: Machine, name: string, value: Value, declare: boolean): void {
  const { scope: innermost, file } = machine.frame;
  const earlier = declare && innermost.captured && !machine.wiring && name.indexOf('#') > 0 && read(innermost, name);
  if (earlier && !earlier.shapes.every(isNull) && isUsedByClosure(machine.frame, name))
    machine.heap.set(innermost, EARLIER + name, join(read(innermost, EARLIER + name) ?? NOTHING, earlier));
  let scope = innermost;
  while (!declare && !scope.cells?.has(name) && scope.parent) {
    const self = file.language.semantics.implicitThis ? receiverFor(machine, scope, name) : undefined;
    if (self) {
      writeMember(machine, self, name, value);
      return;
    }
    scope = scope.parent;
  }
  const global = scope.parent || declare ? undefined : globalHome(machine, scope, name);
  machine.heap.set(global ?? scope, name, value);
}

/** The top-level scope that holds a package's variable, which may be another file's. */
function globalHome(machine: Machine, top: Scope, name: string): Scope | undefined {
  const { file } = top;
  if (file.language.semantics.runsModules || top.cells?.has(name)) return undefined;
  if (file.definition(name)) return moduleScope(machine, file);
  for (const opened of file.ir.opens) {
    const [home] = opened.kind === 'symbol' ? machine.program.filesDefining(`${opened.name}.${name}`, file) : [];
    if (home) return moduleScope(machine, home);
  }
  return undefined;
}

/** The cell of a variable, for taking its address. */
export function cellOfName(machine: Machine, name: string): Cell | undefined {
  for (let scope: Scope | undefined = machine.frame.scope; scope; scope = scope.parent) {
    const cell = scope.cells?.get(name);
    if (!cell) continue;
    scope.captured = true;
    return cell;
  }
  return undefined;
}

export function definitionValue(machine: Machine, top: Scope, definition: Definition): Value {
  const { file } = top;
  const { name, global, value } = definition;
  if (file.language.semantics.runsModules) {
    // An import is a live binding: it is looked up at each use, since a cycle may leave it unset at first.
    const imported = guarded(top, name, () => evaluateIn(machine, top, value)) ?? unknownValue(`the import ${name}`);
    return unlessChangedAtHome(machine, imported, file, name);
  }
  const home = moduleScope(machine, file);
  const assigned = home.cells?.get(name);
  if (assigned?.value) return readCell(machine, assigned, name);
  if (global !== undefined && value.kind === 'class') return globalValue(machine, global, file) ?? NULL;
  const busy = unknownValue(`${name}, which refers to itself`);
  const found = machine.heap.once(home, name, busy, () => madeToLast(machine, evaluateIn(machine, home, value)));
  if (global === undefined) return rereadSource(machine, found);
  // Code that changes a constant need not name its namespace.
  return unlessReassigned(machine, readVariableOf(machine, file, found), name.slice(name.lastIndexOf('.') + 1));
}

/** A source that is reached through a cached name is read here, not where the name was defined. */
function rereadSource(machine: Machine, value: Value): Value {
  const [shape] = value.shapes;
  return value.marks.length > 0 && shape?.kind === 'object' && shape.path !== undefined
    ? readSymbol(machine, shape)
    : value;
}

/** Stops a name from being looked up in the course of its own look-up. */
function guarded(top: Scope, name: string, compute: () => Value | undefined): Value | undefined {
  const key = `busy ${name}`;
  top.memo ??= new Map();
  if (top.memo.has(key)) return undefined;
  top.memo.set(key, true);
  try {
    return compute();
  } finally {
    top.memo.delete(key);
  }
}

export function evaluateIn(machine: Machine, scope: Scope, expr: Expr): Value {
  const { live, frame } = machine;
  if (expr.kind === 'symbol') return symbolValue(machine, expr.name, scope.file);
  // An import is read where it is used.
  const isImport = expr.kind === 'import' || (expr.kind === 'member' && expr.object.kind === 'import');
  if (isImport && frame.file === scope.file)
    return evaluate(machine, expr.kind === 'member' ? { ...expr, at: frame.at } : expr);
  machine.live = true;
  const value = machine.inFrame(scope.file, 0, scope, 0, () => evaluate(machine, expr));
  machine.live = live;
  return value;
}

/** The project's definition with this global name. The parts of a class are put together. */
export function globalValue(machine: Machine, name: string, from: LoadedFile): Value | undefined {
  const files = machine.program.filesDefining(name, from);
  if (files.length === 0) return undefined;
  // Scripts often define the same name each for itself.
  const first = files.includes(from) ? from : nearestTo(from, files);
  const definitionsIn = (file: LoadedFile): readonly Definition[] => {
    machine.program.use(file);
    return file.definitionsOf(name);
  };
  const [definition] = definitionsIn(first);
  if (!definition) return undefined;
  if (definition.value.kind !== 'class') return definitionValue(machine, moduleScope(machine, first), definition);
  const isSplit = (): boolean => {
    for (const file of files) machine.program.use(file);
    return areParts(files, name);
  };
  const isWhole = from.language.semantics.wholeClasses || files.length === 1;
  const key = `parts ${from.languageName} ${name}`;
  const sharing = isWhole || !machine.heap.once(machine.world, key, true, isSplit) ? [first] : files;
  return machine.heap.once(machine.world, `class ${sharing[0]?.path} ${name}`, NULL, () => {
    const parts = sharing.flatMap((file) =>
      definitionsIn(file).flatMap(({ value }) =>
        value.kind === 'class' ? [{ index: value.index, scope: moduleScope(machine, file) }] : [],
      ),
    );
    return shaped(makeClass(machine, parts));
  });
}

function nearestTo(from: LoadedFile, files: readonly LoadedFile[]): LoadedFile {
  return files.reduce((best, file) =>
    sharedFolders(file.path, from.path) > sharedFolders(best.path, from.path) ? file : best,
  );
}

/** A dotted global name. */
export function symbolValue(machine: Machine, path: string, from: LoadedFile): Value {
  const defined = from.language.semantics.runsModules ? undefined : globalValue(machine, path, from);
  if (defined) return defined;
  const dot = from.language.semantics.runsModules ? -1 : path.lastIndexOf('.');
  const owner = dot > 0 ? globalValue(machine, path.slice(0, dot), from) : undefined;
  if (owner) return readMember(machine, owner, path.slice(dot + 1));
  return readSymbol(machine, namedObject(machine, from.rules.symbols.resolve(path), path, from));
}

/** The one object that a library's name stands for. */
export function namedObject(machine: Machine, symbol: LibrarySymbol, path: string, from: LoadedFile): HeapObject {
  // It outlives every isolation, which undoes what was written to it.
  const named = machine.libraryNames.get(from.language) ?? new Map<string, HeapObject>();
  let object = named.get(path);
  if (!object) {
    object = machine.heap.object('library', symbol, machine.world.birth);
    object.open = true;
    object.path = path;
    machine.libraryNames.set(from.language, named.set(path, object));
  }
  return object;
}

export function importValue(machine: Machine, specifier: string, from: LoadedFile): Value | undefined {
  const target = machine.program.resolveImport(specifier, from);
  if (!target) return undefined;
  if ('symbol' in target) return symbolValue(machine, target.symbol, from);
  const file = machine.program.files.get(target.file);
  if (file) return moduleValue(machine, file, specifier, from);
  if (machine.program.project.has(target.file)) return undefined;
  return shaped({ kind: 'module', scope: machine.heap.scope(from), specifier, from, folder: true });
}

export function moduleValue(machine: Machine, file: LoadedFile, specifier: string, from: LoadedFile): Value {
  const scope = moduleScope(machine, file);
  const { exports } = file.ir;
  if (!exports) return shaped({ kind: 'module', scope, specifier, from });
  // What a module exports is settled at start-up, so reading it does not depend on the rest of its file.
  const holder =
    exports.kind === 'member' && exports.object.kind === 'name' ? read(scope, exports.object.name) : undefined;
  return holder && exports.kind === 'member'
    ? readMember(machine, holder, exports.name)
    : evaluateIn(machine, scope, exports);
}

/** A file's top-level scope. Where top-level code makes the names, the first use runs it. */
export function moduleScope(machine: Machine, file: LoadedFile): Scope {
  const { heap, world } = machine;
  const key = `module ${file.path}`;
  const known = world.memo?.get(key) as Scope | undefined;
  if (known) return known;
  const scope = heap.remember(world, key, heap.scope(file));
  if (file.language.semantics.runsModules && !file.ir.template) startModule(machine, scope);
  return scope;
}

/** A module starts with a stack and bounds of its own, whichever file first imports it. */
function startModule(machine: Machine, scope: Scope): void {
  const { frame, live, heap } = machine;
  const start = heap.checkpoint();
  Object.assign(machine, { frame: undefined });
  const stop = machine.bounded(MAX_STEPS_OF_START_UP, () =>
    machine.inFrame(scope.file, 0, scope, 0, () => runBody(machine)),
  );
  Object.assign(machine, { frame, live });
  heap.forgetNewborn(start);
  if (stop)
    machine.recorder.blindSpot({
      file: scope.file.path,
      kind: stop.kind,
      reason: `its top-level code stopped at ${stop.at}`,
    });
}
