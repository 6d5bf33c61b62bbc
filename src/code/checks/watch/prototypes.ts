// Prototype pollution needs two keys from input: one to reach `__proto__`, and one to write inside it.
import { evaluate } from '../../flow/interpreter/expressions.js';
import type { Machine } from '../../flow/state/machine.js';
import { isInput, type Mark, TRAIT } from '../../flow/values/marks.js';
import type { Value } from '../../flow/values/values.js';
import type { Expr, IndexExpr } from '../../ir/ir.js';
import { lastName, walkStatements } from '../../ir/walk.js';
import { TOPIC } from '../../topics/topics.js';
import { rawInput, report } from './report.js';

export function watchKeyedWrite(machine: Machine, { object }: IndexExpr, holder: Value, key: Value): void {
  const { file, at } = machine.frame;
  if (!file.language.semantics.prototypes || (file.facts.topics ?? 0) & TOPIC.prototypeGuard) return;
  let mark = chosenKey(machine, key);
  // Code that tidies a value in place writes only keys that the value has as its own.
  if (!mark || holder.marks.some(isInput)) return;
  if (object.kind === 'index' && isPlainRead(object.index)) mark = chosenKey(machine, evaluate(machine, object.index));
  else if (object.kind !== 'name' || !descends(machine, object.name)) return;
  machine.frame.at = at;
  if (mark) report(machine, 'prototype_pollution', 'chooses the object that is written to', mark);
}

function chosenKey(machine: Machine, key: Value): Mark | undefined {
  const isPrefixed = key.shapes.every(({ kind }) => kind === 'text');
  return isPrefixed ? undefined : rawInput(machine, key).find(({ traits }) => !(traits & TRAIT.number));
}

/** Evaluating it again changes nothing. */
function isPlainRead(expr: Expr): boolean {
  return expr.kind === 'name' || (expr.kind === 'member' && isPlainRead(expr.object));
}

/** Whether the function steps into the variable by a computed key: in a loop, or by calling itself. */
function descends({ frame }: Machine, variable: string): boolean {
  const isVariable = (expr: Expr): boolean => expr.kind === 'name' && expr.name === variable;
  const isStep = (expr: Expr): boolean => {
    if (expr.kind === 'binary') return isStep(expr.left);
    if (expr.kind === 'assign') return isStep(expr.target);
    return expr.kind === 'index' && expr.index.kind !== 'constant' && isVariable(expr.object);
  };
  const names = [frame.ir.name, frame.file.ir.functions[frame.ir.parent ?? 0]?.name];
  let found = false;
  walkStatements(frame.ir.body, {
    expr(expr) {
      if (expr.kind === 'assign') found ||= isVariable(expr.target) && isStep(expr.value);
      else if (expr.kind === 'call')
        found ||= names.includes(lastName(expr)) && expr.args.some(({ value }) => isStep(value));
    },
  });
  return found;
}
