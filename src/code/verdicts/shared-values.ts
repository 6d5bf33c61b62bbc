// The values outside a function that can change what it does: constants, settings, fields and outer variables.
// They are matched by name, so some may be another's.
import { groupBy } from '../../core/lists.js';
import { type LoadedFile, splitFunctionId } from '../index/program.js';
import type { Expr, FunctionIR } from '../ir/ir.js';
import { constantText, lastName, type Visitor, walkExpr, walkStatements } from '../ir/walk.js';

interface Write {
  name: string;
  file: LoadedFile;
  value: Expr;
  /** The function that makes it, unless that is top-level code. */
  writer?: string;
  /** Other files can read it. */
  isShared: boolean;
}

export interface SharedValue {
  /** Stays the same while the code only moves. */
  code: string;
  writer?: string;
}

/** Lowering numbers temporaries and variables of blocks, whose names are then no words, and shift with every edit. */
const WORD = /^[$@]*[\p{L}_][\p{L}\p{N}_$]*$/u;

/** Gives, for some functions, every write to a value that they read, and to those from which it is made. */
export function sharedValueFinder(files: ReadonlyMap<string, LoadedFile>): (ids: Iterable<string>) => SharedValue[] {
  const writes = groupBy([...files.values()].flatMap(writesIn), ({ name }) => name);
  return (ids) => {
    const found = new Set<Write>();
    const follow = (names: Iterable<string>, from: LoadedFile): void => {
      for (const name of names)
        for (const write of writes.get(name) ?? []) if (write.isShared || write.file === from) found.add(write);
    };
    for (const id of ids) {
      const { path, index } = splitFunctionId(id);
      const file = files.get(path);
      const own = file?.ir.functions[index];
      if (!file || !own) continue;
      follow(
        namesRead((visitor) => walkStatements(own.body, visitor), localsOf(own)),
        file,
      );
      for (const { default: value } of own.parameters) if (value) follow(namesIn(value), file);
    }
    for (const { value, file, writer } of found) if (!writer) follow(namesIn(value), file);
    return Array.from(found, ({ name, value, writer }) => ({ code: codeOf({ name, value }), writer }));
  };
}

function writesIn(file: LoadedFile): Write[] {
  const { definitions, classes, functions } = file.ir;
  const writes: Write[] = [...definitions, ...classes.flatMap(({ fields }) => fields)].flatMap(({ name, value }) =>
    value ? { name, file, value, isShared: !isImport(value) } : [],
  );
  for (const [index, own] of functions.entries()) {
    const writer = index > 0 ? file.functionId(index) : undefined;
    const locals = writer ? localsOf(own) : new Set();
    const note = (name: string, value: Expr, isShared: boolean): void => {
      writes.push({ name, file, value, writer, isShared: isShared && WORD.test(name) && !isImport(value) });
    };
    const noteChangeOf = (object: Expr, change: Expr): void => {
      if (object.kind === 'member' || (object.kind === 'name' && object.name !== 'this' && !locals.has(object.name)))
        note(object.name, change, false);
    };
    walkStatements(own.body, {
      expr(expr) {
        if (expr.kind === 'map' && !writer)
          for (const { key, value } of expr.entries) note(constantText(key) ?? '', value, true);
        if (expr.kind === 'call' && expr.callee.kind === 'member') noteChangeOf(expr.callee.object, expr);
        if (expr.kind !== 'assign') return;
        const { target, value } = expr;
        if (target.kind === 'name') note(target.name, value, !locals.has(target.name));
        else note(lastName(target), value, true);
        if (target.kind === 'member' || target.kind === 'index') noteChangeOf(target.object, expr);
      },
    });
  }
  return writes.filter(({ name }) => name !== '');
}

function isImport(value: Expr): boolean {
  return value.kind === 'import' || (value.kind === 'member' && isImport(value.object));
}

function localsOf({ parameters, body }: FunctionIR): Set<string> {
  const locals = new Set(parameters.map(({ name }) => name));
  walkStatements(body, {
    expr(expr) {
      if (expr.kind === 'assign' && expr.declare && expr.target.kind === 'name') locals.add(expr.target.name);
    },
  });
  return locals;
}

function namesIn(value: Expr): Set<string> {
  return namesRead((visitor) => walkExpr(value, visitor), new Set());
}

function namesRead(walk: (visitor: Visitor) => void, locals: ReadonlySet<string>): Set<string> {
  const names = new Set<string>();
  walk({
    expr(expr) {
      if (expr.kind === 'member' || expr.kind === 'symbol') names.add(lastName(expr));
      if (expr.kind === 'index') names.add(constantText(expr.index) ?? '');
      if (expr.kind === 'name' && !locals.has(expr.name)) names.add(expr.name);
    },
  });
  return names;
}

function codeOf(write: Pick<Write, 'name' | 'value'>): string {
  return JSON.stringify(write, (key, value) => {
    const isPlace = key === 'at' || (key === 'index' && typeof value === 'number');
    return isPlace || (key === 'name' && !WORD.test(value)) ? undefined : value;
  });
}
