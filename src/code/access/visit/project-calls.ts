// A call of the project's own function: whether it is worth following, and what it gives.
import { lastName } from '../../ir/walk.js';
import { wordsOf } from '../../names/words.js';
import { DEPTH_OF_FULL_VISIT, MAX_VISIT_DEPTH, STEPS_OF_FULL_VISIT } from '../limits.js';
import { isPredicateName, lookedUp, sharpened } from './answers.js';
import { argumentsOf, type Call } from './calls.js';
import { isGetter, noteUnscopedUse } from './effects.js';
import { applyAnnotations, applyRule } from './guards.js';
import { valueMeaning } from './identity.js';
import { invoke } from './invocation.js';
import { callLibrary } from './library.js';
import { mayLeave } from './outlines.js';
import { raise, signalOf } from './signals.js';
import { switchedOff } from './switches.js';
import { ANYTHING, type Callable, flatten, isAboutCaller, isCallers, NO_TERMS, type Term } from './terms.js';
import type { Visit } from './visit.js';

const IS_CONDITIONAL =
  /(?:^|_)(?:if|unless|when|is|has|check|handle|handler|ensure|verify|maybe|or|catch|with|wrap|not)(?:_|$)/;

/** A project's own stand-in for a stranger, such as `User.anonymous`. */
function isAnonymous(name: string, call: Call): boolean {
  return (
    call.args.length === 0 && /^(?:get_?)?(?:guest|anonymous)(?:_user)?$/.test(wordsOf(name)) && !name.endsWith('?')
  );
}

export function callFunction(visit: Visit, callable: Callable, call: Call): Term {
  const { world } = visit;
  const { closure, variables, self } = callable;
  const name = closure.ir.name || call.name;
  const declared = world.rules.declared(`${closure.owner?.name ?? ''}.${name}`);
  const meant = declared ? applyRule(visit, declared, name, call) : switchedOff(visit, call);
  if (meant) return meant;
  if (!visit.caller.isMember && isAnonymous(name, call)) return valueMeaning(visit, 'identity_or_anonymous') as Term;
  // A promise is true whatever it will give, and its failure does not stop the caller.
  const isScript = visit.language === 'javascript' || visit.language === 'python';
  if (call.isUnawaited && closure.ir.async && isScript && !call.args.some(({ role }) => role === 'next'))
    return { truth: true };
  applyAnnotations(visit, closure);
  const given = argumentsOf(call);
  const operands = flatten(self ? [self, ...given] : given);
  const isPlain =
    !variables &&
    operands.every(
      ({ role, callable: inner, key, annotations, why }) =>
        (!role || role === 'setting' || role === 'request') &&
        !why?.some(isAboutCaller) &&
        !inner &&
        !annotations &&
        !key?.startsWith('new '),
    );
  const outline = isPlain
    ? `call ${visit.inHandler} ${self?.class?.name} ${operands.map((term) => term.constant ?? term.input ?? term.role ?? term.label ?? '?').join()}`
    : '';
  const memory = world.once(closure.ir, 'inert', () => new Map<string, Inert>());
  const { state, sightings, seen } = visit;
  const remembered = isPlain ? memory.get(outline) : undefined;
  // A call that was followed only in part may have missed a guard, which a visit with more room would find.
  const room = visit.steps > STEPS_OF_FULL_VISIT ? 0 : MAX_VISIT_DEPTH - visit.frame.depth;
  const known = room <= (remembered?.room ?? room) ? remembered : undefined;
  if (!state) return ANYTHING;
  const isQuestion = name.endsWith('?') || /^bool/i.test(closure.ir.returnType ? lastName(closure.ir.returnType) : '');
  if (!state.halt?.length && !isQuestion && !IS_CONDITIONAL.test(wordsOf(name)))
    raise(visit, signalOf(name, given), given);
  // Once the answer is an error, how it is written out no longer matters.
  // But Go's error is only a value until the request is aborted, and a guard may go on to try another credential.
  const mayTryAgain = visit.point.framework === 'gin' && !visit.inHandler && !state.isAborted;
  const isAnswered = state.halt && !mayTryAgain;
  if (isAnswered && !variables && !given.some(({ role }) => role === 'next') && !mayLeave(closure.ir.body))
    return { truth: true, made: { args: given, named: NO_TERMS } };
  if (known && !known.looksUp && !(known.signals && visit.tests.some(isAboutCaller))) {
    visit.shortcuts += Number(known.room !== undefined);
    if (known.fails) state.halt ??= [];
    if (known.acts && visit.inHandler && !isGetter(name)) state.acted ??= visit.spot;
    if (known.isUnscoped) noteUnscopedUse(visit);
    if (known.acts) seen.action = true;
    state.worked ||= operands.some(({ input }) => input !== undefined);
    return known.result;
  }
  const isGivenRequest =
    variables || operands.some(({ role, callable: inner }) => role === 'request' || role === 'next' || inner);
  const isFar = visit.steps > STEPS_OF_FULL_VISIT || (visit.inHandler && visit.frame.depth > DEPTH_OF_FULL_VISIT);
  if (
    isFar &&
    !isGivenRequest &&
    (isPlain || visit.frame.depth > DEPTH_OF_FULL_VISIT || visit.steps > STEPS_OF_FULL_VISIT * 2) &&
    !visit.tests.some(({ kind }) => kind === 'privilege') &&
    !isPredicateName(name)
  ) {
    visit.shortcuts++;
    return callLibrary(visit, { path: name }, call);
  }
  const { halt } = state;
  const { actions, lookups, unscopedUses, signals, verifications, callerLookups, shortcuts } = visit;
  const returned = invoke(visit, callable, call);
  const typedResult = closure.ir.returnType && visit.state ? withReturnType(visit, callable, returned) : returned;
  const token = visit.verifications > verifications ? given.find(({ role }) => role === 'credential') : undefined;
  const isOwn = visit.callerLookups > callerLookups && operands.every(({ input }) => input === undefined);
  const caller = isOwn ? given.find(({ role }) => role === 'identity') : undefined;
  const result = lookedUp(visit, callable, typedResult, token ?? caller);

  const isInert =
    visit.sightings === sightings && visit.state && !halt && !result.callable && !result.key?.startsWith('new ');
  if (isPlain && isInert)
    memory.set(outline, {
      result,
      acts: visit.actions > actions,
      looksUp: visit.lookups > lookups,
      isUnscoped: visit.unscopedUses > unscopedUses,
      signals: visit.signals > signals,
      fails: visit.state?.halt !== undefined,
      room: visit.shortcuts === shortcuts ? undefined : visit.steps > STEPS_OF_FULL_VISIT ? 0 : room,
    });
  return sharpened(visit, result, name, given, visit.sightings > sightings || operands.some(isCallers), self);
}

/** What a call that has no bearing on access gave, so that the next route need not follow it again. */
interface Inert {
  result: Term;
  acts: boolean;
  looksUp: boolean;
  isUnscoped: boolean;
  signals: boolean;
  fails: boolean;
  /** Where some call in it was not followed: how many levels of calls the visit had left. */
  room: number | undefined;
}

function withReturnType(visit: Visit, { closure }: Callable, result: Term): Term {
  const { returnType } = closure.ir;
  if (
    !returnType ||
    result.class ||
    result.constant !== undefined ||
    result.items ||
    result.callable ||
    result.role === 'next' ||
    result.role === 'request'
  )
    return result;
  const { shape } = visit.world.resolve(closure, returnType);
  return shape?.kind === 'class' && !shape.parts[0]?.ir.enumeration ? { ...result, class: shape } : result;
}
