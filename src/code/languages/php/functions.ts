import type { FunctionHeader } from '../../ir/builder.js';
import type { Expr, Parameter } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { documentedType, lowerAnnotations } from './annotations.js';
import { lowerExpr } from './expressions.js';
import { FURTHER_ARGUMENTS, READS_ARGUMENTS } from './given-arguments.js';
import { lowerType } from './names.js';
import { LARAVEL_REQUEST, type Scope } from './scope.js';
import { lowerStatements } from './statements.js';
import { assignVariable, readVariable, variableName } from './variables.js';

/** A closure gets a copy of each variable that it does not take by reference, when it is made. */
export function lowerClosure(node: SyntaxNode, outer: Scope): Expr {
  const at = outer.builder.at(node);
  const used = node.find('anonymous_function_use_clause')?.children ?? [];
  const parameters = new Set(node.child('parameters')?.children.map((one) => variableName(one.child('name'))));
  const exists = (name: string): boolean =>
    !parameters.has(name) && (outer.references.has(name) || outer.builder.isDeclared(`$${name}`));
  const mentioned = (): string[] => Array.from(node.text.matchAll(/\$([\w\u0080-\uffff]+)/g), ([, name = '']) => name);
  const copied =
    node.type === 'arrow_function'
      ? [...new Set(mentioned())].filter(exists)
      : used.filter(({ type }) => type !== 'by_ref').map(variableName);
  const captures = copied.map((name) => ({ name: `$${name}`, value: readVariable(name, outer, at) }));
  const index = lowerFunction(node, outer, { name: '', lexicalThis: true }, copied);
  return captures.length > 0 ? { kind: 'function', index, captures } : { kind: 'function', index };
}

export function lowerFunction(node: SyntaxNode, outer: Scope, given: FunctionHeader, copied: string[] = []): number {
  const { builder } = outer;
  const body = node.child('body');
  const arrow = node.type === 'arrow_function';
  const captured = new Set(node.find('anonymous_function_use_clause')?.filter('by_ref').map(variableName));
  const references = new Map([...outer.references].filter(([name]) => captured.has(name)));
  const printsData = given.lexicalThis && outer.printsData;
  const scope: Scope = { ...outer, references, captured, bound: new Set(), loops: [], printsData };
  const header: FunctionHeader = {
    ...given,
    returnType: lowerType(node.child('return_type'), scope),
    annotations: lowerAnnotations(node, scope),
    abstract: body ? undefined : true,
  };
  // A closure fills in a variable that it takes by reference, so the variable must exist outside it.
  for (const name of captured) builder.declare(`$${name}`, undefined, 'function');
  return builder.function(node, header, () => {
    const parameters = (node.child('parameters')?.children ?? []).map((each) => lowerParameter(each, node, scope));
    const readsArguments = READS_ARGUMENTS.test(body?.text ?? '');
    const further = readsArguments && !parameters.some(({ rest }) => rest) ? [FURTHER_ARGUMENTS] : [];
    for (const parameter of further) builder.parameter(parameter);
    scope.parameters = readsArguments ? [...parameters, ...further] : undefined;
    const at = builder.at(node);
    // Each call starts from the copies as they were made.
    for (const name of copied) builder.evaluate(assignVariable(name, readVariable(name, scope, at), scope, at), at);
    if (arrow) builder.emit({ kind: 'return', value: lowerExpr(body, scope), at: builder.at(body ?? node) });
    else lowerStatements(body?.children ?? [], scope);
  });
}

function lowerParameter(node: SyntaxNode, owner: SyntaxNode, scope: Scope): Parameter {
  const { builder } = scope;
  const name = variableName(node.child('name'));
  const rest = node.type === 'variadic_parameter';
  const type = node.child('type') ? lowerType(node.child('type'), scope) : documentedType(owner, 'param', name, scope);
  scope.references.delete(name);
  const others = (scope.requests ?? []).filter((each) => each !== `$${name}`);
  scope.requests = type?.kind === 'symbol' && LARAVEL_REQUEST.test(type.name) ? [...others, `$${name}`] : others;
  const parameter: Parameter = {
    name: `$${name}`,
    type: rest ? undefined : type,
    default: node.child('default_value') && lowerExpr(node.child('default_value'), scope),
    rest: rest ? 'items' : undefined,
    byReference: node.child('reference_modifier') ? true : undefined,
    annotations: node.child('attributes') && lowerAnnotations(node, scope),
  };
  builder.parameter(parameter);
  if (node.type === 'property_promotion_parameter') {
    const at = builder.at(node);
    builder.evaluate(builder.assign(make.member(make.THIS, name, at), builder.name(`$${name}`), at), at);
  }
  return parameter;
}
