// `try`, `catch`, `finally` and context managers. Anything may throw, so a handler starts from every state of its body.
import type { Expr, Statement, TryStatement } from '../../ir/ir.js';
import { constantText } from '../../ir/walk.js';
import { catching } from '../calls/callbacks.js';
import { callHook, hasHook } from '../calls/hooks.js';
import type { Cell, Delta } from '../state/heap.js';
import type { Finalizer, Machine } from '../state/machine.js';
import { factsWhen } from '../values/facts.js';
import { TRAIT } from '../values/marks.js';
import type { Value } from '../values/values.js';
import { join, NOTHING, objectsOf, TRUE, unknownValue } from '../values/values.js';
import { evaluate } from './expressions.js';
import { doubtGuards } from './guards.js';
import { errorValue, execute, throwValue } from './statements.js';

export function runTry(machine: Machine, statement: TryStatement): void {
  const { frame, heap } = machine;
  frame.nesting++;
  if (statement.finalizer.every((closing) => isIdle(machine, closing))) runHandled(machine, statement);
  else {
    const { checkpoint } = machine.target();
    const finalizer: Finalizer = { checkpoint, waiting: new Map() };
    machine.finalizers.push(finalizer);
    const anyState = heap.watch(checkpoint, () => runHandled(machine, statement));
    machine.finalizers.pop();
    const staying = machine.live ? [heap.capture(checkpoint)] : [];
    const finishFrom = (deltas: Delta[]): void => {
      heap.undo(checkpoint);
      heap.merge(deltas);
      machine.live = deltas.length > 0;
      execute(machine, statement.finalizer);
    };
    // An outer handler watches what this run does, so it needs to go nowhere.
    if (!machine.wiring) finishFrom([anyState]);
    for (const [target, { deltas, value }] of finalizer.waiting) {
      finishFrom(deltas);
      machine.jump(target, value);
    }
    finishFrom(staying);
  }
  frame.nesting--;
}

/** Closing a resource does nothing that matters, unless the project wrote the method. */
function isIdle(machine: Machine, statement: Statement): boolean {
  const call = statement.kind === 'evaluate' ? statement.value : undefined;
  const [resource, name] = call?.kind === 'builtin' && call.operation === 'call_own' ? call.args : [];
  if (resource?.kind !== 'name') return false;
  return !evaluate(machine, resource).shapes.some((shape) => hasHook(machine, shape, constantText(name)));
}

function runHandled(machine: Machine, statement: TryStatement): void {
  const { frame, heap } = machine;
  const { body, handlers, manager } = statement;
  if (handlers.length === 0) {
    if (manager && !machine.wiring) runManaged(machine, statement, manager);
    else execute(machine, body);
    return;
  }
  const [after, caught] = [machine.target(), machine.target()];
  machine.catchers.push(caught);
  const anyState = heap.watch(caught.checkpoint, () => execute(machine, body));
  machine.catchers.pop();
  caught.deltas.push(anyState);
  machine.jump(after);
  machine.land(caught);
  const passesOn = caught.value !== NOTHING && !handlers.some(({ all }) => all);
  machine.branch(passesOn ? [...handlers, undefined] : handlers, (handler) => {
    if (!handler) {
      throwValue(machine, caught.value);
      return NOTHING;
    }
    frame.at = handler.at;
    if (handler.variable) heap.set(frame.scope, handler.variable, join(caught.value, errorValue(machine)));
    execute(machine, handler.body);
    return NOTHING;
  });
  machine.land(after);
}

function runManaged(machine: Machine, { body }: TryStatement, expr: Expr): void {
  const { heap } = machine;
  const manager = evaluate(machine, expr);
  const exit = machine.frame.file.language.semantics.hooks?.exit;
  const isOwn = manager.shapes.some((shape) => hasHook(machine, shape, exit));
  const objects = objectsOf(manager);
  // Files, locks and connections that the rules know let an exception through.
  if (!isOwn && objects.length > 0 && objects.every(({ symbol }) => symbol?.described)) {
    execute(machine, body);
    return;
  }
  const [after, failed] = [machine.target(), machine.target()];
  const before = factsWhen(machine.assured.value ?? TRUE, true);
  const anyState = heap.watch(failed.checkpoint, () => execute(machine, body));
  if (machine.live && !isOwn)
    doubtGuards(machine, (one) => !before.includes(one), 'in a block whose exceptions may be swallowed');
  failed.deltas.push(machine.live && !isOwn ? inDoubt(machine, anyState) : anyState);
  machine.jump(after);
  machine.land(failed);
  const swallows = callHook(machine, manager, exit, [errorValue(machine)], () => unknownValue('a context manager'));
  if (machine.truth(swallows) === false) machine.live = false;
  machine.land(after);
}

/** Few managers swallow exceptions, so what only such a path would bring is a doubt, and no finding. */
function inDoubt({ assured }: Machine, { values, time }: Delta): Delta {
  const doubt = unknownValue('a block that an exception may have cut short', TRAIT.lost);
  const doubted = [...values].map(([cell, value]) => {
    const last = cell.value;
    if (cell === assured || !last || !value) return [cell, last ?? value] as const;
    const any = join(last, value);
    return [cell, any.marks === last.marks ? any : join({ ...any, marks: last.marks }, doubt)] as const;
  });
  return { values: new Map(doubted), time };
}

/** Runs a callback for a library, which may swallow an exception from any point of it. */
export function cutShort(machine: Machine, work: () => Value): Value {
  const { heap } = machine;
  const start = heap.checkpoint();
  const anyState = heap.watch(start, () => catching(machine, work));
  const { values, time } = machine.live ? inDoubt(machine, anyState) : anyState;
  const isOlder = ({ owner }: Cell): boolean => owner.birth < start.time;
  const states = new Map([...values].map(([cell, value]) => [cell, isOlder(cell) ? value : cell.value]));
  heap.undo(start);
  heap.merge([{ values: states, time }]);
  machine.live = true;
  return NOTHING;
}
