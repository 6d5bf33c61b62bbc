// Reading and assigning variables. The functions here take a name without its `$`, and the IR keeps the sign.
import type { Expr, Position } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { constantText } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr } from './expressions.js';
import type { Scope } from './scope.js';
import { concatenation } from './text.js';

/** Variables that mean the same everywhere: PHP's own, and WordPress's database. */
const UNIVERSAL = /^(_GET|_POST|_REQUEST|_COOKIE|_FILES|_SERVER|_SESSION|_ENV|wpdb)$/;
/** What the server fills in about an upload, whatever the client sends. */
const UPLOAD_FACTS = /^\$_FILES\s*\[.*\[\s*['"]?(tmp_name|size|error)['"]?\s*\]$/s;

export function variableName(node: SyntaxNode | undefined): string {
  return node?.text.replace(/^[&\s]*\$/, '') ?? '';
}

export function readVariable(name: string, scope: Scope, at: Position): Expr {
  if (UNIVERSAL.test(name)) return make.symbol(name);
  if (name === 'GLOBALS') return make.builtin('globals', [], at);
  return name === 'this' ? make.THIS : (scope.references.get(name) ?? { kind: 'name', name: `$${name}` });
}

export function assignVariable(name: string, value: Expr, scope: Scope, at: Position): Expr {
  const target = readVariable(name, scope, at);
  if (target.kind === 'symbol' || target.kind === 'builtin') return value;
  if (target.kind !== 'name' || scope.captured.has(target.name.slice(1))) return { kind: 'assign', target, value, at };
  scope.builder.declare(target.name, undefined, 'function');
  return { kind: 'assign', target, value, at, declare: true };
}

/** `$$name`, and `${name}` inside a string. */
export function lowerDynamicVariable(node: SyntaxNode, scope: Scope): Expr {
  const at = scope.builder.at(node);
  const inner = node.children[0];
  if (inner?.type === 'name') return readVariable(inner.text, scope, at);
  return variableIn('locals', lowerExpr(inner, scope), at);
}

export function variableIn(table: 'locals' | 'globals', name: Expr, at: Position): Expr {
  return make.index(make.builtin(table, [], at), concatenation([make.constant('$'), name]), at);
}

export function lowerSubscript(node: SyntaxNode, scope: Scope, inText = false): Expr {
  const [base, keyNode] = node.children;
  const at = scope.builder.at(keyNode ?? node);
  if (node.end - node.start < 200 && UPLOAD_FACTS.test(node.text)) {
    return make.call(make.symbol('php.upload'), [], scope.builder.at({ start: node.end - 1 }));
  }
  const key = inText && keyNode?.type === 'name' ? make.constant(keyNode.text) : lowerExpr(keyNode, scope);
  const name = constantText(key);
  if (base?.text === '$GLOBALS') return name === 'wpdb' ? make.symbol(name) : variableIn('globals', key, at);
  if (base?.text !== '$_SERVER') return make.index(lowerExpr(base, scope), key, at);
  // Every request header arrives under a key of its own.
  if (name !== undefined && !name.startsWith('HTTP_')) return make.member(make.symbol('_SERVER'), name, at);
  return make.index(make.member(make.symbol('_SERVER'), 'headers', at), key, at);
}

/** Assigns to whatever may stand on the left of `=`. */
export function assignTo(target: SyntaxNode | undefined, value: Expr, scope: Scope, at: Position): Expr {
  switch (target?.type) {
    case undefined:
      return value;
    case 'by_ref':
      return assignTo(target.children[0], value, scope, at);
    case 'variable_name':
      return assignVariable(variableName(target), value, scope, at);
    case 'list_literal':
    case 'array_creation_expression':
      return scope.builder.sequence(() => destructure(target, scope.builder.temporary(value, at), scope, at));
    case 'subscript_expression':
      return scope.builder.sequence(() => assignItem(target, value, scope, at));
    default: {
      const place = lowerExpr(target, scope);
      const assignable = place.kind === 'member' || place.kind === 'index' || place.kind === 'name';
      return assignable ? { kind: 'assign', target: place, value, at } : value;
    }
  }
}

/** Assigning to an item makes the arrays around it, where they do not exist. */
function assignItem(target: SyntaxNode, value: Expr, scope: Scope, at: Position): Expr {
  const [base, key] = target.children;
  if (base?.text === '$GLOBALS')
    return scope.builder.assign(variableIn('globals', lowerExpr(key, scope), at), value, at);
  const array = arrayAt(base, scope, at);
  if (!key) return make.builtin('push', [array, value], at);
  return { kind: 'assign', target: make.index(array, lowerExpr(key, scope), at), value, at };
}

function arrayAt(node: SyntaxNode | undefined, scope: Scope, at: Position): Expr {
  const { builder } = scope;
  const orEmpty = (place: Expr): Expr => make.binary('??', place, make.list([]));
  if (node?.type === 'subscript_expression' && node.children[0]?.text !== '$GLOBALS') {
    const outer = builder.temporary(arrayAt(node.children[0], scope, at), at);
    if (!node.children[1]) {
      const added = builder.temporary(make.list([]), at);
      builder.evaluate(make.builtin('push', [outer, added], at), at);
      return added;
    }
    const place = make.index(outer, builder.temporary(lowerExpr(node.children[1], scope), at), at);
    return builder.temporary(inPlace(builder.assign(place, orEmpty(place), at)), at);
  }
  const array = lowerExpr(node, scope);
  if (array.kind === 'name' && array.name !== 'this') {
    const name = array.name.slice(1);
    // At the top of a file the variable may come from the script that includes it.
    const mayExist = builder.atTopLevel || scope.captured.has(name) || builder.isDeclared(array.name, 'function');
    builder.evaluate(inPlace(assignVariable(name, mayExist ? orEmpty(array) : make.list([]), scope, at)), at);
  } else if (array.kind !== 'name' && isPlace(array))
    builder.evaluate(inPlace(builder.assign(array, orEmpty(array), at)), at);
  return array;
}

/** An array that is put back where it was needs no copy. */
function inPlace(expr: Expr): Expr {
  return expr.kind === 'assign' ? { ...expr, inPlace: true } : expr;
}

function destructure(pattern: SyntaxNode, value: Expr, scope: Scope, at: Position): Expr {
  const parts = pattern.children.flatMap((part) =>
    part.type === 'array_element_initializer' ? part.children : [part],
  );
  let position = 0;
  let key: Expr | undefined;
  for (const [order, part] of parts.entries()) {
    // A skipped item leaves no node, only its comma.
    position += pattern.source.slice(parts[order - 1]?.end ?? pattern.start, part.start).split(',').length - 1;
    if (pattern.source.slice(part.end, parts[order + 1]?.start ?? part.end).includes('=>')) {
      key = lowerExpr(part, scope);
      continue;
    }
    scope.builder.evaluate(assignTo(part, make.index(value, key ?? make.constant(position), at), scope, at), at);
    key = undefined;
  }
  return value;
}

/** `$a = &$b`: from here on, `$a` is another name for that place. */
export function lowerReference(node: SyntaxNode, scope: Scope): Expr {
  const left = node.child('left');
  const place = lowerExpr(node.child('right'), scope);
  if (left?.type === 'variable_name' && isGlobal(place) && isPlace(place) && scope.loops.length === 0) {
    scope.references.set(variableName(left), place);
    return place;
  }
  return bindReference(left, place, scope, scope.builder.at(node));
}

export function bindReference(target: SyntaxNode | undefined, place: Expr, scope: Scope, at: Position): Expr {
  if (target?.type === 'variable_name') {
    scope.references.delete(variableName(target));
    scope.bound ??= new Set();
    scope.bound.add(variableName(target));
  }
  return assignTo(target, make.address(place), scope, at);
}

function isGlobal(expr: Expr): boolean {
  return expr.kind === 'member' || expr.kind === 'index' ? isGlobal(expr.object) : expr.kind === 'builtin';
}

/** Whether reading it twice is the same as reading it once. */
function isPlace(expr: Expr, depth = 0): boolean {
  if (depth > 6) return false;
  if (expr.kind === 'member') return isPlace(expr.object, depth + 1);
  if (expr.kind === 'index') return isPlace(expr.object, depth + 1) && /^(constant|name)$/.test(expr.index.kind);
  return expr.kind === 'name' || (expr.kind === 'builtin' && expr.operation === 'globals');
}
