import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { branch, emitClosing, lowerIf, lowerJump, lowerLabelled, lowerLoop, type Parts } from '../c-family.js';
import { isTypeDeclaration, lowerTypeDeclaration } from './classes.js';
import { lowerArguments, lowerExpr } from './expressions.js';
import { lowerSwitch, lowerYield } from './switches.js';
import { lowerType, TEXT } from './types.js';
import type { Unit } from './unit.js';

export function lowerStatements(nodes: readonly SyntaxNode[], unit: Unit): void {
  for (const node of nodes) lowerStatement(node, unit);
}

export function lowerStatement(node: SyntaxNode | undefined, unit: Unit, label?: string): void {
  if (!node) return;
  const { builder } = unit;
  const at = builder.at(node);
  switch (node.type) {
    case 'expression_statement':
      builder.evaluate(lowerExpr(node.children[0], unit), at);
      return;
    case 'local_variable_declaration':
      for (const declarator of node.all('declarator')) lowerVariable(declarator, node.child('type'), unit);
      return;
    case 'block':
    case 'synchronized_statement':
    case 'finally_clause':
    case 'ERROR':
      builder.scoped(() => lowerStatements(node.children, unit));
      return;
    case 'if_statement':
      lowerIf(node, partsOf(unit));
      return;
    case 'return_statement':
    case 'throw_statement': {
      const kind = node.type === 'return_statement' ? 'return' : 'throw';
      builder.emit({ kind, value: lowerExpr(node.children[0], unit), at });
      return;
    }
    case 'try_statement':
    case 'try_with_resources_statement':
      lowerTry(node, unit);
      return;
    case 'for_statement':
    case 'while_statement':
    case 'do_statement':
      lowerLoop(node, partsOf(unit), label);
      return;
    case 'enhanced_for_statement':
      lowerEach(node, unit, label);
      return;
    case 'switch_expression':
      lowerSwitch(node, unit);
      return;
    case 'yield_statement':
      lowerYield(node, unit);
      return;
    case 'break_statement':
    case 'continue_statement':
      lowerJump(node, builder);
      return;
    case 'labeled_statement':
      lowerLabelled(node, partsOf(unit));
      return;
    case 'explicit_constructor_invocation': {
      const callsOwn = node.child('constructor')?.type === 'this';
      const callee = callsOwn ? make.member(make.THIS, builder.current.name, at) : { kind: 'super' as const };
      builder.evaluate({ kind: 'call', callee, args: lowerArguments(node.child('arguments'), unit), at }, at);
      return;
    }
    default:
      if (isTypeDeclaration(node)) {
        const name = node.child('name')?.text ?? '';
        builder.evaluate(
          {
            kind: 'assign',
            target: { kind: 'name', name },
            value: lowerTypeDeclaration(node, unit),
            at,
            declare: true,
          },
          at,
        );
      } else {
        // This takes in `assert`, which guards nothing: assertions are off unless the JVM is told otherwise.
        builder.evaluate(lowerExpr(node, unit), at);
      }
  }
}

function partsOf(unit: Unit): Parts {
  return {
    builder: unit.builder,
    test: (node) => lowerExpr(node, unit),
    statement: (node, label) => lowerStatement(node, unit, label),
  };
}

function lowerVariable(declarator: SyntaxNode, typeNode: SyntaxNode | undefined, unit: Unit): void {
  const { builder } = unit;
  const at = builder.at(declarator);
  const declared = declarator.child('dimensions') ? undefined : lowerType(typeNode, unit);
  const type = declared === TEXT ? undefined : declared;
  const value = lowerExpr(declarator.child('value'), unit);
  builder.evaluate(builder.initialise(declarator.child('name')?.text ?? '', value, at, type), at);
}

function lowerEach(node: SyntaxNode, unit: Unit, label: string | undefined): void {
  const { builder } = unit;
  const at = builder.at(node);
  const over = lowerExpr(node.child('value'), unit);
  const value = builder.freshName();
  const body = builder.block(() => {
    const type = lowerType(node.child('type'), unit);
    builder.evaluate(builder.initialise(node.child('name')?.text ?? '', builder.name(value), at, type), at);
    lowerStatement(node.child('body'), unit);
  });
  builder.emit({ kind: 'each', over, value, body, label, at });
}

function lowerTry(node: SyntaxNode, unit: Unit): void {
  const { builder } = unit;
  const body = builder.block(() => {
    const resources = (node.child('resources')?.children ?? []).map((resource) => {
      const name = resource.child('name');
      if (name) lowerVariable(resource, resource.child('type'), unit);
      return lowerExpr(name ?? resource.children[0], unit);
    });
    emitClosing(builder, resources, 'close', builder.at(node), () =>
      lowerStatements(node.child('body')?.children ?? [], unit),
    );
  });
  const handlers = node.filter('catch_clause').map((clause) =>
    builder.scoped(() => {
      const variable = builder.declare(clause.find('catch_formal_parameter')?.child('name')?.text ?? '');
      return { variable, body: branch(clause.child('body'), partsOf(unit)), at: builder.at(clause) };
    }),
  );
  builder.emit({
    kind: 'try',
    body,
    handlers,
    finalizer: branch(node.find('finally_clause'), partsOf(unit)),
    at: builder.at(node),
  });
}
