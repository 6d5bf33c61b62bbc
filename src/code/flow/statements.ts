import { watchReturn } from '../checks/watch/exposure.js';
import type { Statement, SwitchStatement, TryStatement } from '../ir/ir.js';
import { push } from './containers.js';
import { evaluate } from './expressions.js';
import { both, factsWhen, withFacts } from './facts.js';
import { assume, branchOn, impliedWhen } from './guards.js';
import type { Delta } from './heap.js';
import { passReturn } from './library.js';
import { runEach, runLoop, withJumps } from './loops.js';
import type { Machine, Target } from './machine.js';
import { newMark } from './marks.js';
import { equals } from './operators.js';
import { trySwitchedOff } from './switched-off.js';
import { join, NOTHING, NULL, opaque, TRUE, unknownMark, type Value } from './values.js';

/** Runs the current frame's function and returns its result. */
export function runBody(machine: Machine): Value {
  const { frame } = machine;
  execute(machine, frame.ir.body);
  if (machine.live) frame.exit.value = join(frame.exit.value, NULL);
  if (frame.returned) machine.live = true;
  machine.land(frame.exit);
  return frame.exit.value;
}

export function execute(machine: Machine, statements: readonly Statement[]): void {
  for (const statement of statements) {
    if (!machine.live) {
      if (machine.wiring) trySkipped(machine, statements, statements.indexOf(statement));
      return;
    }
    machine.enter();
    machine.frame.at = statement.at;
    executeOne(machine, statement);
    machine.leave();
  }
}

/** What follows an early exit, such as `if (!enabled) return`, or is a case that the switch did not take. */
function trySkipped(machine: Machine, statements: readonly Statement[], first: number): void {
  if (!/^(return|throw|break|continue)$/.test(statements[first - 1]?.kind ?? ''))
    trySwitchedOff(machine, () => execute(machine, statements.slice(first)));
}

function executeOne(machine: Machine, statement: Statement): void {
  const { frame } = machine;
  switch (statement.kind) {
    case 'evaluate':
      evaluate(machine, statement.value);
      return;
    case 'return': {
      const value = evaluate(machine, statement.value);
      frame.at = statement.at;
      if (machine.live) returnValue(machine, value);
      return;
    }
    case 'throw':
      throwValue(machine, evaluate(machine, statement.value));
      return;
    case 'yield': {
      const value = evaluate(machine, statement.value);
      if (frame.yields) push(machine, frame.yields, value);
      return;
    }
    case 'if': {
      const run = (truth: boolean): Value => {
        execute(machine, truth ? statement.whenTrue : statement.whenFalse);
        return NOTHING;
      };
      branchOn(machine, evaluate(machine, statement.test), run, statement.test.kind === 'constant');
      return;
    }
    case 'loop':
      runLoop(machine, statement);
      return;
    case 'each':
      runEach(machine, statement);
      return;
    case 'switch':
      runSwitch(machine, statement);
      return;
    case 'try':
      runTry(machine, statement);
      return;
    case 'labelled':
      withJumps(machine, 'break', statement.label, false, () => execute(machine, statement.body));
      return;
    case 'break':
    case 'continue': {
      const { kind, label } = statement;
      const jump = frame.jumps.findLast((open) => open.kind === kind && (label ? open.label === label : open.bare));
      if (jump) machine.jump(jump.target);
    }
  }
}

function returnValue(machine: Machine, given: Value): void {
  const { frame, root } = machine;
  if (root.conduct?.handler.ir === frame.ir) watchReturn(machine, given);
  if (root.returns?.ir === frame.ir) passReturn(machine, root.returns.symbol, given);
  let value = frame.ir.name ? machine.noted(given, () => `returned by ${frame.ir.name}`) : given;
  // `if (!valid(x)) return false; return true;` says as much of x as the test inside does.
  const assured = factsWhen(machine.assured.value ?? TRUE, true);
  if (assured.length > 0 && !value.marks.some((mark) => mark.step)) {
    value = withFacts(value, both(impliedWhen(value, true), assured), both(impliedWhen(value, false), assured));
  }
  if (frame.nesting > 0 || frame.exit.deltas.length > 0) {
    machine.jump(frame.exit, value);
    return;
  }
  frame.exit.value = value;
  frame.returned = true;
  machine.live = false;
}

export function throwValue(machine: Machine, value: Value): void {
  const catcher = machine.catchers.at(-1);
  if (catcher) {
    // A summary would not repeat the throw.
    machine.summaries.forgetYoungerThan(catcher.checkpoint.time);
    machine.jump(
      catcher,
      machine.noted(value, () => 'thrown'),
    );
  }
  machine.live = false;
}

function runSwitch(machine: Machine, { subject, cases, fallsThrough }: SwitchStatement): void {
  const value = evaluate(machine, subject);
  withJumps(machine, 'break', undefined, true, (exit) => {
    // First each path is sent to the case that it matches. What is left goes to the default, or past the switch.
    const starts = cases.map(() => machine.target());
    for (const [position, { tests }] of cases.entries()) {
      for (const test of tests) {
        if (!machine.live) break;
        const matches = equals(machine, value, evaluate(machine, test));
        const truth = machine.truth(matches);
        if (truth === false) continue;
        const before = machine.heap.checkpoint();
        assume(machine, matches, true);
        machine.fork(starts[position] as Target);
        machine.heap.undo(before);
        if (truth) machine.live = false;
      }
    }
    machine.jump(starts[cases.findIndex(({ tests }) => tests.length === 0)] ?? exit);
    const [first] = starts;
    for (const [position, { body }] of cases.entries()) {
      const start = starts[position] as Target;
      if (first && machine.live) machine.jump(start);
      machine.land(start);
      execute(machine, body);
      if (!fallsThrough) machine.jump(exit);
    }
  });
}

function runTry(machine: Machine, statement: TryStatement): void {
  const { frame, heap } = machine;
  if (statement.finalizer.length === 0) {
    runHandled(machine, statement);
    return;
  }
  const leaving = machine.target();
  frame.nesting++;
  frame.jumps.push({ kind: 'finally', label: undefined, bare: false, target: leaving });
  runHandled(machine, statement);
  frame.jumps.pop();
  if (leaving.deltas.length > 0) {
    // The finalizer is run once for the paths that leave early, for what it does there, and that run is then dropped.
    const staying: Delta | undefined = machine.live ? heap.capture(leaving.checkpoint) : undefined;
    machine.live = false;
    machine.land(leaving);
    execute(machine, statement.finalizer);
    heap.undo(leaving.checkpoint);
    if (staying) heap.merge([staying]);
    machine.live = staying !== undefined;
  }
  execute(machine, statement.finalizer);
  frame.nesting--;
}

function runHandled(machine: Machine, { body, handlers }: TryStatement): void {
  const { frame, heap } = machine;
  if (handlers.length === 0) {
    execute(machine, body);
    return;
  }
  const [after, caught] = [machine.target(), machine.target()];
  const { foreignCalls } = machine;
  frame.nesting++;
  machine.catchers.push(caught);
  execute(machine, body);
  machine.catchers.pop();
  // A library can throw at any point. So can an operator, which matters only where nothing else explains the handler.
  const unseen = machine.foreignCalls > foreignCalls || caught.deltas.length === 0;
  if (unseen) caught.deltas.push(heap.captureEveryState(caught.checkpoint));
  machine.jump(after);
  machine.land(caught);
  machine.branch(handlers, (handler) => {
    frame.at = handler.at;
    if (handler.variable)
      heap.set(frame.scope, handler.variable, join(caught.value, unseen ? errorValue(machine) : NOTHING));
    execute(machine, handler.body);
    return NOTHING;
  });
  machine.land(after);
  frame.nesting--;
}

/** An exception that a library made. Its text can tell a client about the server. */
export function errorValue(machine: Machine): Value {
  const step = machine.firstStep('an error is caught');
  return opaque([newMark('error', 'error', 'a caught error', 0, step), unknownMark('a caught error')]);
}
