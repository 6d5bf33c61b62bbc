import type { Expr, Statement } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr } from './expressions.js';
import { lowerStatement } from './statements.js';
import { lowerType } from './types.js';
import type { Unit } from './unit.js';

export function lowerSwitchExpression(node: SyntaxNode, unit: Unit): Expr {
  const { builder } = unit;
  const at = builder.at(node);
  return builder.sequence(() => {
    const outer = unit.yieldTo;
    const yieldTo = { result: builder.temporary(make.NULL, at), label: builder.freshName() };
    unit.yieldTo = yieldTo;
    const body = builder.collect(() => {
      lowerSwitch(node, unit, true);
      // The compiler has checked that some case yields.
      builder.emit({ kind: 'throw', value: make.NULL, at });
    });
    unit.yieldTo = outer;
    builder.emit({ kind: 'labelled', label: yieldTo.label, body, at });
    return yieldTo.result;
  });
}

export function lowerYield(node: SyntaxNode, unit: Unit): void {
  const { builder, yieldTo } = unit;
  const at = builder.at(node);
  const value = lowerExpr(node.children[0], unit);
  builder.evaluate(yieldTo ? builder.assign(yieldTo.result, value, at) : value, at);
  if (yieldTo) builder.emit({ kind: 'break', label: yieldTo.label, at });
}

export function lowerSwitch(node: SyntaxNode, unit: Unit, givesValue = false): void {
  const { builder } = unit;
  const at = builder.at(node);
  const clauses = node.child('body')?.children ?? [];
  const value = lowerExpr(node.child('condition'), unit);
  const hasPatterns = clauses.some((clause) => clause.children[0]?.find('pattern'));
  const subject = hasPatterns ? builder.temporary(value, at) : value;
  const cases = builder.scoped(() =>
    clauses.map((clause) => {
      const labels = clause.filter('switch_label');
      const body: Statement[] = builder.collect(() => {
        for (const label of labels) bindPattern(label.find('pattern'), subject, unit);
        for (const child of clause.children.slice(labels.length)) {
          const yields = givesValue && clause.type === 'switch_rule' && child.type === 'expression_statement';
          if (yields) lowerYield(child, unit);
          else lowerStatement(child, unit);
        }
      });
      return { tests: testsOf(labels, unit), body };
    }),
  );
  const fallsThrough = clauses[0]?.type === 'switch_rule' ? undefined : true;
  builder.emit({ kind: 'switch', subject, cases, fallsThrough, at });
}

function testsOf(labels: SyntaxNode[], unit: Unit): Expr[] {
  const tests = labels.flatMap((label) => label.children);
  if (labels.some((label) => label.has('default')) || tests.some((test) => test.text === 'default')) return [];
  return tests.map((test) => (/^(pattern|guard)$/.test(test.type) ? make.unknown() : lowerExpr(test, unit)));
}

/** Declares the variables of a type or record pattern. A record's components are not named, so each may be any. */
export function bindPattern(node: SyntaxNode | undefined, value: Expr, unit: Unit): void {
  if (!node) return;
  const { builder } = unit;
  const at = builder.at(node);
  if (node.type === 'type_pattern' || node.type === 'record_pattern_component') {
    const name = node.children.at(-1)?.text ?? '';
    builder.evaluate(builder.initialise(name, value, at, lowerType(node.children.at(-2), unit)), at);
    return;
  }
  const inner = node.type === 'record_pattern_body' ? make.unknown([value]) : value;
  for (const child of node.children) bindPattern(child, inner, unit);
}
