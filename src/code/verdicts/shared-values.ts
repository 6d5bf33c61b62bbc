// The values outside a function that can change what it does: constants, settings, fields and outer variables.
// They are matched by name, so some may be another's.
import { groupBy } from '../../core/lists.js';
import { type LoadedFile, splitFunctionId } from '../index/program.js';
import type { Expr, FunctionIR } from '../ir/ir.js';
import { constantText, lastName, type Visitor, walkExpr, walkStatements } from '../ir/walk.js';

/** A function, or with index 0 a file's top-level code. */
interface Place {
  file: LoadedFile;
  index: number;
}

/** A call counts as a write to its callee's parameters. */
interface Write extends Place {
  name: string;
  value: Expr;
  /** Where it can be read. */
  reach: 'function' | 'file' | 'project';
}

export interface SharedValues {
  /** One for each write. It stays the same while the code only moves. */
  codes: string[];
  /** The texts and imports of the functions and the writes, of which some may name a file of settings. */
  texts: Set<string>;
}

/** Lowering numbers temporaries and variables of blocks, whose names are then no words, and shift with every edit. */
const WORD = /^[$@]*[\p{L}_][\p{L}\p{N}_$]*$/u;

/**
 * Gives every write to a value that the functions `run` read, and to those from which it is made: through a setter, that
 * is what its callers pass. What callers pass to `entered` is left out.
 */
export function sharedValueFinder(
  files: ReadonlyMap<string, LoadedFile>,
): (run: readonly string[], entered: readonly string[]) => SharedValues {
  const writes = groupBy([...files.values()].flatMap(writesIn), ({ name }) => name);
  return (run, entered) => {
    const found = new Set<Write>();
    const texts = new Set<string>();
    const follow = (walk: (visitor: Visitor) => void, from: Place, locals?: ReadonlySet<string>): void => {
      const { variables, members } = readsOf(walk, texts);
      const around = functionsAround(from);
      for (const name of new Set([...variables, ...members])) {
        const isVariable = variables.has(name) && !locals?.has(name);
        if (!isVariable && !members.has(name)) continue;
        const visible = isVariable ? around : [];
        for (const write of writes.get(name) ?? []) {
          const isNear = write.file === from.file && (write.reach === 'file' || visible.includes(write.index));
          if (isNear || write.reach === 'project') found.add(write);
        }
        const owner = visible.find((index) =>
          from.file.ir.functions[index]?.parameters.some((each) => each.name === name),
        );
        if (owner === undefined || entered.includes(from.file.functionId(owner))) continue;
        for (const callee of namesOfFunction({ file: from.file, index: owner }))
          for (const call of writes.get(`${callee}()`) ?? []) found.add(call);
      }
    };
    for (const id of run) {
      const { path, index } = splitFunctionId(id);
      const file = files.get(path);
      const own = file?.ir.functions[index];
      if (!file || !own) continue;
      follow((visitor) => walkStatements(own.body, visitor), { file, index }, localsOf(own));
      for (const { default: value } of own.parameters)
        if (value) follow((visitor) => walkExpr(value, visitor), { file, index });
    }
    for (const write of found) follow((visitor) => walkExpr(write.value, visitor), write);
    return { codes: Array.from(found, ({ name, value }) => codeOf({ name, value })), texts };
  };
}

/** The function and those that hold it, less the top-level code. */
function functionsAround({ file, index }: Place): number[] {
  return index > 0 ? [index, ...functionsAround({ file, index: file.ir.functions[index]?.parent ?? 0 })] : [];
}

function namesOfFunction({ file, index }: Place): string[] {
  const { name = '', role, owner = -1 } = file.ir.functions[index] ?? {};
  return [name, role === 'constructor' ? (file.ir.classes[owner]?.name ?? '') : ''].filter(Boolean);
}

function writesIn(file: LoadedFile): Write[] {
  const { definitions, classes, functions } = file.ir;
  const writes = [...definitions, ...classes.flatMap(({ fields }) => fields)].flatMap(({ name, value }): Write[] =>
    value ? [{ name, file, index: 0, value, reach: isImport(value) ? 'file' : 'project' }] : [],
  );
  for (const [index, own] of functions.entries()) {
    const locals = index > 0 ? localsOf(own) : new Set();
    const note = (name: string, value: Expr, reach: Write['reach']): void => {
      writes.push({ name, file, index, value, reach });
    };
    const noteShared = (name: string, value: Expr): void =>
      note(name, value, WORD.test(name) && !isImport(value) ? 'project' : 'file');
    const noteChangeOf = (object: Expr, change: Expr): void => {
      if (object.kind === 'member') note(object.name, change, 'file');
      if (object.kind === 'name' && object.name !== 'this')
        note(object.name, change, locals.has(object.name) ? 'function' : 'file');
    };
    walkStatements(own.body, {
      expr(expr) {
        if (expr.kind === 'map' && index === 0)
          for (const { key, value } of expr.entries) noteShared(constantText(key) ?? '', value);
        if (expr.kind === 'call') note(`${lastName(expr)}()`, { kind: 'list', items: expr.args }, 'project');
        if (expr.kind === 'call' && expr.callee.kind === 'member') noteChangeOf(expr.callee.object, expr);
        if (expr.kind !== 'assign') return;
        const { target, value } = expr;
        if (target.kind === 'name' && locals.has(target.name)) note(target.name, value, 'function');
        else noteShared(target.kind === 'name' ? target.name : lastName(target), value);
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

function readsOf(walk: (visitor: Visitor) => void, texts: Set<string>): Record<'variables' | 'members', Set<string>> {
  const [variables, members] = [new Set<string>(), new Set<string>()];
  walk({
    expr(expr) {
      if (expr.kind === 'member' || expr.kind === 'symbol' || expr.kind === 'index') members.add(lastName(expr));
      if (expr.kind === 'name') variables.add(expr.name);
      const text = expr.kind === 'import' ? expr.specifier : constantText(expr);
      if (text) texts.add(text);
    },
  });
  return { variables, members };
}

function codeOf(write: Pick<Write, 'name' | 'value'>): string {
  return JSON.stringify(write, (key, value) => {
    const isPlace = key === 'at' || (key === 'index' && typeof value === 'number');
    return isPlace || (key === 'name' && !WORD.test(value)) ? undefined : value;
  });
}
