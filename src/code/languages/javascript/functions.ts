import type { Builder, FunctionHeader } from '../../ir/builder.js';
import type { Annotation, Expr, Parameter } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr } from './expressions.js';
import { bindPattern } from './patterns.js';
import { lowerStatements } from './statements.js';

export function lowerFunction(node: SyntaxNode, builder: Builder, given: FunctionHeader): number {
  const body = node.child('body');
  const header = { ...given, returnType: lowerType(node.child('return_type'), builder) };
  if (node.type === 'arrow_function') header.lexicalThis = true;
  if (node.has('async')) header.async = true;
  if (node.has('*')) header.generator = true;
  if (node.has('async')) header.async = true;
  if (node.has('get')) header.role = 'getter';
  if (node.has('set')) header.role = 'setter';
  if (!body) header.abstract = true;

  return builder.function(node, header, () => {
    const single = node.child('parameter');
    for (const parameter of single ? [single] : (node.child('parameters')?.children ?? [])) {
      lowerParameter(parameter, builder);
    }
    if (body?.type === 'statement_block') lowerStatements(body.children, builder);
    else if (body) builder.emit({ kind: 'return', value: lowerExpr(body, builder), at: builder.at(body) });
  });
}

function lowerParameter(node: SyntaxNode, builder: Builder): void {
  const defaulted = node.type === 'assignment_pattern';
  let pattern = (defaulted ? node.child('left') : node.child('pattern')) ?? node;
  if (pattern.type === 'this') return;
  const rest = pattern.type === 'rest_pattern';
  if (rest) pattern = pattern.children[0] ?? pattern;

  const simple = pattern.type === 'identifier';
  const fallback = pattern === node ? undefined : node.child(defaulted ? 'right' : 'value');
  const parameter: Parameter = {
    name: simple ? pattern.text : builder.freshName(),
    type: lowerType(node.child('type'), builder),
    default: fallback && lowerExpr(fallback, builder),
    rest: rest ? 'items' : undefined,
    annotations: lowerDecorators(node.all('decorator'), builder),
  };
  builder.parameter(parameter);
  if (!simple) bindPattern(pattern, builder.name(parameter.name), 'function', builder);
  if (declaresField(node)) {
    const at = builder.at(node);
    const field = make.member(make.THIS, parameter.name, at);
    builder.evaluate(builder.assign(field, builder.name(parameter.name), at), at);
  }
}

/** `constructor(private db: Database)` declares and sets a field. */
export function declaresField(parameter: SyntaxNode): boolean {
  return parameter.has('readonly') || parameter.find('accessibility_modifier') !== undefined;
}

export function lowerDecorators(nodes: SyntaxNode[], builder: Builder): Annotation[] | undefined {
  if (nodes.length === 0) return undefined;
  return nodes.map((node) => {
    const value = lowerExpr(node.children[0], builder);
    const at = builder.at(node);
    return value.kind === 'call' ? { target: value.callee, args: value.args, at } : { target: value, args: [], at };
  });
}

/** Only named types. `number` promises nothing, because nothing checks it when the program runs. */
export function lowerType(node: SyntaxNode | undefined, builder: Builder): Expr | undefined {
  switch (node?.type) {
    case 'type_annotation':
    case 'parenthesized_type':
      return lowerType(node.children[0], builder);
    case 'union_type':
    case 'intersection_type':
      return lowerType(node.children[0], builder) ?? lowerType(node.children[1], builder);
    case 'generic_type':
      if (node.child('name')?.text !== 'Promise') return lowerType(node.child('name'), builder);
      return lowerType(node.child('type_arguments')?.children[0], builder);
    case 'type_identifier':
    case 'identifier':
      return builder.name(node.text);
    case 'nested_type_identifier': {
      const namespace = lowerType(node.child('module'), builder);
      return namespace && make.member(namespace, node.child('name')?.text ?? '', builder.at(node));
    }
    default:
      return undefined;
  }
}
