import type { Closure } from '../../flow/values/values.js';
import { sourceName } from '../../ir/builder.js';
import type { EachStatement, Expr, LoopStatement, Statement, SwitchStatement, TryStatement } from '../../ir/ir.js';
import { lineOf } from '../../ir/position.js';
import { lastName } from '../../ir/walk.js';
import { noteCheck } from '../checks.js';
import { compare, testsIn } from './comparisons.js';
import { conditionOf } from './conditions.js';
import { answersEarly, isLastWork } from './early-answers.js';
import { ACTS } from './effects.js';
import { evaluate, heldIn, setVariable } from './expressions.js';
import { isLuckyStranger } from './guesses.js';
import { elementOf } from './members.js';
import { mayLeave, onlyFails, onlyRedirects, outlineOf } from './outlines.js';
import { heldUnawaited, testedBy } from './promises.js';
import { noteReturned, signalOf } from './signals.js';
import {
  ANYTHING,
  because,
  bothTests,
  changed,
  isAboutCaller,
  isCallers,
  lastPart,
  NIL,
  NO_TESTS,
  type Term,
  type Test,
} from './terms.js';
import { copyOf, type Exit, type Frame, type Visit } from './visit.js';

export function runStatements(visit: Visit, body: readonly Statement[]): void {
  for (const [index, statement] of body.entries()) {
    if (!visit.state) return;
    const wasHalted = visit.state.halt !== undefined;
    visit.step(statement.at);
    const isDropped = statement.kind === 'evaluate' && outlineOf(body).calls.length > 1 && index < body.length - 1;
    const tested = statement.kind === 'if' ? statement.test : isDropped ? statement.value : undefined;
    visit.unawaited = heldUnawaited(body, index) ?? (tested && testedBy(tested));
    visit.dropped = statement.kind === 'evaluate' ? statement.value : undefined;
    run(visit, statement);
    if (!wasHalted && visit.state?.halt && visit.inHandler && carriesOn(visit, statement, body.slice(index + 1)))
      visit.dismissHalt('refuses, and the code after it runs all the same');
  }
}

/** A refusal with no `return` after it stops nothing. */
function carriesOn(visit: Visit, statement: Statement, rest: Statement[]): boolean {
  const isBareCall = statement.kind === 'evaluate' && statement.value.kind !== 'assign';
  if (statement.kind !== 'if' && statement.kind !== 'try' && !isBareCall) return false;
  // An exception that is not thrown, or a Python response that is not returned, is only an object.
  const callee = isBareCall && statement.value.kind === 'call' ? statement.value.callee : undefined;
  if (
    callee &&
    (/(?:Exception|[a-z]Error)$/.test(lastName(callee))
      ? visit.language !== 'go' && /^[A-Z]/.test(lastName(callee))
      : visit.language === 'python' && callee.kind === 'name' && /redirect|Response|jsonify/.test(callee.name))
  )
    return true;
  if (callee?.kind === 'name' && isGivenHandler(visit.frame.closure, callee.name)) return false;
  const here = visit.tests;
  const tests = visit.state?.halt?.flatMap((refusal) => refusal.tests.filter(isAboutCaller)) ?? [];
  if (isBareCall && tests.every((test) => here.includes(test))) return false;
  const [next] = rest;
  if (isBareCall && next?.kind === 'if' && outlineOf(next.whenTrue).exits) return false;
  const givesValue = next?.kind === 'return' && !(next.value.kind === 'constant' && next.value.value === null);
  return (
    (givesValue &&
      statement.kind === 'if' &&
      statement.whenFalse.length === 0 &&
      visit.frame.depth === 1 &&
      visit.language !== 'ruby') ||
    outlineOf(rest).calls.length > 0 ||
    rest.some((each) => each.kind === 'evaluate' && each.value.kind === 'builtin' && each.value.operation !== 'exit')
  );
}

/** What a wrapper does after it has called the handler is no part of the handler's effect. */
function isGivenHandler({ file, ir }: Closure, name: string): boolean {
  const maker = ir.parent === undefined ? undefined : file.ir.functions[ir.parent];
  return (
    /^(?:h|f|fn|func|next|view|\w*[hH]andler\w*)$/.test(sourceName(name)) &&
    (maker?.parameters.some((each) => each.name === name) ?? false)
  );
}

function run(visit: Visit, statement: Statement): void {
  const { frame } = visit;
  switch (statement.kind) {
    case 'evaluate':
      evaluate(visit, statement.value);
      break;
    // What follows a dependency's or a context manager's `yield` runs after the handler.
    case 'yield':
    case 'return': {
      const value = evaluate(visit, statement.value);
      noteReturned(visit, value, statement.value);
      runReturn(visit, value, statement.outer);
      break;
    }
    case 'throw':
      visit.throw(evaluate(visit, statement.value));
      break;
    case 'if':
      runIf(visit, statement);
      break;
    case 'loop':
    case 'each':
      inJump(visit, statement.label, true, () => runLoop(visit, statement));
      break;
    case 'switch':
      inJump(visit, undefined, false, () => runCases(visit, statement, evaluate(visit, statement.subject), 0));
      break;
    case 'labelled':
      inJump(visit, statement.label, false, () => runStatements(visit, statement.body));
      break;
    case 'try':
      runTry(visit, statement);
      break;
    default: {
      const { label, kind } = statement;
      const target = frame.jumps.findLast((jump) =>
        label ? jump.label === label : jump.isLoop || (kind === 'break' && !jump.label),
      );
      if (!target) visit.leave(frame.exits, NIL, frame.tests);
      else if (visit.state) (kind === 'break' ? target.breaks : target.continues).push(visit.state);
      visit.state = undefined;
    }
  }
}

function runIf(visit: Visit, { test, whenTrue, whenFalse }: Extract<Statement, { kind: 'if' }>): void {
  const { derivedTests } = visit;
  const condition = conditionOf(visit, test);
  const isOfCaller = isCallers(condition) || visit.derivedTests > derivedTests;
  if (isOfCaller && [whenTrue, whenFalse].some((body) => mayRefuse(visit, body))) noteCheck(visit, 'question');
  const isOpenQuestion = condition.truth === undefined && !isOfCaller && !condition.why?.some(isAboutCaller);
  const isIdle =
    isOpenQuestion &&
    !onlyFails(whenTrue) &&
    visit.world.once(test, 'answers early', () => answersEarly(test, whenTrue));
  if (isIdle && endsRequest(visit, whenTrue)) {
    const answer = (): Term => {
      if (visit.state) visit.state.halt ??= [];
      runStatements(visit, whenTrue);
      return ANYTHING;
    };
    visit.either(answer, () => {
      runStatements(visit, whenFalse);
      return ANYTHING;
    });
  } else if (isIdle && skipsOwnEffect(visit) && (visit.caller.failsAt || isLastWork(visit)))
    runStatements(visit, whenFalse);
  else choose(visit, condition, whenTrue, whenFalse);
}

/** In front of the handler, a bare `return` may well let the request go on. */
function endsRequest({ inHandler, frame }: Visit, branch: readonly Statement[]): boolean {
  return inHandler
    ? frame.depth === 1 || servesRequest(frame)
    : frame.depth === 1 && outlineOf(branch).calls.length > 0;
}

function skipsOwnEffect({ frame }: Visit): boolean {
  return outlineOf(frame.closure.ir.body).calls.some((name) => ACTS.test(name));
}

export function runReturn(visit: Visit, value: Term, isOuter = false): void {
  if (!visit.state) return;
  let frame: Frame = visit.frame;
  while (isOuter && frame.closure.ir.lexicalThis && frame.caller) frame = frame.caller;
  const { file, line } = visit.spot;
  if (frame.tests.some(isAboutCaller)) visit.state.left = { file, line, tests: visit.tests, isExplicit: false };
  visit.leave(frame.exits, value, frame.tests);
}

/** In front of the handler, any early end may be a refusal. */
function mayRefuse(visit: Visit, body: readonly Statement[]): boolean {
  const { exits, hasErrorStatus, calls } = outlineOf(body);
  return (exits && !visit.inHandler) || hasErrorStatus || mayLeave(body) || calls.some((name) => signalOf(name, []));
}

/** Why a branch is taken whose test says nothing, as far as the branch itself shows. */
function reasonsFor(visit: Visit, taken: readonly Statement[], before: readonly Test[]): readonly Test[] {
  const { branches, breaksDown, calls } = outlineOf(taken);
  if (branches) return NO_TESTS;
  // A store may fail for anyone, and a stranger can try again.
  if (breaksDown) return [visit.test('input')];
  const isStrangers = !visit.caller.isMember && before.some(({ kind, undecided }) => kind === 'presence' && !undecided);
  return isStrangers && calls.some((name) => name.startsWith('abort')) ? [visit.test('setting')] : NO_TESTS;
}

/** Go's handlers call one another, and each of them answers for itself. */
function servesRequest({ closure: { ir } }: Frame): boolean {
  const type = ir.parameters[0]?.type;
  return ir.parameters.length === 2 && type !== undefined && lastName(type) === 'ResponseWriter';
}

function choose(
  visit: Visit,
  condition: Term,
  whenTrue: Statement[],
  whenFalse: Statement[],
  otherwise?: () => void,
): void {
  const { frame, state } = visit;
  if (!state) return;
  const before = frame.tests;
  const tests = testsIn(visit, condition);
  if (tests.some(isAboutCaller)) state.worked = false;
  if (tests.some(isAboutCaller) && [whenTrue, whenFalse].some((body) => mayRefuse(visit, body)))
    noteCheck(visit, 'question');
  let after = before;
  const side = (taken: Statement[], other: Statement[]) => (): Term => {
    const isForGuests = tests.length > 0 && !visit.caller.isMember && onlyRedirects(other);
    const own = isForGuests ? tests.map((test): Test => ({ ...test, indirect: true })) : tests;
    const isUnexplained = condition.truth === undefined && tests.length === 0;
    frame.tests = bothTests(before, isUnexplained ? reasonsFor(visit, taken, before) : own);
    const last = taken.at(-1);
    const isIdle =
      taken.length === 1 ||
      (outlineOf(taken).calls.length === 0 &&
        taken.slice(0, -1).every((each) => each.kind === 'evaluate' && each.value.kind === 'call'));
    // `if (!valid) return;` gives up, and whatever was called has said why.
    const givesUp = isIdle && last?.kind === 'return' && last.value.kind === 'constant' && last.value.value === null;
    if (
      givesUp &&
      visit.inHandler &&
      visit.state &&
      !tests.some(isAboutCaller) &&
      (frame.depth === 1 || servesRequest(frame)) &&
      condition.truth === undefined
    )
      visit.state.halt ??= [];
    const { isBlind } = frame;
    if (condition.truth === undefined) frame.isBlind = tests.length === 0;
    if (otherwise && taken === whenFalse) otherwise();
    else runStatements(visit, taken);
    // What follows a branch that leaves, as in `if (valid) return next()`, has the same reason.
    if (!outlineOf(other).exits) frame.isBlind = isBlind;
    if (!visit.state) return ANYTHING;
    // What follows depends on the test if the other side may leave, and so does what that side would have set.
    const skipped = outlineOf(other);
    if (
      (skipped.exits && !onlyFails(other)) ||
      (outlineOf(taken).exits && condition.truth === undefined && outlineOf(taken).branches)
    )
      after = bothTests(after, frame.tests);
    for (const name of own.some(isAboutCaller) ? skipped.assigned : []) {
      const held = heldIn(visit, name);
      if (held?.constant !== undefined) setVariable(visit, name, because(held, own), false);
    }
    return ANYTHING;
  };
  if (condition.truth === undefined) visit.either(side(whenTrue, whenFalse), side(whenFalse, whenTrue));
  else (condition.truth ? side(whenTrue, whenFalse) : side(whenFalse, whenTrue))();
  frame.tests = after;
}

/** `choose`, for the operators that give a value. */
export function pick(visit: Visit, condition: Term, whenTrue: () => Term, whenFalse: () => Term): Term {
  const { frame } = visit;
  const before = frame.tests;
  const tests = testsIn(visit, condition);
  if (visit.state && tests.some(isAboutCaller)) visit.state.worked = false;
  if (!visit.inHandler && tests.some(isAboutCaller)) noteCheck(visit, 'question');
  const side = (work: () => Term) => (): Term => {
    frame.tests = bothTests(before, tests);
    const value = work();
    return tests.length > 0 ? changed(value, { why: bothTests(tests, value.why) }) : value;
  };
  const { truth } = condition;
  const result =
    truth === undefined ? visit.either(side(whenTrue), side(whenFalse)) : side(truth ? whenTrue : whenFalse)();
  frame.tests = before;
  return result;
}

function inJump(visit: Visit, label: string | undefined, isLoop: boolean, work: () => void): void {
  const { jumps } = visit.frame;
  const jump: Frame['jumps'][number] = { label, isLoop, breaks: [], continues: [] };
  jumps.push(jump);
  work();
  jumps.pop();
  visit.state = visit.merged([visit.state, ...jump.breaks]);
}

/** A known list is gone through item by item. Any other loop runs once or not at all. */
function runLoop(visit: Visit, loop: LoopStatement | EachStatement): void {
  const jump = visit.frame.jumps.at(-1);
  const turn = (item?: Term): Term => {
    if (loop.kind === 'each' && loop.value && item) setVariable(visit, loop.value, item, true);
    if (loop.kind === 'each' && loop.key) setVariable(visit, loop.key, ANYTHING, true);
    runStatements(visit, loop.body);
    visit.state = visit.merged([visit.state, ...(jump?.continues.splice(0) ?? [])]);
    return ANYTHING;
  };
  const over = evaluate(visit, loop.kind === 'each' ? loop.over : loop.test);
  if (loop.kind === 'each' && over.items) for (const item of over.items) turn(item);
  else if (loop.kind === 'loop' ? loop.bodyFirst || over.truth : over.role === 'privilege')
    turn(elementOf(visit, over));
  else if (over.truth !== false)
    visit.either(
      () => turn(elementOf(visit, over)),
      () => ANYTHING,
    );
}

function runCases(visit: Visit, statement: SwitchStatement, subject: Term, from: number): void {
  const { cases, fallsThrough } = statement;
  const bodyFrom = (index: number): Statement[] =>
    fallsThrough ? cases.slice(index).flatMap(({ body }) => body) : (cases[index]?.body ?? []);
  const index = cases.findIndex(({ tests }, position) => position >= from && tests.length > 0);
  if (index < 0) {
    const fallback = cases.findIndex(({ tests }) => tests.length === 0);
    if (fallback >= 0) runStatements(visit, bodyFrom(fallback));
    return;
  }
  const matches = (test: Expr): Term => {
    const value = evaluate(visit, test);
    return subject.constant === true ? value : compare(visit, subject, value);
  };
  const results = (cases[index]?.tests ?? []).map(matches);
  const truths = results.map(({ truth }) => truth);
  const condition = {
    truth: truths.includes(true) || (truths.includes(undefined) ? undefined : false),
    why: results.reduce((all, result) => bothTests(all, testsIn(visit, result)), NO_TESTS),
  };
  choose(visit, condition, bodyFrom(index), [], () => runCases(visit, statement, subject, index + 1));
}

function mayCarryOn({ body }: TryStatement['handlers'][number]): boolean {
  const { exits, calls } = outlineOf(body);
  return !onlyFails(body) && (!exits || calls.some((name) => /next|do_filter|get_response/.test(name)));
}

/** Only the exceptions that were seen to be thrown are followed, and those that a stranger may well cause. */
function runTry(visit: Visit, { body, handlers, finalizer }: TryStatement): void {
  const { frame } = visit;
  const halt = visit.state?.halt;
  const thrown: Exit[] = [];
  const { riskyUses } = visit;
  const start = visit.caller.isLucky && visit.state ? copyOf(visit.state) : undefined;
  if (handlers.length > 0) visit.catchers.push(thrown);
  runStatements(visit, body);
  if (handlers.length > 0) visit.catchers.pop();
  const mayThrow = thrown.length === 0 && visit.riskyUses > riskyUses && handlers.some(mayCarryOn);
  if (mayThrow && isLuckyStranger(visit, 'a missing credential may cause an error, which is caught here') && start)
    thrown.push({ ...visit.spot, state: start, value: ANYTHING, tests: NO_TESTS });
  const ends = [visit.state];
  const takes = (handler: TryStatement['handlers'][number], { value }: Exit): boolean => {
    const name = value.class?.name ?? lastPart((value.items?.[0] ?? value).path);
    const written = visit.world.lines(frame.closure.file.path)[lineOf(handler.at) - 1] ?? '';
    return (
      handler.all === true ||
      !name ||
      written.toLowerCase().includes(name.toLowerCase()) ||
      /\b(?:Runtime|Standard)?(?:Exception|Throwable|Error)\b/.test(written)
    );
  };
  const after = frame.tests;
  for (const handler of handlers) {
    const caught = thrown.filter((exit) => takes(handler, exit));
    if (caught.length === 0) continue;
    const error = visit.resume(caught.map((exit) => ({ ...exit, state: copyOf(exit.state) })));
    if (!halt) visit.dismissHalt();
    frame.tests = bothTests(after, error.why);
    if (handler.variable) setVariable(visit, handler.variable, { ...error, constant: undefined, truth: true }, true);
    runStatements(visit, handler.body);
    ends.push(visit.state);
  }
  visit.catchers.at(-1)?.push(...thrown.filter((exit) => !handlers.some((handler) => takes(handler, exit))));
  // A `return` in the body that a failed check skipped makes what follows depend on that check.
  frame.tests = ends[0] || !outlineOf(body).exits ? after : frame.tests;
  visit.state = visit.merged(ends);
  // Rails renders a view there, which is no part of the action's own work.
  if (visit.language !== 'ruby') runStatements(visit, finalizer);
}
