import type { Builder, FunctionHeader } from '../../ir/builder.js';
import type { Annotation, Argument, Parameter } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerArguments } from './calls.js';
import { lowerExpr } from './expressions.js';
import { lowerStatements } from './statements.js';
import { dottedName, hasModifier, lowerType, simpleName } from './types.js';

export function lowerAttributes(node: SyntaxNode, builder: Builder): Annotation[] | undefined {
  const attributes = node.filter('attribute_list').flatMap((list) => list.filter('attribute'));
  if (attributes.length === 0) return undefined;
  return attributes.map((attribute) => ({
    target: { kind: 'name', name: dottedName(attribute.child('name')).replace(/^.*\.|Attribute$/g, '') },
    args: (attribute.find('attribute_argument_list')?.children ?? []).map((argument): Argument => {
      const [first, second] = (argument.find('assignment_expression') ?? argument).children;
      return { name: second && first?.text, value: lowerExpr(second ?? first, builder) };
    }),
    at: builder.at(attribute),
  }));
}

export function parametersOf(list: SyntaxNode | undefined, builder: Builder): Parameter[] {
  if (list?.type === 'implicit_parameter') return [{ name: list.text }];
  const parameters = (list?.filter('parameter') ?? []).map((node): Parameter => {
    const fallback = node.has('=') ? node.children.at(-1) : undefined;
    return {
      name: simpleName(node.child('name')),
      type: lowerType(node.child('type'), builder),
      default: fallback && lowerExpr(fallback, builder),
      byReference: hasModifier(node, 'ref', 'out') || undefined,
      annotations: lowerAttributes(node, builder),
    };
  });
  return list?.has('params') ? [...parameters, { name: simpleName(list.child('name')), rest: 'items' }] : parameters;
}

export function lowerFunction(
  node: SyntaxNode,
  builder: Builder,
  given: FunctionHeader,
  list = node.child('parameters'),
): number {
  const body = node.type === 'arrow_expression_clause' ? node : (node.child('body') ?? node.find('block'));
  const header: FunctionHeader = {
    ...given,
    returnType: lowerType(node.child('returns') ?? node.child('type'), builder),
    annotations: lowerAttributes(node, builder),
    abstract: body ? undefined : true,
    async: hasModifier(node, 'async') || undefined,
  };
  return builder.function(node, header, () => {
    for (const parameter of parametersOf(list, builder)) builder.parameter(parameter);
    if (given.role === 'setter' || given.name === 'set_Item') builder.parameter({ name: 'value' });
    const chained = node.find('constructor_initializer');
    if (chained) {
      const at = builder.at(chained);
      const callee = chained.has('base') ? { kind: 'super' as const } : make.member(make.THIS, given.name, at);
      builder.evaluate({ kind: 'call', callee, args: lowerArguments(chained.children[0], builder), at }, at);
    }
    if (body?.type === 'block') lowerStatements(body.children, builder);
    else if (body)
      builder.emit({
        kind: 'return',
        value: lowerExpr(body, builder, header.returnType),
        at: builder.at(body),
      });
  });
}
