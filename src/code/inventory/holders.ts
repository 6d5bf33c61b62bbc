// The names under which other files may read an object that this one changes.

import type { Expr, FileIR } from '../ir/ir.js';
import type { Operation } from '../ir/operations.js';
import { lastName, walkStatements } from '../ir/walk.js';
import { append, type RuleSet } from '../rules/rule-set.js';

/** Variables, each set from the next, that are followed. */
const MAX_STEPS = 8;
/** These give what their receiver holds, and no copy of it. */
const PICKS = new Set<Operation | undefined>([
  'get',
  'find',
  'element',
  'first',
  'last',
  'values',
  'entries',
  'identity',
  'filter',
  'some_items',
  'view',
]);

/** Where an object comes from: it is this expression's value, or with `isItem` lies inside that. */
interface Source {
  expr: Expr;
  isItem?: boolean;
}

/** `./lib/settings.js` and `app.settings` are both `settings`, whatever a file calls them. */
function moduleName(specifier: string): string {
  return specifier.replace(/(?:\/index)?(?:\.[cm]?[jt]s|\.json)?$/, '').replace(/^.*[./]/, '');
}

/** `order` for `getOrder`, `setOrder` and `order`. */
export function accessedField(method: string): string {
  return method.replace(/^[gs]et([A-Z])/, (_, initial: string) => initial.toLowerCase());
}

/** The name of what a function gives, which may be the same object at every call. */
export function resultOf(name: string): string {
  return `${name}()`;
}

const IMPORTS = new WeakMap<FileIR, Map<string, string>>();

/** For a top-level name that holds an import, what its own module calls it. */
export function importedAs(ir: FileIR, name: string): string | undefined {
  let names = IMPORTS.get(ir);
  if (!names) {
    const bound = [...ir.definitions];
    walkStatements(ir.functions[0]?.body ?? [], {
      expr(expr) {
        if (expr.kind === 'assign' && expr.target.kind === 'name')
          bound.push({ name: expr.target.name, value: expr.value });
      },
    });
    names = new Map(bound.flatMap(({ name: own, value }) => (isImported(value) ? [[own, exportName(value)]] : [])));
    IMPORTS.set(ir, names);
  }
  return names.get(name);
}

function isImported(value: Expr): boolean {
  return value.kind === 'import' || (value.kind === 'member' && isImported(value.object));
}

function exportName(value: Expr): string {
  if (value.kind === 'member') return value.name === 'default' ? exportName(value.object) : value.name;
  return moduleName(lastName(value));
}

export class Holders {
  /** For each function, where its variables come from. */
  private readonly sources: Map<string, Source[]>[];

  constructor(
    private readonly ir: FileIR,
    private readonly rules: RuleSet,
    private readonly isLocal: (name: string, where: number) => boolean,
    private readonly hasAccessors: boolean,
  ) {
    this.sources = ir.functions.map(() => new Map());
    const note = (where: number, name: string | undefined, source: Source): void => {
      const own = this.sources[where];
      if (own && name) append(own, name, source);
    };
    for (const [where, { body }] of ir.functions.entries())
      walkStatements(body, {
        expr(expr) {
          if (expr.kind === 'assign' && expr.target.kind === 'name')
            note(where, expr.target.name, { expr: expr.value });
          if (expr.kind !== 'call' || expr.callee.kind !== 'member') return;
          for (const { value } of expr.args) {
            if (value.kind !== 'function' || !rules.method(expr.callee.name, ['list', 'map', 'any'])) continue;
            for (const { name } of ir.functions[value.index]?.parameters ?? [])
              note(value.index, name, { expr: expr.callee.object, isItem: true });
          }
        },
        statement(statement) {
          if (statement.kind === 'each') note(where, statement.value, { expr: statement.over, isItem: true });
        },
      });
  }

  /** The outer variables, fields and modules that are the object, or with `isItem` that hold it. */
  of(object: Expr, where: number): { name: string; isItem: boolean }[] {
    const holders: { name: string; isItem: boolean }[] = [];
    const seen = new Set<Expr>();
    const visit = (expr: Expr, home: number, steps: number, isItem: boolean): void => {
      if (steps > MAX_STEPS || seen.has(expr)) return;
      seen.add(expr);
      for (const name of this.namesOf(expr, home)) if (name) holders.push({ name, isItem });
      const inner = this.sourceIn(expr);
      if (inner) visit(inner.expr, home, steps, inner.isItem ?? isItem);
      if (expr.kind !== 'name') return;
      let owner = home;
      while (owner > 0 && !this.isLocal(expr.name, owner)) owner = this.ir.functions[owner]?.parent ?? 0;
      for (const source of this.sources[owner]?.get(expr.name) ?? [])
        visit(source.expr, owner, steps + 1, source.isItem ?? isItem);
    };
    visit(object, where, 0, false);
    return holders;
  }

  /** A generated getter has no body that would show which field it gives. */
  private fieldGivenBy(call: Expr): string | undefined {
    return this.hasAccessors ? accessedField(lastName(call)) : undefined;
  }

  private namesOf(expr: Expr, where: number): (string | undefined)[] {
    if (isImported(expr)) return [exportName(expr)];
    if (expr.kind === 'name')
      return this.isLocal(expr.name, where) ? [] : [expr.name.split('.').at(-1), importedAs(this.ir, expr.name)];
    if (expr.kind === 'call') return expr.args.length === 0 ? [resultOf(lastName(expr)), this.fieldGivenBy(expr)] : [];
    return /^(member|index|symbol)$/.test(expr.kind) ? [lastName(expr)] : [];
  }

  private sourceIn(expr: Expr): Source | undefined {
    if (expr.kind === 'typed' || expr.kind === 'dereference') return { expr: expr.value };
    if (expr.kind === 'address') return { expr: expr.target };
    if (expr.kind === 'index' && !lastName(expr)) return { expr: expr.object, isItem: true };
    if (expr.kind !== 'call' || expr.callee.kind !== 'member') return undefined;
    const picks = PICKS.has(this.rules.method(expr.callee.name, ['list', 'map'])?.does);
    return picks ? { expr: expr.callee.object, isItem: true } : undefined;
  }
}
