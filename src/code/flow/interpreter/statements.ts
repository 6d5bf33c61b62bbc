import type { Statement, SwitchStatement } from '../../ir/ir.js';
import { passReturn } from '../libraries/library.js';
import { noteReplyHandover } from '../sinks/handovers.js';
import { RETURNED } from '../sinks/sinks.js';
import type { Frame, Machine, Target } from '../state/machine.js';
import { push } from '../values/containers.js';
import { both, factsWhen, withFacts } from '../values/facts.js';
import { newMark } from '../values/marks.js';
import { join, NOTHING, NULL, opaque, SOME_CONSTANT, TRUE, unknownMark, type Value } from '../values/values.js';
import { runTry } from './exceptions.js';
import { evaluate } from './expressions.js';
import { assume, branchOn, impliedWhen, keepingGuards } from './guards.js';
import { runEach, runLoop, withJumps } from './loops.js';
import { equals } from './operators.js';
import { trySwitchedOff } from './switched-off.js';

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
      const home = statement.outer ? frameOfBlock(frame) : undefined;
      if (home) leaveTo(machine, home.exit, value);
      else if (machine.live) returnValue(machine, value);
      return;
    }
    case 'throw':
      throwValue(machine, evaluate(machine, statement.value));
      return;
    case 'yield': {
      const value = evaluate(machine, statement.value);
      // One statement may stand for many items, and whoever reads them may have taken some already.
      if (frame.yields) push(machine, frame.yields, value, machine.wiring !== undefined);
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
    case 'continue':
      runJump(machine, statement);
  }
}

function runJump(machine: Machine, { kind, label, outer }: Extract<Statement, { kind: 'break' | 'continue' }>): void {
  const targetIn = ({ jumps }: Frame): Target | undefined =>
    jumps.findLast((open) => open.kind === kind && (label ? open.label === label : open.bare))?.target;
  const own = targetIn(machine.frame);
  if (own) machine.jump(own);
  for (let frame = outer && !own ? machine.frame.caller : undefined; frame; frame = frame.caller) {
    const target = frame.file === machine.frame.file ? targetIn(frame) : undefined;
    if (!target) continue;
    leaveTo(machine, target, NOTHING);
    return;
  }
}

/** The running function in which a block was written. */
function frameOfBlock(block: Frame): Frame | undefined {
  let { scope, ir } = block;
  for (let frame = block.caller; frame && ir.lexicalThis && !ir.name; frame = frame.caller) {
    if (frame.scope !== scope.parent || frame.depth === 0) continue;
    if (!frame.ir.lexicalThis || frame.ir.name) return frame;
    ({ scope, ir } = frame);
  }
  return undefined;
}

/** Jumps out of the running function. A summary would not repeat that. */
function leaveTo(machine: Machine, target: Target, value: Value): void {
  machine.summaries.forgetYoungerThan(target.checkpoint.time);
  machine.jump(target, value);
}

function returnValue(machine: Machine, given: Value): void {
  const { frame, root } = machine;
  if (root.handler?.ir === frame.ir) {
    machine.observer.onReply(machine, given);
    noteReplyHandover(machine, given, root.returns !== undefined);
    if (given.shapes.some(({ kind }) => kind === 'object')) passReturn(machine, RETURNED, given);
  }
  if (root.returns?.ir === frame.ir) passReturn(machine, root.returns.symbol, given);
  const kept = keepingGuards(machine, given);
  let value = frame.ir.name ? machine.noted(kept, () => `returned by ${frame.ir.name}`) : kept;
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
  if (catcher)
    leaveTo(
      machine,
      catcher,
      machine.noted(value, () => 'thrown'),
    );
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
        const other = evaluate(machine, test);
        // A pattern that is not modelled says nothing of what matches it.
        const matches = test.kind === 'unknown' ? SOME_CONSTANT : equals(machine, value, other);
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

/** An exception that a library made. Its text can tell a client about the server. */
export function errorValue(machine: Machine): Value {
  const step = machine.firstStep('an error is caught');
  return opaque([newMark('error', 'error', 'a caught error', 0, step), unknownMark('a caught error')]);
}
