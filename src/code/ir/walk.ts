import { sourceName } from './builder.js';
import type { Expr, Statement } from './ir.js';

export interface Visitor {
  expr?(expr: Expr): void;
  statement?(statement: Statement): void;
}

/** Visits in the order of evaluation: parts first. Does not enter nested functions or classes. */
export function walkStatements(statements: readonly Statement[], visitor: Visitor): void {
  for (const statement of statements) {
    switch (statement.kind) {
      case 'evaluate':
      case 'return':
      case 'throw':
      case 'yield':
        walkExpr(statement.value, visitor);
        break;
      case 'if':
        walkExpr(statement.test, visitor);
        walkStatements(statement.whenTrue, visitor);
        walkStatements(statement.whenFalse, visitor);
        break;
      case 'loop':
        walkExpr(statement.test, visitor);
        walkStatements(statement.body, visitor);
        walkStatements(statement.update, visitor);
        break;
      case 'each':
        walkExpr(statement.over, visitor);
        walkStatements(statement.body, visitor);
        break;
      case 'switch':
        walkExpr(statement.subject, visitor);
        for (const { tests, body } of statement.cases) {
          for (const test of tests) walkExpr(test, visitor);
          walkStatements(body, visitor);
        }
        break;
      case 'try':
        walkStatements(statement.body, visitor);
        for (const handler of statement.handlers) walkStatements(handler.body, visitor);
        walkStatements(statement.finalizer, visitor);
        break;
      case 'labelled':
        walkStatements(statement.body, visitor);
        break;
    }
    visitor.statement?.(statement);
  }
}

export function walkExpr(expr: Expr, visitor: Visitor): void {
  switch (expr.kind) {
    case 'member':
      walkExpr(expr.object, visitor);
      break;
    case 'index':
      walkExpr(expr.object, visitor);
      walkExpr(expr.index, visitor);
      break;
    case 'call':
      walkExpr(expr.callee, visitor);
      for (const argument of expr.args) walkExpr(argument.value, visitor);
      break;
    case 'function':
      for (const { value } of expr.captures ?? []) walkExpr(value, visitor);
      break;
    case 'builtin':
      for (const argument of expr.args) walkExpr(argument, visitor);
      break;
    case 'list':
      for (const item of expr.items) walkExpr(item.value, visitor);
      break;
    case 'map':
      for (const { key, value } of expr.entries) {
        if (key) walkExpr(key, visitor);
        walkExpr(value, visitor);
      }
      break;
    case 'concat':
    case 'unknown':
      for (const part of expr.parts) walkExpr(part, visitor);
      break;
    case 'binary':
      walkExpr(expr.left, visitor);
      walkExpr(expr.right, visitor);
      break;
    case 'not':
    case 'typed':
    case 'dereference':
      walkExpr(expr.value, visitor);
      break;
    case 'conditional':
      walkExpr(expr.test, visitor);
      walkExpr(expr.whenTrue, visitor);
      walkExpr(expr.whenFalse, visitor);
      break;
    case 'assign':
      walkExpr(expr.value, visitor);
      walkExpr(expr.target, visitor);
      break;
    case 'block':
      walkStatements(expr.body, visitor);
      walkExpr(expr.value, visitor);
      break;
    case 'address':
      walkExpr(expr.target, visitor);
      break;
  }
  visitor.expr?.(expr);
}

/** The last name in an expression: `query` for `this.db.query`, `db` for `db()`, `key` for `row['key']`. */
export function lastName(expr: Expr): string {
  switch (expr.kind) {
    case 'name':
      return sourceName(expr.name);
    case 'member':
      return expr.name;
    case 'symbol':
      return expr.name.slice(expr.name.lastIndexOf('.') + 1);
    case 'import':
      return expr.specifier;
    case 'index':
      return constantText(expr.index) ?? '';
    case 'call':
      return lastName(expr.callee);
    case 'typed':
    case 'dereference':
      return lastName(expr.value);
    case 'address':
      return lastName(expr.target);
    default:
      return '';
  }
}

/** An expression as a dotted name, for people: `auth.required` for `auth.required('admin')`. */
export function dottedName(expr: Expr): string {
  if (expr.kind === 'call') return dottedName(expr.callee);
  if (expr.kind === 'symbol') return expr.name;
  const prefix = expr.kind === 'member' ? dottedName(expr.object) : '';
  return prefix ? `${prefix}.${lastName(expr)}` : lastName(expr);
}

export function constantText(expr: Expr | undefined): string | undefined {
  return expr?.kind === 'constant' && typeof expr.value === 'string' ? expr.value : undefined;
}
