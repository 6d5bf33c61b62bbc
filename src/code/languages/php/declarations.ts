import type { Builder } from '../../ir/builder.js';
import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerClass } from './classes.js';
import { lowerExpr } from './expressions.js';
import { lowerFunction } from './functions.js';
import { define, dotted, lowerUse, qualified } from './names.js';
import type { Namespace, Scope } from './scope.js';
import { lowerStatements } from './statements.js';

const NAMED = /^(function_definition|(class|interface|trait|enum)_declaration)$/;
const VIEW = /\.(blade\.php|phtml|ctp)$|(^|\/)(views?|templates?)\//i;

export function lowerFile(root: SyntaxNode, builder: Builder): void {
  if (VIEW.test(builder.path)) builder.file.template = true;
  const namespace = namespaceNamed('');
  lowerStatements(root.children, { builder, namespace, references: new Map(), captured: new Set(), loops: [] });
}

function namespaceNamed(written: string): Namespace {
  return { name: dotted(written), classes: new Map(), functions: new Map() };
}

/** Whether the node was a declaration. */
export function lowerDeclaration(node: SyntaxNode, scope: Scope): boolean {
  const name = dotted(node.child('name')?.text ?? '');
  switch (node.type) {
    case 'namespace_definition':
      scope.namespace = namespaceNamed(name);
      if (name) scope.builder.file.opens.push(make.symbol(name));
      lowerStatements(node.all('body'), scope);
      return true;
    case 'namespace_use_declaration':
      lowerUse(node, scope);
      return true;
    case 'const_declaration':
      for (const { children } of node.filter('const_element'))
        define(children[0]?.text ?? '', lowerExpr(children[1], scope), scope);
      return true;
    case 'function_definition': {
      const value: Expr = {
        kind: 'function',
        index: lowerFunction(node, { ...scope, self: undefined }, { name, exported: true }),
      };
      define(qualified(scope.namespace, name), value, scope);
      return true;
    }
    default:
      if (NAMED.test(node.type)) define(qualified(scope.namespace, name), lowerClass(node, scope), scope);
      return NAMED.test(node.type);
  }
}
