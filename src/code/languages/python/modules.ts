import type { Builder } from '../../ir/builder.js';
import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { type Scope, writeName } from './scope.js';
import { lowerBlock } from './statements.js';

export function lowerModule(root: SyntaxNode, builder: Builder): void {
  lowerBlock(root, { builder, outer: new Set() });
}

export function lowerImport(node: SyntaxNode, scope: Scope): void {
  const { builder } = scope;
  const source = node.child('module_name');
  if (source && node.find('wildcard_import')) builder.file.opens.push(importOf(source.text, builder));
  for (const clause of node.all('name')) {
    const name = (clause.child('name') ?? clause).text;
    const alias = clause.child('alias')?.text;
    if (source) {
      // In a package's own file, `from . import name` can only mean a submodule.
      const isSubmodule = source.text === '.' && /(?:^|\/)__init__\.py$/.test(builder.path) && !builder.isDefined(name);
      const value = isSubmodule
        ? importOf(`.${name}`, builder)
        : make.member(importOf(source.text, builder), name, builder.at(clause));
      bindImport(alias ?? name, value, clause, scope);
      continue;
    }
    // `import a.b` binds `a`.
    const whole = importOf(name, builder);
    const [top = name] = name.split('.');
    bindImport(alias ?? top, alias ? whole : { kind: 'import', specifier: top }, clause, scope);
  }
}

/** A relative module is written `../pkg.module`, with a slash after its dots, so that a name can be appended to it. */
function importOf(written: string, builder: Builder): Expr {
  const name = written.replace(/[\s\\]/g, '');
  if (!name.startsWith('.')) builder.noteImport(name);
  return { kind: 'import', specifier: name.replace(/^\.+/, '$&/') };
}

/**
 * A module's imports are definitions, read when first used, so that modules which import each other still resolve.
 * Of two imports of one name, as in `try … except ImportError`, the first holds.
 */
function bindImport(name: string, value: Expr, clause: SyntaxNode, scope: Scope): void {
  const { builder } = scope;
  const at = builder.at(clause);
  if (!builder.atTopLevel || builder.isDeclared(name)) builder.evaluate(writeName(name, value, at, scope), at);
  else if (!builder.isDefined(name)) builder.define(name, value);
}
