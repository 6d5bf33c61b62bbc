import type { FunctionHeader } from '../../ir/builder.js';
import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { documentedType, lowerAnnotations } from './annotations.js';
import { lowerExpr } from './expressions.js';
import { lowerType } from './names.js';
import { LARAVEL_REQUEST, type Scope } from './scope.js';
import { lowerStatements } from './statements.js';
import { variableName } from './variables.js';

export function lowerFunction(node: SyntaxNode, outer: Scope, given: FunctionHeader): number {
  const { builder } = outer;
  const body = node.child('body');
  const arrow = node.type === 'arrow_function';
  const captured = new Set(node.find('anonymous_function_use_clause')?.children.map(variableName));
  const inherited = arrow
    ? Array.from(node.text.matchAll(/\$([\w\u0080-\uffff]+)/g), ([, name = '']) => name)
    : captured;
  const references = new Map<string, Expr>();
  for (const name of inherited) {
    const place = outer.references.get(name);
    if (place) references.set(name, place);
  }
  const scope: Scope = { ...outer, references, captured, loops: [], printsData: given.lexicalThis && outer.printsData };
  const header: FunctionHeader = {
    ...given,
    returnType: lowerType(node.child('return_type'), scope),
    annotations: lowerAnnotations(node, scope),
    abstract: body ? undefined : true,
  };
  // A closure fills in a variable that it takes by reference, so the variable must exist outside it.
  for (const name of captured) builder.declare(`$${name}`, undefined, 'function');
  return builder.function(node, header, () => {
    for (const parameter of node.child('parameters')?.children ?? []) lowerParameter(parameter, node, scope);
    if (arrow) builder.emit({ kind: 'return', value: lowerExpr(body, scope), at: builder.at(body ?? node) });
    else lowerStatements(body?.children ?? [], scope);
  });
}

function lowerParameter(node: SyntaxNode, owner: SyntaxNode, scope: Scope): void {
  const { builder } = scope;
  const name = variableName(node.child('name'));
  const rest = node.type === 'variadic_parameter';
  const type = node.child('type') ? lowerType(node.child('type'), scope) : documentedType(owner, 'param', name, scope);
  scope.references.delete(name);
  const others = (scope.requests ?? []).filter((each) => each !== `$${name}`);
  scope.requests = type?.kind === 'symbol' && LARAVEL_REQUEST.test(type.name) ? [...others, `$${name}`] : others;
  builder.parameter({
    name: `$${name}`,
    type: rest ? undefined : type,
    default: node.child('default_value') && lowerExpr(node.child('default_value'), scope),
    rest: rest ? 'items' : undefined,
    byReference: node.child('reference_modifier') ? true : undefined,
    annotations: node.child('attributes') && lowerAnnotations(node, scope),
  });
  if (node.type === 'property_promotion_parameter') {
    const at = builder.at(node);
    builder.evaluate(builder.assign(make.member(make.THIS, name, at), builder.name(`$${name}`), at), at);
  }
}
