// Calls, and those of the project's own functions above all.
import { remembering, wordsOf } from '../../checks/words.js';
import { CONSTRUCTOR } from '../../flow/classes.js';
import type { ProjectClass } from '../../flow/values.js';
import type { CallExpr, Parameter } from '../../ir/ir.js';
import { lastName } from '../../ir/walk.js';
import { MAX_VISIT_DEPTH, STEPS_OF_FULL_VISIT } from '../limits.js';
import { testsIn } from './comparisons.js';
import { evaluate, implicitReceiver, selfOf, setVariable, typed } from './expressions.js';
import { applyAnnotations, applyRule } from './guards.js';
import { identity, isPrincipalName, presenceNamed, privilegeTest } from './identity.js';
import { callLibrary } from './library.js';
import { methodOf, readMember } from './members.js';
import { raise, signalOf } from './signals.js';
import { runReturn, runStatements } from './statements.js';
import {
  ANYTHING,
  because,
  type Callable,
  flatten,
  isAboutCaller,
  isCallers,
  list,
  madeFrom,
  NIL,
  NO_TERMS,
  namesIn,
  type Term,
} from './terms.js';
import type { Exit, Visit } from './visit.js';

export interface Call {
  /** The callee's last name. */
  name: string;
  args: Term[];
  named?: ReadonlyMap<string, Term>;
  receiver?: Term;
}

export function argumentsOf({ args, named }: Call): Term[] {
  return named?.size ? [...args, ...named.values()] : args;
}

export function evaluateCall(visit: Visit, expr: CallExpr): Term {
  const { callee } = expr;
  const name = lastName(callee);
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
    else if (spread === 'fields') for (const [key, held] of term.entries ?? []) named.set(key, held);
    else args.push(...(spread && term.items ? term.items : [term]));
  }
  if (!visit.state) return ANYTHING;
  visit.step(expr.at);
  const call = { name, args, named, receiver };
  if (callee.kind === 'super') return callInherited(visit, { ...call, name: CONSTRUCTOR });
  if (callee.kind === 'member' && callee.object.kind === 'super') return callInherited(visit, call);
  if (expr.mode === 'decorate' && !target?.callable && !visit.isWrapping) return args[0] ?? ANYTHING;
  return receiver ? callMethod(visit, receiver, call) : callTerm(visit, target ?? ANYTHING, call);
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
  if (target.callable) return callFunction(visit, target.callable, call);
  if (target.shape?.kind === 'class') return construct(visit, target.shape, call);
  const hook = target.class && (methodOf(visit, target, '__call__') ?? methodOf(visit, target, '__invoke'));
  return hook ? callTerm(visit, hook, call) : callLibrary(visit, target, call);
}

/** Express and its kin take an argument of `next` for an error. */
function goOn(visit: Visit, { args: [error], receiver }: Call): Term {
  visit.sightings++;
  const isError =
    visit.language === 'javascript' && !receiver && error && error.role !== 'request' && error.truth !== false;
  if (visit.isWrapping) return ANYTHING;
  if (isError && error.constant !== 'route') raise(visit, signalOf('error', [error]), [error]);
  else if (visit.inHandler && visit.language === 'javascript') raise(visit, 'error', []);
  else if (visit.state && !visit.state.isAborted) {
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
  if (only?.role === 'identity' && given.length === 1 && part?.ir.record) return { ...only, class: made };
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
  return isCut ? callLibrary(visit, { path: call.name }, call) : visit.resume(enter(visit, callable, call));
}

const isPredicateName = remembering((name) =>
  /(?:^|_)(?:can|allowed|allows|permitted|authori[sz]ed?|(?:has|check|is)_(?:\w+_)?(?:perm\w*|roles?|access|authority|admin|scope|privilege))(?:_|$)/.test(
    wordsOf(name),
  ),
);

function callFunction(visit: Visit, callable: Callable, call: Call): Term {
  const { world } = visit;
  const { closure, variables, self } = callable;
  const name = closure.ir.name || call.name;
  const declared = world.rules.declared(`${closure.owner?.name ?? ''}.${name}`);
  const meant = declared && applyRule(visit, declared, name, call);
  if (meant) return meant;
  applyAnnotations(visit, closure);
  const given = argumentsOf(call);
  const operands = flatten(self ? [self, ...given] : given);
  const isPlain =
    !variables &&
    operands.every(
      ({ role, callable: inner, key, annotations }) =>
        (!role || role === 'setting') && !inner && !annotations && !key?.startsWith('new '),
    );
  const outline = isPlain
    ? `call ${self?.class?.name} ${operands.map((term) => term.constant ?? term.input ?? '?').join()}`
    : '';
  const memory = world.once(closure.ir, 'inert', () => new Map<string, Inert>());
  const { state, sightings, seen } = visit;
  const known = isPlain && !visit.tests.some(isAboutCaller) ? memory.get(outline) : undefined;
  if (!state) return ANYTHING;
  if (known && !known.looksUp) {
    if (known.acts && visit.inHandler) state.acted ??= visit.spot;
    if (known.acts) seen.action = true;
    state.worked ||= operands.some(({ input }) => input !== undefined);
    return known.result;
  }
  if (isPlain && visit.steps > STEPS_OF_FULL_VISIT) return callLibrary(visit, { path: name }, call);
  const { halt } = state;
  const [actions, lookups] = [visit.actions, visit.lookups];
  const returned = invoke(visit, callable, call);
  const result = closure.ir.returnType && visit.state ? withReturnType(visit, callable, returned) : returned;
  if (visit.state && !visit.state.halt?.length)
    raise(visit, given.length > 0 || result.constant === null ? signalOf(name, given) : undefined, given);
  const isInert =
    visit.sightings === sightings &&
    visit.state &&
    visit.state.halt === halt &&
    !result.callable &&
    !result.key?.startsWith('new ');
  if (isPlain && isInert)
    memory.set(outline, { result, acts: visit.actions > actions, looksUp: visit.lookups > lookups });
  return sharpened(visit, result, name, given, visit.sightings > sightings || operands.some(isCallers), self);
}

/** What a call that has no bearing on access gave, so that the next route need not follow it again. */
interface Inert {
  result: Term;
  acts: boolean;
  looksUp: boolean;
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

/** Where following a function left its answer open, what it was asked says more. */
function sharpened(
  visit: Visit,
  result: Term,
  name: string,
  given: Term[],
  concernsCaller: boolean,
  self?: Term,
): Term {
  const isVague = result.truth === undefined && !result.items && !result.callable;
  const isPrincipal = isPrincipalName(name) || (name === 'current' && /^(?:User|Account)$/.test(self?.label ?? ''));
  if (
    isPrincipal &&
    given.every(({ role }) => role === 'request') &&
    isVague &&
    !result.why?.some(isAboutCaller) &&
    result.role !== 'claim'
  )
    return { ...identity(visit, { note: `${name} is taken for the caller, by its name` }), class: result.class };
  if (!concernsCaller) return result;
  const tests = result.why ?? [];
  const asked = namesIn(given);
  const hasPrivilege = tests.some(({ kind }) => kind === 'privilege');
  const isPredicate = (hasPrivilege && !result.class && !result.role) || isPredicateName(name);
  if (!isPredicate || result.items || tests.some(({ kind }) => kind === 'owner' || (kind === 'claim' && !hasPrivilege)))
    return result;
  if (!visit.caller.isMember) return isVague ? because(result, [visit.test('doubt')]) : result;
  if (!isVague && !(hasPrivilege && asked.length > 0 && result.constant !== null)) return result;
  if (asked.length > 0 && (isVague || result.truth === false || asked.some((each) => visit.caller.granted.has(each))))
    return privilegeTest(visit, asked);
  if (!isVague) return result;
  const inner = testsIn(visit, result).filter(({ kind }) => kind === 'privilege');
  const names = inner.flatMap((test) => test.names ?? []);
  return privilegeTest(
    visit,
    names.length > 0 ? names : [name],
    names.length === 0 || inner.some(({ areNames }) => areNames),
  );
}
