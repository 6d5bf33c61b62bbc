import type { FunctionHeader } from '../../ir/builder.js';
import type { Annotation, Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr } from './expressions.js';
import { lowerStatements } from './statements.js';
import { isTypeName, lowerType, lowerTypeName } from './types.js';
import type { Unit } from './unit.js';

/** In `Type::name`, these are methods of the first argument. Any other name is taken for a static method. */
const INSTANCE_METHOD =
  /^((get|is|has|to|as)([A-Z]|$)|(trim|strip|length|size|name|value|id|stream|intern|run|call|close|delete|exists|normalize)$)/;

export function lowerAnnotations(node: SyntaxNode, unit: Unit): Annotation[] | undefined {
  const written = node.find('modifiers')?.children;
  if (!written?.length) return undefined;
  return written.map((annotation) => ({
    target: lowerTypeName(annotation.child('name'), unit),
    args: (annotation.child('arguments')?.children ?? []).map((argument) =>
      argument.type === 'element_value_pair'
        ? { name: argument.child('key')?.text, value: lowerExpr(argument.child('value'), unit) }
        : { value: lowerExpr(argument, unit) },
    ),
    at: unit.builder.at(annotation),
  }));
}

export function hasModifier(node: SyntaxNode, modifier: string): boolean {
  return node.find('modifiers')?.has(modifier) ?? false;
}

export function lowerParameters(list: SyntaxNode | undefined, unit: Unit): void {
  for (const node of list?.type === 'identifier' ? [list] : (list?.children ?? [])) {
    if (node.type === 'receiver_parameter') continue;
    const rest = node.type === 'spread_parameter' ? 'items' : undefined;
    const name = ((node.find('variable_declarator') ?? node).child('name') ?? node).text;
    const type = node.child('dimensions') ? undefined : lowerType(node.child('type'), unit);
    unit.builder.parameter({
      name,
      type: rest ? make.symbol('array') : type,
      rest,
      annotations: lowerAnnotations(node, unit),
    });
  }
}

/** A lambda, or the one method of an anonymous class that stands for a lambda. */
export function lowerLambda(node: SyntaxNode, unit: Unit): Expr {
  const { builder } = unit;
  const header: FunctionHeader = { name: node.child('name')?.text ?? '', lexicalThis: true };
  const index = builder.function(node, header, () => {
    lowerParameters(node.child('parameters'), unit);
    const body = node.child('body');
    if (body?.type === 'block') lowerStatements(body.children, unit);
    else builder.emit({ kind: 'return', value: lowerExpr(body, unit), at: builder.at(body ?? node) });
  });
  return { kind: 'function', index };
}

/** The number of arguments is the compiler's knowledge. One is by far the most common. */
export function lowerMethodReference(node: SyntaxNode, unit: Unit): Expr {
  const { builder } = unit;
  const owner = node.children[0] ?? node;
  const nameNode = node.children.at(-1) ?? node;
  const name = nameNode.text;
  const at = builder.at(nameNode);
  if (owner.type === 'this' && !node.has('new')) return make.member(make.THIS, name, at);

  const index = builder.function(node, { name: node.has('new') ? '' : name, lexicalThis: true }, () => {
    const parameter = builder.freshName();
    builder.parameter({ name: parameter });
    const argument = builder.name(parameter);
    const target = owner.type.includes('type') ? lowerTypeName(owner, unit) : lowerExpr(owner, unit);
    const ownerName = owner.text.split('.').at(-1) ?? '';
    const isType = isTypeName(ownerName) && ownerName !== ownerName.toUpperCase();
    let value: Expr = make.call(make.member(target, name, at), [argument], at);
    if (node.has('new')) value = { ...make.call(target, [argument], at), mode: 'new' };
    else if (isType && INSTANCE_METHOD.test(name) && !/(Utils?|Helper|Mapper|Paths)$/.test(ownerName)) {
      value = make.call(make.member(make.typed(lowerType(owner, unit), argument), name, at), [], at);
    }
    builder.emit({ kind: 'return', value, at });
  });
  return { kind: 'function', index };
}
