import type { ClassIR, Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { documentedType, lowerAnnotations } from './annotations.js';
import { lowerExpr } from './expressions.js';
import { lowerFunction } from './functions.js';
import { lowerClassName, lowerType, qualified } from './names.js';
import type { Scope } from './scope.js';
import { variableName } from './variables.js';

/** A class, interface, trait or enumeration. */
export function lowerClass(node: SyntaxNode, outer: Scope): Expr {
  const members = node.child('body')?.children ?? [];
  const traits = members.filter((member) => member.type === 'use_declaration');
  const bases = [...traits, node.find('base_clause'), node.find('class_interface_clause')]
    .flatMap((clause) => clause?.children ?? [])
    .filter((name) => name.type.endsWith('name'))
    .map((name) => lowerClassName(name, outer));
  const abstract =
    node.type === 'interface_declaration' || node.find('abstract_modifier') ? (true as const) : undefined;
  const name = node.child('name')?.text ?? '';
  const header = { name, at: outer.builder.at(node), bases, abstract, annotations: lowerAnnotations(node, outer) };

  const index = outer.builder.class(header, (made, owner) => {
    const scope: Scope = {
      ...outer,
      self: name ? make.symbol(qualified(outer.namespace, name.toLowerCase())) : make.THIS,
    };
    for (const member of members) lowerMember(member, made, owner, scope);
  });
  return { kind: 'class', index };
}

function lowerMember(node: SyntaxNode, made: ClassIR, owner: number, scope: Scope): void {
  const at = scope.builder.at(node);
  const isStatic = node.find('static_modifier') ? true : undefined;
  switch (node.type) {
    case 'method_declaration': {
      const name = node.child('name')?.text.toLowerCase() ?? '';
      const role = name === '__construct' ? 'constructor' : undefined;
      const exported = /^(private|protected)/i.test(node.find('visibility_modifier')?.text ?? '') ? undefined : true;
      made.methods.push(lowerFunction(node, scope, { name, owner, role, static: isStatic, exported }));
      for (const promoted of node.child('parameters')?.filter('property_promotion_parameter') ?? []) {
        const field = variableName(promoted.child('name'));
        made.fields.push({ name: field, type: lowerType(promoted.child('type'), scope), at });
      }
      return;
    }
    case 'property_declaration':
      for (const element of node.filter('property_element')) {
        const name = variableName(element.child('name'));
        const type = node.child('type')
          ? lowerType(node.child('type'), scope)
          : documentedType(node, 'var', name, scope);
        const value = element.child('default_value') && lowerExpr(element.child('default_value'), scope);
        made.fields.push({ name, type, value, static: isStatic, at });
      }
      return;
    case 'const_declaration':
      for (const { children } of node.filter('const_element')) {
        made.fields.push({
          name: children[0]?.text ?? '',
          value: lowerExpr(children[1], scope),
          static: true,
          final: true,
          at,
        });
      }
      return;
    case 'enum_case': {
      const name = node.child('name')?.text ?? '';
      const entries = [
        { key: make.constant('name'), value: make.constant(name) },
        { key: make.constant('value'), value: lowerExpr(node.child('value'), scope) },
      ];
      made.fields.push({ name, value: { kind: 'map', entries, type: scope.self }, static: true, at });
    }
  }
}
