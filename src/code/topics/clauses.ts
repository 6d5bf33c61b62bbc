// A function as a flat list of what each statement names, for checks that read its purpose and not its values.
import type { Annotation, Expr, FileIR, FunctionIR, Position, Statement } from '../ir/ir.js';
import { lastName, walkExpr } from '../ir/walk.js';
import { TOPIC, topicsOfExpr, topicsOfName } from './topics.js';

/** A simple statement, or the head of a compound one. */
export interface Clause {
  value: Expr;
  kind: Statement['kind'];
  from: Position;
  to: Position;
  topics: number;
  /** The variables that it reads or writes, and those that it writes. */
  names: Set<string>;
  assigned: string[];
  /** Indexes of the functions that are written in it. */
  functions: number[];
}

const known = new WeakMap<FunctionIR, Clause[]>();

export function clausesOf(ir: FunctionIR): Clause[] {
  let clauses = known.get(ir);
  if (!clauses) {
    clauses = [];
    flatten(ir.body, clauses);
    known.set(ir, clauses);
  }
  return clauses;
}

/** With the clauses of its callbacks. */
export function allClausesOf(file: FileIR, ir: FunctionIR): Clause[] {
  return clausesOf(ir).flatMap((clause) => [
    clause,
    ...clause.functions.flatMap((index) => allClausesOf(file, file.functions[index] as FunctionIR)),
  ]);
}

export function clauseAt(clauses: readonly Clause[], at: Position): Clause | undefined {
  return clauses.findLast(({ from, to }) => from <= at && at <= to);
}

export function clauseOf(value: Expr, at: Position = 0, kind: Clause['kind'] = 'evaluate'): Clause {
  const clause: Clause = { value, kind, from: at, to: at, topics: 0, names: new Set(), assigned: [], functions: [] };
  walkExpr(value, {
    expr(expr) {
      clause.topics |= topicsOfExpr(expr);
      if (expr.kind === 'name') clause.names.add(expr.name);
      else if (expr.kind === 'function') clause.functions.push(expr.index);
      else if (expr.kind === 'assign' && expr.target.kind === 'name') clause.assigned.push(expr.target.name);
      if ('at' in expr) [clause.from, clause.to] = [Math.min(clause.from, expr.at), Math.max(clause.to, expr.at)];
    },
  });
  return clause;
}

function flatten(statements: readonly Statement[], clauses: Clause[]): void {
  for (const statement of statements) {
    const add = (value: Expr, ...bodies: Statement[][]): void => {
      clauses.push(clauseOf(value, statement.at, statement.kind));
      for (const body of bodies) flatten(body, clauses);
    };
    if ('value' in statement && statement.kind !== 'each') add(statement.value);
    else if (statement.kind === 'if') add(statement.test, statement.whenTrue, statement.whenFalse);
    else if (statement.kind === 'loop') add(statement.test, statement.body);
    else if (statement.kind === 'each') add(statement.over, statement.body);
    else if (statement.kind === 'switch') add(statement.subject, ...statement.cases.map(({ body }) => body));
    else if (statement.kind === 'labelled') flatten(statement.body, clauses);
    else if (statement.kind === 'try') {
      for (const { body } of [statement, ...statement.handlers]) flatten(body, clauses);
      flatten(statement.finalizer, clauses);
    }
  }
}

export function topicsOfBody(ir: FunctionIR): number {
  return clausesOf(ir).reduce((topics, clause) => topics | clause.topics, 0);
}

/** What stands around a handler: its annotations, what its parameters ask for, and the same of its class. */
export function topicsOfSignature(file: FileIR, ir: FunctionIR): number {
  const owner = file.classes[ir.owner ?? -1];
  const parts = (annotations: Annotation[] = []): Expr[] =>
    annotations.flatMap(({ target, args }) => [target, ...args.map(({ value }) => value)]);
  const policies = owner?.fields.filter(({ name }) => /^(permission|authentication|throttle)_|^decorators$/.test(name));
  const exprs = [
    ...parts(ir.annotations),
    ...parts(owner?.annotations),
    ...(owner?.bases ?? []),
    ...(policies ?? []).map(({ value }) => value),
    ...ir.parameters.flatMap(({ type, default: fallback, annotations }) => [type, fallback, ...parts(annotations)]),
  ].filter((expr) => expr !== undefined);
  const names = [...ir.parameters, ...(policies ?? [])].map(({ name }) => name);
  const isGiven = exprs.some((expr) => /^(Authentication|UserDetails|\w*Auth)$/.test(lastName(expr)));
  return [...exprs.map((expr) => clauseOf(expr).topics), ...names.map(topicsOfName)].reduce(
    (all, topics) => all | topics,
    isGiven ? TOPIC.principal : 0,
  );
}
