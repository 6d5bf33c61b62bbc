import { emitFirstOf } from '../../ir/chains.js';
import type { Expr, Position, Statement } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { isPublic, lowerClass } from './classes.js';
import { lowerExpr } from './expressions.js';
import { RETURNED_PAGE } from './frameworks/bindings.js';
import { applyDecorators, lowerDecorators, lowerFunction } from './functions.js';
import { lowerMatch } from './matching.js';
import { lowerImport } from './modules.js';
import { type Scope, writeName } from './scope.js';
import { bindTarget, lowerDelete } from './targets.js';

export function lowerBlock(block: SyntaxNode | undefined, scope: Scope): void {
  for (const node of block?.children ?? []) lowerStatement(node, scope);
}

function branch(block: SyntaxNode | undefined, scope: Scope): Statement[] {
  return scope.builder.collect(() => lowerBlock(block, scope));
}

function lowerStatement(node: SyntaxNode, scope: Scope): void {
  const { builder } = scope;
  const at = builder.at(node);
  switch (node.type) {
    case 'expression_statement':
      for (const child of node.children) {
        const isDocumentation = child.type === 'string' && !child.find('interpolation');
        if (!isDocumentation) builder.evaluate(lowerExpr(child, scope), at);
      }
      return;
    case 'return_statement':
      builder.emit({
        kind: 'return',
        value: delivered(lowerExpr(node.children[0], scope), at, scope),
        at,
      });
      return;
    case 'raise_statement':
      builder.emit({ kind: 'throw', value: lowerExpr(node.children[0], scope), at });
      return;
    case 'if_statement':
      lowerIf(node, scope);
      return;
    case 'for_statement':
    case 'while_statement':
      lowerLoop(node, scope);
      return;
    case 'break_statement':
      builder.emit({ kind: 'break', label: scope.loopExit, at });
      return;
    case 'continue_statement':
      builder.emit({ kind: 'continue', at });
      return;
    case 'try_statement':
      lowerTry(node, scope);
      return;
    case 'with_statement':
      lowerWith(node, scope);
      return;
    case 'match_statement':
      lowerMatch(node, scope);
      return;
    case 'assert_statement': {
      const whenFalse: Statement[] = [{ kind: 'throw', value: lowerExpr(node.children[1], scope), at }];
      builder.emit({ kind: 'if', test: lowerExpr(node.children[0], scope), whenTrue: [], whenFalse, at });
      return;
    }
    case 'delete_statement':
      for (const target of node.children) lowerDelete(target, scope);
      return;
    case 'global_statement':
    case 'nonlocal_statement':
      if (!builder.atTopLevel) for (const name of node.children) scope.outer.add(name.text);
      return;
    case 'import_statement':
    case 'import_from_statement':
      lowerImport(node, scope);
      return;
    case 'function_definition':
    case 'class_definition':
    case 'decorated_definition':
      lowerDefinition(node, scope);
      return;
    case 'print_statement':
    case 'exec_statement': {
      const args = node.children.map((child) => lowerExpr(child, scope));
      builder.evaluate(make.call(make.symbol(node.has('exec') ? 'exec' : 'print'), args, at), at);
      return;
    }
    case 'block':
    case 'ERROR':
      lowerBlock(node, scope);
      return;
    case 'pass_statement':
    case 'future_import_statement':
    case 'type_alias_statement':
      return;
    default:
      builder.evaluate(lowerExpr(node, scope), at);
  }
}

/** A result, as the function's decorators pass it on. */
function delivered(value: Expr, at: Position, { renders, answersErrors }: Scope): Expr {
  if (renders) return make.call(make.symbol('template.include'), [make.constant(renders), value], at);
  return answersErrors ? make.call(make.symbol(RETURNED_PAGE), [value], at) : value;
}

function lowerDefinition(outer: SyntaxNode, scope: Scope): void {
  const { builder } = scope;
  const node = outer.child('definition') ?? outer;
  const name = node.child('name')?.text ?? '';
  const decorators = lowerDecorators(outer, scope);
  const exported = builder.atTopLevel && isPublic(name) ? true : undefined;
  const value: Expr =
    node.type === 'class_definition'
      ? lowerClass(node, decorators, scope)
      : { kind: 'function', index: lowerFunction(node, decorators, scope, { exported }) };
  const at = builder.at(node);
  builder.evaluate(writeName(name, applyDecorators(decorators, value), at, scope), at);
}

function lowerIf(node: SyntaxNode, scope: Scope): void {
  const clauses = [node, ...node.filter('elif_clause')].map((clause) => ({
    test: lowerExpr(clause.child('condition'), scope),
    body: branch(clause.child('consequence'), scope),
    at: scope.builder.at(clause),
  }));
  emitFirstOf(scope.builder, clauses, branch(node.find('else_clause')?.child('body'), scope));
}

function lowerLoop(node: SyntaxNode, around: Scope): void {
  const { builder } = around;
  const at = builder.at(node);
  const otherwise = node.child('alternative');
  const scope = { ...around, loopExit: otherwise && builder.freshName() };
  const loop = node.type === 'for_statement' ? lowerFor(node, scope) : lowerWhile(node, scope);
  if (!scope.loopExit) builder.emit(loop);
  else
    builder.emit({
      kind: 'labelled',
      label: scope.loopExit,
      body: [loop, ...branch(otherwise?.child('body'), around)],
      at,
    });
}

function lowerFor(node: SyntaxNode, scope: Scope): Statement {
  const { builder } = scope;
  const over = lowerExpr(node.child('right'), scope);
  const value = builder.freshName();
  const body = builder.collect(() => {
    bindTarget(node.child('left'), builder.name(value), scope);
    lowerBlock(node.child('body'), scope);
  });
  return { kind: 'each', over, value, keysOfMaps: true, body, at: builder.at(node) };
}

function lowerWhile(node: SyntaxNode, scope: Scope): Statement {
  const test = lowerExpr(node.child('condition'), scope);
  return { kind: 'loop', test, body: branch(node.child('body'), scope), update: [], at: scope.builder.at(node) };
}

function lowerTry(node: SyntaxNode, scope: Scope): void {
  const { builder } = scope;
  const body = [...branch(node.child('body'), scope), ...branch(node.find('else_clause')?.child('body'), scope)];
  const handlers = node.children
    .filter((clause) => clause.type.startsWith('except'))
    .map((clause) => {
      const variable = builder.freshName();
      const alias = clause.child('value')?.child('alias') ?? clause.child('alias') ?? clause.all('value')[1];
      const handling = builder.collect(() => {
        bindTarget(alias, builder.name(variable), scope);
        lowerBlock(clause.find('block'), scope);
      });
      return { variable, body: handling, at: builder.at(clause) };
    });
  const finalizer = branch(node.find('finally_clause')?.find('block'), scope);
  builder.emit({ kind: 'try', body, handlers, finalizer, at: builder.at(node) });
}

function lowerWith(node: SyntaxNode, scope: Scope): void {
  const { builder } = scope;
  const at = builder.at(node);
  const prefix = node.has('async') ? '__a' : '__';
  const hook = (manager: Expr, name: string, args: Expr[]): Expr =>
    make.builtin('call_own', [manager, make.constant(`${prefix}${name}__`), ...args], at);
  const managers = (node.find('with_clause')?.children ?? []).map((item) => {
    const value = item.child('value');
    const alias = value?.child('alias');
    const manager = builder.temporary(lowerExpr(alias ? value?.children[0] : value, scope), builder.at(item));
    if (alias) bindTarget(alias, hook(manager, 'enter', []), scope);
    else builder.evaluate(hook(manager, 'enter', []), at);
    return manager;
  });
  const manager = managers.length > 1 ? make.builtin('element', [make.list(managers)], at) : managers[0];
  const finalizer = builder.collect(() => {
    for (const one of managers.toReversed()) builder.evaluate(hook(one, 'exit', [make.NULL, make.NULL, make.NULL]), at);
  });
  builder.emit({ kind: 'try', body: branch(node.child('body'), scope), handlers: [], manager, finalizer, at });
}
