// The project as start-up left it. This is the access map's one door to the engine, which knows what each name means.
import { groupBy } from '../../core/lists.js';
import {
  ancestryOf,
  classAt,
  descendants,
  findField,
  findMethods,
  overriding,
  standInFor,
} from '../flow/calls/classes.js';
import { ownMember, usable } from '../flow/interpreter/members.js';
import { evaluateIn, globalValue, importValue, moduleScope, moduleValue } from '../flow/resolution/names.js';
import { closureAt } from '../flow/roots/alone.js';
import { read } from '../flow/state/heap.js';
import type { Machine } from '../flow/state/machine.js';
import { fieldsOf, knownItems, REST } from '../flow/values/containers.js';
import { type Closure, NULL, type ProjectClass, type Shape, shaped, type Value } from '../flow/values/values.js';
import type { LoadedFile } from '../index/program.js';
import type { Expr, Field, FunctionIR } from '../ir/ir.js';
import type { RuleSource } from '../rules/rule-set.js';
import type { WiringCall } from '../wiring/framework.js';
import type { FoundEntry } from '../wiring/start-up.js';
import { MAX_LISTED_ITEMS, MAX_LOOKUP_STEPS, MAX_WRAPPERS } from './limits.js';
import { Rulebook } from './rulebook.js';
import { ANYTHING, constant, list, type Term } from './visit/terms.js';

function mayBeCalled(shape: Shape): boolean {
  return shape.kind === 'function' || (shape.kind === 'object' && shape.form === 'library' && shape.made !== undefined);
}

function isList(shape: Shape): boolean {
  return shape.kind === 'object' && shape.form === 'list';
}

/** One for each language. */
export class World {
  readonly rules: Rulebook;
  readonly files: LoadedFile[];
  readonly calls: WiringCall[];
  /** The functions that some visit has run. */
  readonly entered = new Set<FunctionIR>();
  private readonly callsByName: Map<string, WiringCall[]>;
  private readonly memos = new WeakMap<object, Map<unknown, unknown>>();

  /** `home` is any file of the language. */
  constructor(
    readonly machine: Machine,
    readonly home: LoadedFile,
    calls: readonly WiringCall[],
    sources: readonly RuleSource[],
    readonly routes: readonly FoundEntry[],
  ) {
    const { files } = machine.program;
    this.rules = new Rulebook(sources.filter(({ file }) => file.language?.includes(home.languageName) ?? true));
    this.files = [...files.values()].filter((file) => file.language === home.language && !file.isTest);
    this.calls = calls.filter(({ file }) => files.get(file)?.language === home.language && !files.get(file)?.isTest);
    this.callsByName = groupBy(this.calls, ({ name }) => name);
  }

  /** Whether some file imports the package, or a part of it. */
  uses(library: string): boolean {
    const isIt = (name: string): boolean => name === library || name.startsWith(`${library}/`);
    return this.once(this, `uses ${library}`, () => this.files.some(({ facts }) => facts.imports.some(isIt)));
  }

  /** Works something out once for each owner and key. */
  once<Result>(owner: object, key: unknown, compute: () => Result): Result {
    let memo = this.memos.get(owner);
    if (!memo) {
      memo = new Map();
      this.memos.set(owner, memo);
    }
    const known = memo.get(key);
    if (known !== undefined || memo.has(key)) return known as Result;
    const result = compute();
    memo.set(key, result);
    return result;
  }

  callsNamed(...names: string[]): WiringCall[] {
    return names.flatMap((name) => this.callsByName.get(name) ?? []);
  }

  /** The library calls that start-up made at one place. */
  callsAt({ file, at }: { file: string; at: number }): WiringCall[] {
    const places = this.once(this, 'places', () => groupBy(this.calls, (call) => `${call.file}:${call.at}`));
    return places.get(`${file}:${at}`) ?? [];
  }

  file(path: string): LoadedFile | undefined {
    return this.machine.program.files.get(path);
  }

  text(path: string): string {
    return this.once(this, `text ${path}`, () => this.machine.program.textOf(path));
  }

  lines(path: string): string[] {
    return this.once(this, `lines ${path}`, () => this.text(path).split('\n'));
  }

  /** The function at an index. 0 is the file's top level. */
  closure(file: LoadedFile, index: number): Closure | undefined {
    return this.once(file, index, () => this.ask(file, () => closureAt(this.machine, file, index)));
  }

  /** The functions that call one of these names themselves, or in a function of theirs. */
  functionsCalling(names: RegExp): Closure[] {
    return this.files.flatMap((file) =>
      file.facts.functions.flatMap(({ callees }, index) =>
        callees?.some((name) => names.test(name)) ? (this.closure(file, index) ?? []) : [],
      ),
    );
  }

  methodsNamed(name: string): Closure[] {
    return this.once(this, `methods ${name}`, () =>
      this.files
        .filter(({ path }) => this.text(path).includes(name))
        .flatMap((file) =>
          file.ir.functions.flatMap((ir, index) =>
            ir.name === name && ir.owner !== undefined && !ir.abstract ? (this.closure(file, index) ?? []) : [],
          ),
        ),
    );
  }

  classAt(file: LoadedFile, index: number): ProjectClass | undefined {
    return this.ask(file, () => classAt(this.machine, { file, index }));
  }

  classesExtending(...names: string[]): ProjectClass[] {
    const found = names.flatMap((name) => [...descendants(this.machine, name, this.home).values()]);
    return [...new Set(found.flatMap(({ file, index }) => (file.isTest ? [] : (this.classAt(file, index) ?? []))))];
  }

  /** What a name, an import or a type means in a function of start-up. */
  resolve(closure: Pick<Closure, 'file' | 'scope' | 'owner'>, expr: Expr): Term {
    const { file, scope, owner } = closure;
    const inner = owner ? this.once(owner, scope, () => this.machine.heap.scope(file, scope, owner)) : scope;
    const key = expr.kind === 'name' ? expr.name : expr;
    return this.once(inner, key, () => this.lookUp(file, () => evaluateIn(this.machine, inner, expr)) ?? ANYTHING);
  }

  module(file: LoadedFile): Term {
    return this.termOf(this.ask(file, () => moduleValue(this.machine, file, file.path, file)));
  }

  global(name: string): Term {
    return this.termOf(this.ask(this.home, () => globalValue(this.machine, name, this.home)));
  }

  import(specifier: string, from: LoadedFile): Term {
    return this.termOf(this.ask(from, () => importValue(this.machine, specifier, from)));
  }

  /** A member that the project's code gave to a module, class or object. */
  member(shape: Shape, name: string): Term | undefined {
    return this.once(shape, name, () => {
      // A package or a namespace looks like a library's name until one of its members turns out to be the project's.
      const path = shape.kind === 'object' && !this.home.language.semantics.runsModules ? shape.path : undefined;
      return this.lookUp(
        this.home,
        () =>
          (path ? globalValue(this.machine, `${path}.${name}`, this.home) : undefined) ??
          ownMember(this.machine, shape, name, shaped(shape)),
      );
    });
  }

  /** An instance as a framework would make it, with its services injected. */
  instance(made: ProjectClass): Term {
    return this.once(made, 'instance ', () => ({
      ...this.termOf(this.ask(this.home, () => standInFor(this.machine, made))),
      class: made,
      truth: true,
    }));
  }

  /** With `after`, only from beyond that class. */
  methods(made: ProjectClass, name: string, after?: ProjectClass): Closure[] {
    const find = (): Closure[] => this.ask(this.home, () => findMethods(this.machine, made, name, NULL, after)) ?? [];
    return after ? find() : this.once(made, `method ${name}`, find);
  }

  field(made: ProjectClass, name: string): { field: Field; owner: ProjectClass } | undefined {
    return this.once(made, `field ${name}`, () => this.ask(this.home, () => findField(this.machine, made, name)));
  }

  /** The classes that implement an interface's method. */
  implementers(made: ProjectClass, name: string): ProjectClass[] {
    return this.once(made, `below ${name}`, () => {
      const found = this.ask(this.home, () => overriding(this.machine, made, name));
      const isReal = ({ file }: ProjectClass['parts'][number]): boolean =>
        !file.isTest && !/mock|fake/i.test(file.path);
      return Array.isArray(found) ? found.filter(({ parts }) => parts.every(isReal)) : [];
    });
  }

  /** The class and its parents in the project, nearest first, and the names of those from libraries. */
  ancestry(made: ProjectClass): { classes: ProjectClass[]; library: string[] } {
    return this.once(made, 'ancestry ', () => {
      const { classes = [made], library = [] } = this.ask(this.home, () => ancestryOf(this.machine, made)) ?? {};
      return { classes, library: library.map(({ name }) => name) };
    });
  }

  termOf(value: Value | undefined, depth = 0): Term {
    const { shapes = [], marks = [] } = value ? usable(value) : {};
    const isSetting = marks.some(({ origin }) => origin === 'local');
    const shape = shapes.find(({ kind }) => kind !== 'constant' && kind !== 'text' && kind !== 'opaque');
    // A library's object is still that if a setting went into it, as a key goes into a guard.
    const isRead =
      shape?.kind === 'object' &&
      shape.form === 'library' &&
      (!shape.made || /env|config|\.get\w*$/i.test(shape.madeBy?.name ?? ''));
    if (shape && !(isSetting && isRead)) {
      const termOf = (each: Shape): Term => this.once(each, 'term ', () => this.termOfShape(each, depth));
      if (isList(shape) && shapes.some((each) => each !== shape)) return { ...termOf(shape), isOneOfMany: true };
      const others = mayBeCalled(shape) ? shapes.filter((each) => each !== shape && mayBeCalled(each)) : [];
      return others.length > 0 ? { ...termOf(shape), alternatives: others.map(termOf) } : termOf(shape);
    }
    const [only] = shapes;
    const mayBeNull = value?.shapes.length !== shapes.length;
    if (only?.kind === 'constant' && shapes.length === 1 && marks.length === 0 && !mayBeNull)
      return constant(only.value);
    return isSetting || shapes.some((each) => each.kind === 'constant') ? { role: 'setting' } : ANYTHING;
  }

  private termOfShape(shape: Shape, depth: number): Term {
    if (shape.kind === 'function') {
      const self = shape.self && this.termOf(shape.self, depth + 1);
      return { shape, truth: true, label: shape.ir.name, callable: { closure: shape, self } };
    }
    if (shape.kind === 'class') return { shape, truth: true, label: shape.name, key: `class ${shape.statics.id}` };
    if (shape.kind !== 'object') return { shape, truth: true };
    const key = `object ${shape.id}`;
    if (depth > MAX_WRAPPERS) return { shape, key };
    const inner = (value: Value): Term => this.termOf(value, depth + 1);
    if (shape.form === 'list') {
      const known = knownItems(shaped(shape));
      const items = known ?? [...fieldsOf(shape).map(([, item]) => item), ...this.loose(shape)];
      const isWhole = items.length > 0 && items.length <= MAX_LISTED_ITEMS;
      return isWhole ? { ...list(items.map(inner)), shape, ...(!known && { isOneOfMany: true }) } : { shape };
    }
    if (shape.symbol?.name === 'pattern') return { pattern: String(inner(read(shape, 'source') ?? NULL).constant) };
    const { made, madeBy, symbol, path } = shape;
    return {
      shape,
      key: path ?? key,
      class: shape.class,
      path: path ?? (shape.class ? undefined : (madeBy ?? symbol)?.name),
      truth: shape.form === 'library' ? undefined : true,
      made: made && {
        args: made.args.map(inner),
        named: new Map([...made.named].map(([name, value]) => [name, inner(value)])),
        receiver: made.receiver && inner(made.receiver),
      },
    };
  }

  /** The fields of a map or object of start-up, or those of a literal. */
  entries({ entries, shape }: Term): ReadonlyMap<string, Term> {
    if (entries || (shape?.kind !== 'object' && shape?.kind !== 'module')) return entries ?? new Map();
    const holder = shape.kind === 'module' ? shape.scope : shape;
    return this.once(
      shape,
      'entries ',
      () => new Map(fieldsOf(holder).map(([name, value]) => [name, this.termOf(value)])),
    );
  }

  private loose(object: Extract<Shape, { kind: 'object' }>): Value[] {
    return read(object, REST)?.shapes.map((shape) => shaped(shape)) ?? [];
  }

  private lookUp(file: LoadedFile, work: () => Value | undefined): Term | undefined {
    const found = this.ask(file, () => ({ value: work() }));
    return found ? found.value && this.termOf(found.value) : { isOutOfReach: true };
  }

  private ask<Result>(file: LoadedFile, work: () => Result): Result | undefined {
    const { machine } = this;
    let result: Result | undefined;
    machine.bounded(MAX_LOOKUP_STEPS, () => {
      result = machine.inFrame(file, 0, moduleScope(machine, file), 0, work);
    });
    return result;
  }
}
