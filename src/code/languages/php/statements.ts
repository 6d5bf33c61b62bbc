import { emitFirstOf } from '../../ir/chains.js';
import { emitWithLabels, jumpTo } from '../../ir/gotos.js';
import type { Expr, Statement } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerDeclaration } from './declarations.js';
import { lowerExpr } from './expressions.js';
import { lowerExit, printed } from './intrinsics.js';
import type { Scope } from './scope.js';
import { assignTo, assignVariable, bindReference, variableIn, variableName } from './variables.js';

const MARKUP = new Set(['php_tag', 'php_end_tag', 'empty_statement', 'named_label_statement']);

export function lowerStatements(nodes: readonly SyntaxNode[], scope: Scope): void {
  const labelOf = (node: SyntaxNode): string | undefined =>
    node.type === 'named_label_statement' ? node.children[0]?.text : undefined;
  emitWithLabels(scope.builder, nodes, labelOf, (part) => {
    for (const node of part) lowerStatement(node, scope);
  });
}

/** Statements that may not run. A content type that they declare does not hold after them, nor one that they replace. */
function branch(nodes: readonly SyntaxNode[], scope: Scope): Statement[] {
  const { printsData } = scope;
  const statements = scope.builder.collect(() => lowerStatements(nodes, scope));
  scope.printsData &&= printsData;
  return statements;
}

function lowerStatement(node: SyntaxNode, scope: Scope): void {
  if (MARKUP.has(node.type)) return;
  const { builder } = scope;
  const at = builder.at(node);
  switch (node.type) {
    case 'text':
    case 'text_interpolation': {
      const page = node.type === 'text' ? node : node.find('text');
      if (page && /[<>"'=]/.test(page.text))
        builder.evaluate(make.builtin('write', [make.constant(page.text)], at), at);
      return;
    }
    case 'expression_statement':
    case 'echo_statement': {
      const values = operands(node.children[0]).map((operand) => lowerExpr(operand, scope));
      const echoes =
        node.type === 'echo_statement' || /<\?=\s*$/.test(node.source.slice(Math.max(0, node.start - 80), node.start));
      if (!echoes) builder.evaluate(values[0] ?? make.NULL, at);
      else builder.evaluate(printed('echo', values, echoPlace(node), scope), at);
      return;
    }
    case 'compound_statement':
    case 'colon_block':
    case 'declare_statement':
    case 'ERROR':
      lowerStatements(
        node.children.filter((child) => child.type !== 'declare_directive'),
        scope,
      );
      return;
    case 'return_statement':
      builder.emit({ kind: 'return', value: lowerExpr(node.children[0], scope), at });
      return;
    case 'exit_statement':
      builder.evaluate(lowerExit(node, node.children[0] && lowerExpr(node.children[0], scope), scope), at);
      return;
    case 'if_statement':
      lowerIf(node, scope);
      return;
    case 'while_statement':
    case 'do_statement':
    case 'for_statement':
      lowerLoop(node, scope, builder.freshName());
      return;
    case 'foreach_statement':
      lowerForeach(node, scope, builder.freshName());
      return;
    case 'switch_statement':
      lowerSwitch(node, scope, builder.freshName());
      return;
    case 'try_statement':
      lowerTry(node, scope);
      return;
    case 'break_statement':
    case 'continue_statement': {
      const label = scope.loops.at(-(Number(node.children[0]?.text) || 1));
      // To a switch, `continue` means `break`.
      builder.emit({
        kind: node.type === 'break_statement' || label?.startsWith('switch') ? 'break' : 'continue',
        label,
        at,
      });
      return;
    }
    case 'global_declaration':
      for (const name of builder.atTopLevel ? [] : node.filter('variable_name').map(variableName)) {
        scope.references.set(name, variableIn('globals', make.constant(name), at));
      }
      return;
    case 'function_static_declaration':
      for (const variable of node.children) lowerStatic(variable, scope);
      return;
    case 'unset_statement':
      for (const target of node.children) builder.evaluate(lowerUnset(target, scope), at);
      return;
    case 'goto_statement':
      for (const statement of jumpTo(node.children[0]?.text ?? '', at)) builder.emit(statement);
      return;
    default:
      if (!lowerDeclaration(node, scope)) builder.evaluate(lowerExpr(node, scope), at);
  }
}

/** `<?= f()` prints at its tag, because the call has the statement's own position. */
function echoPlace(node: SyntaxNode): Pick<SyntaxNode, 'start'> {
  return node.type === 'echo_statement' ? node : { start: node.source.lastIndexOf('<?=', node.start) };
}

function operands(node: SyntaxNode | undefined): SyntaxNode[] {
  return node?.type === 'sequence_expression' ? node.children.flatMap(operands) : node ? [node] : [];
}

function inside(label: string, nodes: readonly SyntaxNode[], scope: Scope): Statement[] {
  scope.loops.push(label);
  const statements = branch(nodes, scope);
  scope.loops.pop();
  return statements;
}

function lowerIf(node: SyntaxNode, scope: Scope): void {
  const clauses = [node, ...node.filter('else_if_clause')].map((clause) => ({
    test: lowerExpr(clause.child('condition'), scope),
    body: branch(clause.all('body'), scope),
    at: scope.builder.at(clause),
  }));
  emitFirstOf(scope.builder, clauses, branch(node.find('else_clause')?.all('body') ?? [], scope));
}

function lowerLoop(node: SyntaxNode, scope: Scope, label: string): void {
  const { builder } = scope;
  const at = builder.at(node);
  const run = (field: string): void => {
    for (const operand of operands(node.child(field))) builder.evaluate(lowerExpr(operand, scope), at);
  };
  run('initialize');
  const test = builder.sequence(() => {
    const values = operands(node.child('condition')).map((operand) => lowerExpr(operand, scope));
    for (const value of values.slice(0, -1)) builder.evaluate(value, at);
    return values.at(-1) ?? make.TRUE;
  });
  const update = builder.collect(() => run('update'));
  const body = inside(
    label,
    node.children.filter(({ field }) => field === 'body' || field === undefined),
    scope,
  );
  builder.emit({ kind: 'loop', test, body, update, bodyFirst: node.type === 'do_statement' || undefined, label, at });
}

function lowerForeach(node: SyntaxNode, scope: Scope, label: string): void {
  const { builder } = scope;
  const at = builder.at(node);
  const [collection, pattern, ...statements] = node.children;
  const written = lowerExpr(collection, scope);
  const over = written.kind === 'name' || !pattern?.text.includes('&') ? written : builder.temporary(written, at);
  const [key, value] = [builder.freshName(), builder.freshName()];
  const [keyTarget, valueTarget] = pattern?.type === 'pair' ? pattern.children : [undefined, pattern];
  const bindings = builder.collect(() => {
    if (keyTarget) builder.evaluate(assignTo(keyTarget, builder.name(key), scope, at), at);
    if (valueTarget?.type !== 'by_ref') builder.evaluate(assignTo(valueTarget, builder.name(value), scope, at), at);
    else
      builder.evaluate(bindReference(valueTarget.children[0], make.index(over, builder.name(key), at), scope, at), at);
  });
  builder.emit({ kind: 'each', over, key, value, body: bindings.concat(inside(label, statements, scope)), label, at });
}

function lowerSwitch(node: SyntaxNode, scope: Scope, name: string): void {
  const at = scope.builder.at(node);
  const label = `switch${name}`;
  const subject = lowerExpr(node.child('condition'), scope);
  const clauses = node.child('body')?.children.filter((clause) => clause.type.endsWith('_statement')) ?? [];
  const cases = clauses.map((clause) => ({
    tests: clause.all('value').map((test) => lowerExpr(test, scope)),
    body: inside(
      label,
      clause.children.filter(({ field }) => field !== 'value'),
      scope,
    ),
  }));
  scope.builder.emit({
    kind: 'labelled',
    label,
    body: [{ kind: 'switch', subject, cases, fallsThrough: true, at }],
    at,
  });
}

function lowerTry(node: SyntaxNode, scope: Scope): void {
  const { builder } = scope;
  const body = builder.collect(() => lowerStatements(node.all('body'), scope));
  const handlers = node.filter('catch_clause').map((clause) => ({
    variable: clause.child('name') && builder.declare(`$${variableName(clause.child('name'))}`, undefined, 'function'),
    body: branch(clause.all('body'), scope),
    at: builder.at(clause),
  }));
  const finalizer = branch(node.find('finally_clause')?.all('body') ?? [], scope);
  builder.emit({ kind: 'try', body, handlers, finalizer, at: builder.at(node) });
}

/** A static variable outlives the call, so it is a field of an object that belongs to the file. */
function lowerStatic(node: SyntaxNode, scope: Scope): void {
  const { builder } = scope;
  const name = variableName(node.child('name'));
  const holder = builder.freshName();
  builder.define(holder, {
    kind: 'map',
    entries: [{ key: make.constant(name), value: lowerExpr(node.child('value'), scope) }],
  });
  scope.references.set(name, make.member(builder.name(holder), name, builder.at(node)));
}

function lowerUnset(target: SyntaxNode, scope: Scope): Expr {
  const at = scope.builder.at(target);
  if (target.type === 'variable_name') {
    scope.references.delete(variableName(target));
    const fresh = (): Expr => make.address(scope.builder.temporary(make.NULL, at));
    return assignVariable(
      variableName(target),
      scope.bound?.has(variableName(target)) ? fresh() : make.NULL,
      scope,
      at,
    );
  }
  const place = lowerExpr(target, scope);
  // Unlike removal from a list, this leaves the other items where they are.
  return make.removal(place, at, 'unset');
}
