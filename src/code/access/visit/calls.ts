// Calls, and those of the project's own functions above all.

import { CONSTRUCTOR } from '../../flow/calls/classes.js';
import type { ProjectClass } from '../../flow/values/values.js';
import type { CallExpr, Parameter } from '../../ir/ir.js';
import { lastName } from '../../ir/walk.js';
import { wordsOf } from '../../names/words.js';
import { DEPTH_OF_FULL_VISIT, MAX_VISIT_DEPTH, STEPS_OF_FULL_VISIT } from '../limits.js';
import { isPredicateName, lookedUp, sharpened } from './answers.js';
import { BINDS } from './effects.js';
import { evaluate, heldIn, implicitReceiver, selfOf, setVariable, typed } from './expressions.js';
import { applyAnnotations, applyRule, doubt } from './guards.js';
import { handOnCaller } from './handed-caller.js';
import { presenceNamed, valueMeaning } from './identity.js';
import { callLibrary } from './library.js';
import { methodOf, readMember } from './members.js';
import { raise, signalOf } from './signals.js';
import { mayLeave, runReturn, runStatements } from './statements.js';
import { readsSetting, switchedOff } from './switches.js';
import {
  ANYTHING,
  type Callable,
  flatten,
  isAboutCaller,
  isCallers,
  list,
  madeFrom,
  NIL,
  NO_TERMS,
  type Term,
} from './terms.js';
import type { Exit, Visit } from './visit.js';

export interface Call {
  /** The callee's last name. */
  name: string;
  args: Term[];
  named?: ReadonlyMap<string, Term>;
  receiver?: Term;
  isUnawaited?: boolean;
  /** Nothing awaits it or uses its result. */
  isDropped?: boolean;
}

export function argumentsOf({ args, named }: Call): Term[] {
  return named?.size ? [...args, ...named.values()] : args;
}

export function evaluateCall(visit: Visit, expr: CallExpr): Term {
  const { callee } = expr;
  const name = lastName(callee);
  const isUnawaited = visit.unawaited === expr && !expr.awaited;
  const isDropped = visit.dropped === expr && !expr.awaited;
  if (callee.kind === 'member' && name === 'catch') return catching(visit, expr, () => evaluate(visit, callee.object));
  const receiver =
    callee.kind === 'member'
      ? evaluate(visit, callee.object)
      : callee.kind === 'name'
        ? implicitReceiver(visit, callee.name)
        : undefined;
  const target = receiver || callee.kind === 'super' ? undefined : evaluate(visit, callee);
  const args: Term[] = [];
  const named = new Map<string, Term>();
  for (const { value, name: keyword, spread } of expr.args) {
    const term = evaluate(visit, value);
    if (keyword) named.set(keyword, term);
    else if (spread === 'fields')
      for (const [key, held] of term.entries ?? (term.role === 'identity' ? [['**', term] as const] : []))
        named.set(key, held);
    else args.push(...(spread && term.items ? term.items : [term]));
  }
  if (!visit.state) return ANYTHING;
  visit.step(expr.at);
  const call = { name, args, named, receiver, isUnawaited, isDropped };
  if (callee.kind === 'super') return callInherited(visit, { ...call, name: CONSTRUCTOR });
  if (callee.kind === 'member' && callee.object.kind === 'super') return callInherited(visit, call);
  if (expr.mode === 'decorate' && !target?.callable && !visit.isWrapping) return args[0] ?? ANYTHING;
  const result = receiver ? callMethod(visit, receiver, call) : callTerm(visit, target ?? ANYTHING, call);
  // A prepared statement holds what is bound to it.
  const isBound = callee.kind === 'member' && BINDS.test(wordsOf(name)) && (result.role || result.input !== undefined);
  if (
    isBound &&
    callee.object.kind === 'name' &&
    heldIn(visit, callee.object.name) &&
    !receiver?.class &&
    receiver?.role !== 'request'
  )
    setVariable(visit, callee.object.name, { ...result, made: { args, named } }, false);
  if (visit.language === 'go' || visit.language === 'csharp') fillArguments(visit, expr, result);
  const isUnread = result.truth === undefined && !result.role && !result.class && !result.items;
  return isUnread && readsSetting(call) ? { ...result, role: 'setting' } : result;
}

/** `First(&user)` and `TryGetValue(key, out var token)` put their result into an argument. */
function fillArguments(visit: Visit, { args, callee }: CallExpr, result: Term): void {
  const fills = result.failure || /^(?:Decode|Unmarshal|(?:Should|Must)?Bind|BodyParser|Scan)/.test(lastName(callee));
  if (
    !args.some(({ value, byReference }) => byReference || value.kind === 'address' || (value.kind === 'name' && fills))
  )
    return;
  const filled =
    result.role === 'request'
      ? { input: '' }
      : {
          ...result,
          made: undefined,
          path: undefined,
          constant: undefined,
          items: undefined,
          truth: result.role ? result.truth : undefined,
        };
  for (const { value, byReference } of args) {
    const target = value.kind === 'address' ? value.target : value;
    const holder =
      value.kind === 'address' && target.kind === 'member' && target.object.kind === 'name'
        ? target.object.name
        : undefined;
    // Once a library has filled one field of a struct, none of them is known to be zero.
    const struct = holder && heldIn(visit, holder);
    if (holder && struct && struct.entries !== undefined)
      setVariable(visit, holder, { ...struct, entries: undefined }, false);
    const held = target.kind === 'name' ? heldIn(visit, target.name) : undefined;
    const isEmpty = held?.class && held.entries?.size === 0 && !held.role;
    if (target.kind !== 'name' || !(byReference || value.kind === 'address' || isEmpty) || held?.role) continue;
    setVariable(visit, target.name, { ...filled, class: held?.class }, false);
  }
}

/** `promise.catch(handler)`. */
function catching(visit: Visit, { args: [handler] }: CallExpr, work: () => Term): Term {
  const thrown: Exit[] = [];
  const ends: Exit[] = [];
  visit.catchers.push(thrown);
  const value = work();
  visit.catchers.pop();
  visit.leave(ends, value, []);
  const error = visit.resume(thrown);
  if (visit.state && handler) {
    const { frame } = visit;
    const before = frame.tests;
    visit.dismissHalt();
    frame.tests = [...before, ...(error.why ?? [])];
    visit.leave(
      ends,
      callTerm(visit, evaluate(visit, handler.value), { name: '', args: [{ ...error, truth: true }] }),
      frame.tests,
    );
    frame.tests = before;
  }
  return visit.resume(ends);
}

function callInherited(visit: Visit, call: Call): Term {
  const { owner } = visit.frame.closure;
  const self = selfOf(visit) ?? ANYTHING;
  const [closure] = owner ? visit.world.methods(self.class ?? owner, call.name, owner) : [];
  if (closure) return invoke(visit, { closure, self }, call);
  const [base = ''] = owner ? visit.world.ancestry(owner).library : [];
  return callLibrary(visit, { path: `${base}.${call.name}` }, { ...call, receiver: undefined });
}

export function callMethod(visit: Visit, receiver: Term, given: Call): Term {
  const call = { ...given, receiver };
  const { name, args } = call;
  if (receiver.role === 'next') return callTerm(visit, receiver, call);
  if (receiver.callable && /^(?:call|apply|ServeHTTP|__call__|Invoke)$/.test(name)) {
    const passed = visit.language !== 'javascript' ? args : name === 'apply' ? (args[1]?.items ?? []) : args.slice(1);
    return callTerm(visit, receiver, { ...call, args: passed });
  }
  if (receiver.callable && name === 'bind') return receiver;
  if (receiver.shape?.kind === 'class' && name === 'new' && visit.language === 'ruby')
    return construct(visit, receiver.shape, call);
  // Spring's token for a stranger says that it is authenticated.
  if (name === 'isAuthenticated' && receiver.path?.endsWith('.getAuthentication')) return { truth: true };
  const presence = receiver.role === 'identity' && args.length === 0 ? presenceNamed(visit, name) : undefined;
  if (presence) return presence;
  const method = methodOf(visit, receiver, name, args.length);
  if (method && method.callable?.closure.ir.role !== 'getter') return callTerm(visit, method, call);
  const isHolder =
    receiver.entries?.has(name) ||
    (receiver.key && visit.state?.store.has(`${receiver.key}.${name}`)) ||
    (!receiver.role && (receiver.shape || receiver.class));
  const member = isHolder || method ? readMember(visit, receiver, name) : undefined;
  const isField = visit.frame.closure.file.language.semantics.uniformAccess && args.length === 0 && member?.role;
  if (isField) return member as Term;
  if (member && (member.callable || member.role === 'next' || member.shape?.kind === 'class' || member.made))
    return callTerm(visit, member, call);
  const base = receiver.path ?? (receiver.class ? 'this' : (receiver.label ?? ''));
  return callLibrary(visit, { path: member?.path && !receiver.class ? member.path : `${base}.${name}` }, call);
}

export function callTerm(visit: Visit, target: Term, call: Call): Term {
  if (!visit.state) return ANYTHING;
  if (target.role === 'next') return goOn(visit, call);
  if (target.alternatives) {
    const each = [{ ...target, alternatives: undefined }, ...target.alternatives];
    return visit.either(...each.map((one) => () => callTerm(visit, one, call)));
  }
  if (target.callable) return callFunction(visit, target.callable, call);
  if (target.shape?.kind === 'class') return construct(visit, target.shape, call);
  const hook = target.class && (methodOf(visit, target, '__call__') ?? methodOf(visit, target, '__invoke'));
  return hook ? callTerm(visit, hook, call) : callLibrary(visit, target, call);
}

/** Express and its kin take an argument of `next` for an error. */
function goOn(visit: Visit, call: Call): Term {
  const {
    args: [error],
    receiver,
  } = call;
  visit.sightings++;
  const isError =
    visit.language === 'javascript' && !receiver && error && error.role !== 'request' && error.truth !== false;
  if (visit.isWrapping) return ANYTHING;
  if (isError && error.constant !== 'route') raise(visit, signalOf('error', [error]), [error]);
  else if (visit.inHandler && visit.language === 'javascript') raise(visit, 'error', []);
  else if (visit.state && !visit.state.isAborted) {
    if (visit.language === 'python') handOnCaller(visit, call);
    visit.dismissHalt('refuses, and lets the request go on all the same');
    visit.passes.push(visit.state);
    visit.state = undefined;
  }
  return ANYTHING;
}

export function construct(visit: Visit, made: ProjectClass, call: Call): Term {
  const { world } = visit;
  const given = argumentsOf(call);
  const [part] = made.parts;
  // A wrapper around the caller, such as Rust's `AuthUser(claims)`, is the caller.
  const [only] = given;
  const isData = part?.ir.record || world.methods(made, CONSTRUCTOR).length === 0;
  if (only?.role === 'identity' && isData && given.every(isCallers)) return { ...only, class: made };
  const named = call.named ?? NO_TERMS;
  const self: Term = {
    ...madeFrom(given),
    class: made,
    key: visit.newKey(),
    truth: true,
    made: { args: call.args, named },
  };
  const constructors = world.methods(made, CONSTRUCTOR);
  const closure = constructors.find(({ ir }) => ir.parameters.length === given.length) ?? constructors[0];
  const isError = /(?:Error|Exception|Denied|Forbidden|Unauthori[sz]ed)$/i.test(made.name);
  if (closure && !isError) invoke(visit, { closure, self: { ...self, role: undefined, input: undefined } }, call);
  else {
    const fields = part?.ir.record ? part.ir.fields.map(({ name }, index) => [name, call.args[index]] as const) : [];
    for (const [name, value] of [...fields, ...named]) if (value) visit.state?.store.set(`${self.key}.${name}`, value);
  }
  if (isError || /respon|result/i.test(made.name)) raise(visit, signalOf(made.name, given), given);
  return self;
}

/** Runs the function, and gives each way in which it returns. */
export function enter(visit: Visit, { closure, variables, self }: Callable, call: Call): Exit[] {
  const { ir } = closure;
  const isUnbound = ir.explicitThis && !ir.static && self?.shape?.kind === 'class';
  const args = isUnbound ? call.args.slice(1) : call.args;
  const receiver = isUnbound ? call.args[0] : (self ?? (ir.lexicalThis ? undefined : call.receiver));
  return visit.inFrame(closure, variables, receiver, () => {
    const others = new Map([...(call.named ?? [])].filter(([name]) => !ir.parameters.some((own) => own.name === name)));
    const argumentOf = ({ name, rest, default: fallback }: Parameter, position: number): Term => {
      if (rest) return rest === 'items' ? list(args.slice(position)) : { entries: others };
      const given = args[position] ?? call.named?.get(name) ?? call.named?.get(name.replace(/^\$/, ''));
      if (given) return given;
      if (position === args.length && others.size > 0 && closure.file.language.semantics.keywordsAsMap)
        return { entries: others };
      return fallback ? evaluate(visit, fallback) : NIL;
    };
    for (const [position, parameter] of ir.parameters.entries()) {
      const value = argumentOf(parameter, position);
      setVariable(
        visit,
        parameter.name,
        parameter.type && !parameter.rest ? typed(visit, value, parameter.type) : value,
        true,
      );
    }
    runStatements(visit, ir.body);
    runReturn(visit, NIL);
  });
}

export function invoke(visit: Visit, callable: Callable, call: Call): Term {
  let repeats = 0;
  for (let frame = visit.frame.caller; frame; frame = frame.caller)
    repeats += Number(frame.closure.ir === callable.closure.ir);
  const isCut = repeats > 1 || visit.frame.depth >= MAX_VISIT_DEPTH || callable.closure.ir.abstract;
  const isGivenRequest = argumentsOf(call).some(({ role }) => role === 'request' || role === 'next');
  if (visit.frame.depth >= MAX_VISIT_DEPTH && isGivenRequest)
    doubt(visit, 'the calls here are nested too deep to follow');
  return isCut ? callLibrary(visit, { path: call.name }, call) : visit.resume(enter(visit, callable, call));
}

const IS_CONDITIONAL =
  /(?:^|_)(?:if|unless|when|is|has|check|handle|handler|ensure|verify|maybe|or|catch|with|wrap|not)(?:_|$)/;

/** A project's own stand-in for a stranger, such as `User.anonymous`. */
function isAnonymous(name: string, call: Call): boolean {
  return (
    call.args.length === 0 && /^(?:get_?)?(?:guest|anonymous)(?:_user)?$/.test(wordsOf(name)) && !name.endsWith('?')
  );
}

function callFunction(visit: Visit, callable: Callable, call: Call): Term {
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
      ({ role, callable: inner, key, annotations }) =>
        (!role || role === 'setting' || role === 'request') && !inner && !annotations && !key?.startsWith('new '),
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
  if (state.halt && !variables && !given.some(({ role }) => role === 'next') && !mayLeave(closure.ir.body))
    return { truth: true, made: { args: given, named: NO_TERMS } };
  if (known && !known.looksUp && !(known.signals && visit.tests.some(isAboutCaller))) {
    visit.shortcuts += Number(known.room !== undefined);
    if (known.fails) state.halt ??= [];
    if (known.acts && visit.inHandler) state.acted ??= visit.spot;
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
  const { actions, lookups, signals, verifications, callerLookups, shortcuts } = visit;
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
