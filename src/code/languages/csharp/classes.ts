import { EXTENSIONS } from '../../contract/language.js';
import type { Builder } from '../../ir/builder.js';
import type { ClassIR, Expr, Field, Parameter } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { lastName } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerArguments } from './calls.js';
import { lowerExpr } from './expressions.js';
import { lowerAttributes, lowerFunction, parametersOf } from './functions.js';
import { initialValue } from './statements.js';
import { hasModifier, lowerType, simpleName } from './types.js';

interface Owner {
  made: ClassIR;
  index: number;
  globalName: string;
}

export function isTypeDeclaration(node: SyntaxNode): boolean {
  return /^(class|struct|interface|record|enum)_declaration$/.test(node.type);
}

/** The children of a body, with both sides of any `#if`. */
export function declarationsIn(body: SyntaxNode | undefined): SyntaxNode[] {
  return (body?.children ?? []).flatMap((child) =>
    /^(preproc_(if|el)|ERROR)/.test(child.type) ? declarationsIn(child) : child,
  );
}

export function lowerTypeDeclaration(node: SyntaxNode, globalName: string, builder: Builder): Expr {
  // An enum is a number with names.
  if (node.has('enum')) return make.symbol('System.Enum');
  const header = {
    name: simpleName(node.child('name')),
    at: builder.at(node.child('name') ?? node),
    bases: (node.find('base_list')?.children ?? []).flatMap((base) => lowerType(base, builder) ?? []),
    annotations: lowerAttributes(node, builder),
    byValue: node.has('struct') || undefined,
    abstract: node.has('interface') || hasModifier(node, 'abstract') || undefined,
  };
  const index = builder.class(header, (made, index) => {
    const owner = { made, index, globalName };
    const primary = node.find('parameter_list');
    if (primary) addPrimaryConstructor(node, primary, owner, builder);
    for (const member of declarationsIn(node.child('body'))) lowerMember(member, owner, builder);
  });
  return { kind: 'class', index };
}

function addPrimaryConstructor(node: SyntaxNode, list: SyntaxNode, { made, index }: Owner, builder: Builder): void {
  const at = builder.at(list);
  const parameters: Parameter[] = parametersOf(list, builder);
  const bindable = node.type === 'record_declaration' || undefined;
  made.fields.push(...parameters.map(({ name, type }) => ({ name, type, bindable, at })));
  const bases = node.find('base_list');
  const passed = (bases?.find('primary_constructor_base_type') ?? bases)?.find('argument_list');
  const body = (): void => {
    for (const parameter of parameters) {
      builder.parameter(parameter);
      builder.evaluate(
        builder.assign(make.member(make.THIS, parameter.name, at), builder.name(parameter.name), at),
        at,
      );
    }
    if (passed)
      builder.evaluate({ kind: 'call', callee: { kind: 'super' }, args: lowerArguments(passed, builder), at }, at);
  };
  made.methods.push(builder.function(list, { name: made.name, owner: index, role: 'constructor' }, body));
}

function lowerMember(node: SyntaxNode, owner: Owner, builder: Builder): void {
  const { made, index, globalName } = owner;
  const name = simpleName(node.child('name'));
  const isStatic = hasModifier(node, 'static', 'const') || undefined;
  const header = { name, owner: index, static: isStatic };
  switch (node.type) {
    case 'method_declaration': {
      made.methods.push(
        lowerFunction(node, builder, { ...header, exported: hasModifier(node, 'public') || undefined }),
      );
      const first = node.child('parameters')?.children[0];
      if (first && hasModifier(first, 'this')) {
        const global = `${EXTENSIONS}.${name}`;
        builder.define(global, make.member(make.symbol(globalName), name, builder.at(node)), global);
      }
      return;
    }
    case 'constructor_declaration':
      made.methods.push(
        lowerFunction(node, builder, isStatic ? { ...header, name: '' } : { ...header, role: 'constructor' }),
      );
      return;
    case 'indexer_declaration':
      for (const accessor of node.child('accessors')?.children ?? node.all('value')) {
        const name = accessor.has('set') ? 'set_Item' : 'get_Item';
        made.methods.push(lowerFunction(accessor, builder, { ...header, name }, node.child('parameters')));
      }
      return;
    case 'event_field_declaration':
    case 'field_declaration': {
      const declaration = node.find('variable_declaration');
      for (const declarator of declaration?.filter('variable_declarator') ?? []) {
        made.fields.push(fieldOf(node, declarator, declaration?.child('type'), initialValue(declarator), builder));
      }
      return;
    }
    case 'property_declaration': {
      const value = node.child('value');
      const accessors = value?.type === 'arrow_expression_clause' ? [value] : (node.child('accessors')?.children ?? []);
      const written = accessors.filter((accessor) => accessor === value || accessor.child('body'));
      if (written.length === 0) made.fields.push(fieldOf(node, node, node.child('type'), value, builder));
      for (const accessor of written) {
        const role = accessor.has('set') || accessor.has('init') ? 'setter' : 'getter';
        made.methods.push(lowerFunction(accessor, builder, { ...header, role }));
      }
      return;
    }
    default:
      if (isTypeDeclaration(node)) {
        const value = lowerTypeDeclaration(node, `${globalName}.${name}`, builder);
        made.fields.push({ name, value, static: true, at: builder.at(node) });
      }
  }
}

function fieldOf(
  member: SyntaxNode,
  named: SyntaxNode,
  typeNode: SyntaxNode | undefined,
  value: SyntaxNode | undefined,
  builder: Builder,
): Field {
  const type = lowerType(typeNode, builder);
  const annotations = lowerAttributes(member, builder);
  const at = builder.at(named.child('name') ?? named);
  const isBound = annotations?.some(({ target }) =>
    /^(BindProperty|From(Query|Form|Route|Header))$/.test(lastName(target)),
  );
  return {
    name: simpleName(named.child('name')),
    type,
    value: isBound
      ? make.call(make.symbol('Microsoft.AspNetCore.Mvc.BindProperty'), [], at)
      : value && lowerExpr(value, builder, type),
    static: hasModifier(member, 'static', 'const') || undefined,
    final: hasModifier(member, 'const', 'readonly') || undefined,
    bindable: (hasModifier(member, 'public') && !hasModifier(member, 'static', 'const', 'readonly')) || undefined,
    annotations,
    at,
  };
}
