import type { Builder } from '../../ir/builder.js';
import type { ClassIR, Expr, Field } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { constantText } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr, lowerKey, lowerNamed } from './expressions.js';
import { declaresField, lowerDecorators, lowerFunction, lowerType } from './functions.js';
import { lowerStatements } from './statements.js';

/** A class or an interface. `outerDecorators` are those written before `export`. */
export function lowerClass(node: SyntaxNode, builder: Builder, outerDecorators: SyntaxNode[] = []): Expr {
  const annotations = lowerDecorators([...outerDecorators, ...node.all('decorator')], builder);
  const header = {
    name: node.child('name')?.text ?? '',
    at: builder.at(node),
    bases: lowerBases(node, builder),
    annotations,
    abstract: node.has('abstract') || node.has('interface') ? (true as const) : undefined,
  };
  const index = builder.class(header, (made, owner) => {
    let decorators: SyntaxNode[] = [];
    for (const member of node.child('body')?.children ?? []) {
      if (member.type === 'decorator') {
        decorators.push(member);
        continue;
      }
      lowerMember(member, [...decorators, ...member.all('decorator')], made, owner, builder);
      decorators = [];
    }
  });
  // A decorator with no arguments is a plain function of the class. Those with arguments are read by frameworks.
  return (annotations ?? [])
    .filter(({ args, target }) => args.length === 0 && target.kind === 'name' && builder.isDeclared(target.name))
    .reduceRight<Expr>((value, { target, at }) => make.decorate(target, value, at), { kind: 'class', index });
}

function lowerBases(node: SyntaxNode, builder: Builder): Expr[] {
  const clauses = node.find('class_heritage')?.children ?? node.filter('extends_type_clause');
  return clauses.flatMap((clause) => {
    if (clause.type === 'extends_clause') return [lowerExpr(clause.child('value'), builder)];
    if (!clause.type.endsWith('_clause')) return [lowerExpr(clause, builder)];
    return clause.children.flatMap((type) => lowerType(type, builder) ?? []);
  });
}

function lowerMember(node: SyntaxNode, decorators: SyntaxNode[], made: ClassIR, owner: number, builder: Builder): void {
  const name = constantText(lowerKey(node.child('name') ?? node.child('property'), builder)) ?? '';
  const annotations = lowerDecorators(decorators, builder);
  const isStatic = node.has('static') || node.has('static get') ? true : undefined;
  switch (node.type) {
    case 'method_definition':
    case 'method_signature':
    case 'abstract_method_signature': {
      const role = name === 'constructor' ? 'constructor' : undefined;
      made.methods.push(lowerFunction(node, builder, { name, owner, annotations, role, static: isStatic }));
      if (role) made.fields.push(...parameterFields(node, builder));
      return;
    }
    case 'field_definition':
    case 'public_field_definition':
    case 'property_signature': {
      const value = node.child('value') && lowerNamed(node.child('value'), name, builder);
      const type = lowerType(node.child('type'), builder);
      made.fields.push({ name, type, value, static: isStatic, annotations, at: builder.at(node) });
      return;
    }
    case 'class_static_block': {
      const body = (): void => lowerStatements(node.child('body')?.children ?? [], builder);
      made.methods.push(builder.function(node, { name: '', owner, static: true }, body));
    }
  }
}

function parameterFields(constructorNode: SyntaxNode, builder: Builder): Field[] {
  return (constructorNode.child('parameters')?.children ?? []).filter(declaresField).map((parameter) => ({
    name: parameter.child('pattern')?.text ?? '',
    type: lowerType(parameter.child('type'), builder),
    at: builder.at(parameter),
  }));
}

export function lowerEnum(node: SyntaxNode, builder: Builder): Expr {
  const entries = (node.child('body')?.children ?? []).map((member, position) => ({
    key: lowerKey(member.child('name') ?? member, builder),
    value: member.child('value') ? lowerExpr(member.child('value'), builder) : make.constant(position),
  }));
  return { kind: 'map', entries };
}
