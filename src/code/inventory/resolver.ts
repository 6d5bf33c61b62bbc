// Names the library symbol behind an expression from one file alone, before any types have flowed: through imports,
// aliases, declared types and plain assignments.

import type { Language } from '../contract/language.js';
import type { Expr, FileIR } from '../ir/ir.js';
import { walkStatements } from '../ir/walk.js';
import { append, type RuleSet } from '../rules/rule-set.js';
import type { LibrarySymbol } from '../rules/symbols.js';

/** `own` is something that the file makes itself, which is therefore no library's. Nothing means unknown. */
export type Resolution = LibrarySymbol | 'own' | undefined;

interface Binding {
  /** Absent for a parameter with no type. */
  value: Expr | undefined;
  /** The function in which `value` is written. */
  where: number;
}

const MAX_CHAIN = 24;
const MAX_BINDINGS_TRIED = 4;

export class Resolver {
  private readonly variables: Map<string, Binding[]>[];
  private readonly fields = new Map<string, Binding[]>();
  private readonly definitions: Map<string, Expr>;
  private readonly resolved = new Map<Binding[], Resolution>();

  constructor(
    private readonly ir: FileIR,
    private readonly rules: RuleSet,
    readonly semantics: Language['semantics'],
  ) {
    const { implicitThis } = semantics;
    this.definitions = new Map(ir.definitions.map(({ name, value }) => [name, value]));
    this.variables = ir.functions.map(() => new Map());
    for (const made of ir.classes) {
      for (const { name, type, value } of made.fields) append(this.fields, name, { value: type ?? value, where: 0 });
    }
    for (const [where, { parameters, body }] of ir.functions.entries()) {
      const own = this.variables[where] as Map<string, Binding[]>;
      for (const { name, type } of parameters) append(own, name, { value: type, where });
      walkStatements(body, {
        expr: (expr) => {
          if (expr.kind !== 'assign') return;
          const { target, value } = expr;
          if (target.kind === 'name') {
            const home = expr.declare ? own : this.scopeOf(target.name, where);
            append(home ?? (implicitThis ? this.fields : (this.variables[0] as typeof own)), target.name, {
              value,
              where,
            });
          } else if (target.kind === 'member' && isSelf(target.object))
            append(this.fields, target.name, { value, where });
        },
        statement: (statement) => {
          const names = statement.kind === 'each' ? [statement.value, statement.key] : [];
          for (const name of names) if (name) append(own, name, { value: undefined, where });
        },
      });
    }
  }

  /** The dotted name of a type or annotation, as far as the file's imports show it. */
  nameOf(expr: Expr): string | undefined {
    const resolution = this.resolve(expr, 0);
    return typeof resolution === 'object' ? resolution.name : undefined;
  }

  /** The library's function that an expression names. What a call of it gave has the same symbol, and is not meant. */
  referenceIn(expr: Expr, where: number): LibrarySymbol | undefined {
    const resolution =
      expr.kind === 'name' || expr.kind === 'member' || expr.kind === 'symbol' ? this.resolve(expr, where) : undefined;
    return typeof resolution === 'object' && resolution.isCalledSink && this.isReference(expr, where, 0)
      ? resolution
      : undefined;
  }

  private isReference(expr: Expr, where: number, depth: number): boolean {
    if (expr.kind === 'symbol' || expr.kind === 'import') return true;
    if (expr.kind === 'member')
      return !isSelf(expr.object) && this.rules.method(expr.name, ['any'], true) === undefined;
    if (expr.kind !== 'name' || depth > MAX_BINDINGS_TRIED) return false;
    const definition = this.definitions.get(expr.name);
    const bindings =
      this.scopeOf(expr.name, where)?.get(expr.name) ??
      this.fields.get(expr.name) ??
      (definition ? [{ value: definition, where: 0 }] : []);
    // A declared type is a name too, so only the languages with none pass functions in variables.
    return (
      !this.semantics.declaredTypes &&
      bindings
        .slice(0, MAX_BINDINGS_TRIED)
        .every(({ value, where: home }) => value && this.isReference(value, home, depth + 1))
    );
  }

  /** Whether the name is a variable of this function, and not of one around it. */
  isLocal(name: string, where: number): boolean {
    return this.variables[where]?.has(name) ?? false;
  }

  resolve(expr: Expr, where: number, depth = 0): Resolution {
    if (depth > MAX_CHAIN) return undefined;
    const inner = (part: Expr): Resolution => this.resolve(part, where, depth + 1);
    switch (expr.kind) {
      case 'name':
        return this.resolveName(expr.name, where, depth);
      case 'symbol':
        return this.rules.symbols.resolve(expr.name);
      case 'import':
        return expr.specifier.startsWith('.')
          ? undefined
          : this.rules.symbols.resolve(expr.specifier.replace(/^node:/, ''));
      case 'member':
        return this.resolveMember(expr.object, expr.name, where, depth);
      case 'call': {
        const callee = inner(expr.callee);
        const [first] = expr.args;
        if (expr.mode === 'decorate') return 'own';
        if (typeof callee !== 'object') return callee === 'own' && expr.mode === 'new' ? 'own' : undefined;
        return callee.rules.builtins.some(({ does }) => does === 'identity') && first
          ? inner(first.value)
          : callee.result;
      }
      case 'typed': {
        const value = inner(expr.value);
        if (typeof value === 'object' && value.described) return value;
        const type = inner(expr.type);
        return typeof type === 'object' && type.described ? type : value;
      }
      case 'assign':
      case 'block':
      case 'dereference':
        return inner(expr.value);
      case 'address':
        return inner(expr.target);
      case 'map':
        return expr.type ? inner(expr.type) : 'own';
      case 'binary':
        return expr.operator === '||' || expr.operator === '??' || expr.operator === '/'
          ? known(inner(expr.left))
          : undefined;
      case 'builtin':
        if (expr.operation === 'result' && expr.args[0]) return inner(expr.args[0]);
        return expr.operation === 'pattern' ? 'own' : undefined;
      case 'function':
      case 'class':
      case 'list':
      case 'concat':
        return 'own';
      case 'constant':
        return expr.value === null ? undefined : 'own';
      default:
        return undefined;
    }
  }

  private resolveMember(object: Expr, name: string, where: number, depth: number): Resolution {
    if (isSelf(object) || object.kind === 'super') return this.resolveOwnMember(name, where, depth);
    const holder = this.resolve(object, where, depth + 1);
    if (typeof holder !== 'object') return undefined;
    const member = holder.member(name);
    return !member.known && this.rules.method(name, ['any'], true)?.does === 'identity' ? holder : member;
  }

  private resolveOwnMember(name: string, where: number, depth: number): Resolution {
    const bindings = this.fields.get(name);
    if (bindings) return this.resolveBindings(bindings, depth);
    let current = this.ir.functions[where];
    while (current && current.owner === undefined) current = this.ir.functions[current.parent ?? -1];
    const made = this.ir.classes[current?.owner ?? -1];
    if (made?.methods.some((index) => this.ir.functions[index]?.name === name)) return 'own';
    for (const base of made?.bases ?? []) {
      const parent = this.resolve(base, 0, depth + 4);
      if (typeof parent === 'object' && parent.member(name).known) return parent.member(name);
    }
    return undefined;
  }

  private resolveName(name: string, where: number, depth: number): Resolution {
    if (name === 'this') return undefined;
    const bindings = this.scopeOf(name, where)?.get(name);
    if (bindings) return this.resolveBindings(bindings, depth);
    const member = this.semantics.implicitThis && where > 0 ? this.resolveOwnMember(name, where, depth) : undefined;
    if (member || (this.semantics.implicitThis && this.fields.has(name))) return member;
    const definition = this.definitions.get(name);
    if (definition) return this.resolve(definition, 0, depth + 1);
    for (const opened of this.ir.opens) {
      const holder =
        opened.kind === 'symbol' || opened.kind === 'import' ? this.resolve(opened, 0, depth + 1) : undefined;
      if (typeof holder !== 'object' || !holder.described) continue;
      if (this.rules.symbols.exactly(`${holder.name}.${name}`) || holder.member(name).known) return holder.member(name);
    }
    return this.rules.symbols.resolve(name);
  }

  private resolveBindings(bindings: Binding[], depth: number): Resolution {
    if (this.resolved.has(bindings)) return this.resolved.get(bindings);
    this.resolved.set(bindings, undefined);
    const all = bindings
      .slice(0, MAX_BINDINGS_TRIED)
      .map(({ value, where }) => value && this.resolve(value, where, depth + 1));
    const agreed = all.every((resolution) => resolution === all[0]) ? all[0] : undefined;
    const result = all.find(known) ?? agreed;
    this.resolved.set(bindings, result);
    return result;
  }

  private scopeOf(name: string, where: number): Map<string, Binding[]> | undefined {
    for (let index: number | undefined = where; index !== undefined; index = this.ir.functions[index]?.parent) {
      if (this.variables[index]?.has(name)) return this.variables[index];
    }
    return undefined;
  }
}

function known(resolution: Resolution): LibrarySymbol | undefined {
  return typeof resolution === 'object' && resolution.known ? resolution : undefined;
}

export function isSelf(expr: Expr): boolean {
  return expr.kind === 'name' && (expr.name === 'this' || expr.name === 'self');
}
