import type { FunctionHeader } from '../../ir/builder.js';
import type { AssignExpr, Expr, Position } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr } from './expressions.js';
import type { Scope } from './scope.js';
import { lowerBody } from './statements.js';
import { lowerType, zeroValue } from './types.js';

export function lowerFunction(node: SyntaxNode, outer: Scope, given: FunctionHeader): number {
  const { builder } = outer;
  const body = node.child('body');
  const result = node.child('result');
  const results = result?.type === 'parameter_list' ? declaredIn(result) : result ? [{ type: result }] : [];
  const scope: Scope = { ...outer, results, labels: forwardLabels(body), body, defersResults: false };
  const header: FunctionHeader = { ...given };
  if (results.length === 1) header.returnType = lowerType(results[0]?.type, scope);
  if (!body) header.abstract = true;
  if (/^\p{Lu}/u.test(given.name)) header.exported = true;

  // Types come first, because a parameter may take the name of a package that a later type uses.
  const parameters = declaredIn(node.child('parameters')).map(({ name, type, variadic }) => ({
    name: name && name !== '_' ? name : builder.freshName(),
    type: variadic ? undefined : lowerType(type, scope),
    rest: variadic ? ('items' as const) : undefined,
  }));
  return builder.function(node, header, () => {
    const at = builder.at(node);
    for (const parameter of parameters) builder.parameter(parameter);
    const receiver = declaredIn(node.child('receiver'))[0]?.name;
    if (receiver) {
      const self = receiverValue(node, receiver, at);
      builder.evaluate({ ...(builder.initialise(receiver, self, at) as AssignExpr), inPlace: true }, at);
    }
    for (const { name, type } of scope.results) {
      if (name) builder.evaluate(builder.initialise(name, zeroValue(type, scope), at, lowerType(type, scope)), at);
    }
    lowerBody(body, scope);
  });
}

function forwardLabels(body: SyntaxNode | undefined): Map<string, number> {
  const named = new Set<string>();
  const labels = new Map<string, number>();
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'goto_statement') named.add(node.children[0]?.text ?? '');
    const label = node.type === 'labeled_statement' ? node.child('label')?.text : undefined;
    if (label !== undefined && named.has(label)) labels.set(label, node.start);
    // A label belongs to one function.
    if (node.type !== 'func_literal') node.children.forEach(visit);
  };
  if (body) visit(body);
  return labels;
}

/** A value receiver is a copy, which shows only when it is changed. A pointer that is passed on looks like its struct. */
function receiverValue(method: SyntaxNode, receiver: string, at: Position): Expr {
  const text = method.child('body')?.text ?? '';
  const uses = text.split(/(?<![\w.])(?=\w)/).filter((rest) => /^\w+/.exec(rest)?.[0] === receiver);
  if (method.child('receiver')?.text.includes('*'))
    return uses.some((use) => !/^\w+\./.test(use)) ? make.builtin('pointer_to', [make.THIS], at) : make.THIS;
  const isChanged = uses.some((use) => /^\w+\.[\w.]+\s*([-+*|]?=[^=]|\+\+|--|[,(])/.test(use));
  return isChanged ? make.builtin('copy_value', [make.THIS], at) : make.THIS;
}

function declaredIn(list: SyntaxNode | undefined): { name?: string; type?: SyntaxNode; variadic: boolean }[] {
  return (list?.children ?? []).flatMap((node) => {
    const shared = { type: node.child('type'), variadic: node.has('...') };
    const names = node.all('name');
    return names.length === 0 ? [shared] : names.map((name) => ({ ...shared, name: name.text }));
  });
}

export function lowerReturn(given: SyntaxNode | undefined, scope: Scope, at: Position): void {
  const { builder, results } = scope;
  const written = given?.children.map((child) => lowerExpr(child, scope));
  const named = results.map(({ name }) => (name ? builder.name(name) : make.NULL));
  let values = written ?? named;
  // A deferred closure sees what is returned under the results' names, and may change it.
  if (scope.defersResults && written?.length === named.length) {
    values = written.map((value) => builder.temporary(value, at));
    for (const [position, target] of named.entries())
      if (target !== make.NULL) builder.evaluate(builder.assign(target, values[position] as Expr, at), at);
  }
  const typedValues = (): Expr[] =>
    values.map((value, position) => make.typed(lowerType(results[position]?.type, scope), value));
  const value = values.length > 1 ? make.builtin('results', typedValues(), at) : (values[0] ?? make.NULL);
  builder.emit({ kind: 'return', value, at });
}
