// Finding what a call calls.
import { CONSTRUCTOR } from '../../flow/calls/classes.js';
import type { Argument, CallExpr } from '../../ir/ir.js';
import { lastName } from '../../ir/walk.js';
import { wordsOf } from '../../names/words.js';
import { construct, constructWith } from './constructors.js';
import { BINDS } from './effects.js';
import { runExecutor, withoutWaiting } from './executors.js';
import { evaluate, heldIn, implicitReceiver, selfOf, setVariable } from './expressions.js';
import { fillArguments } from './filled-arguments.js';
import { mayCheckCaller } from './guards.js';
import { handOnCaller } from './handed-caller.js';
import { presenceNamed } from './identity.js';
import { invoke } from './invocation.js';
import { callLibrary } from './library.js';
import { methodOf, noteUse, readMember } from './members.js';
import { callFunction } from './project-calls.js';
import { raise, signalOf } from './signals.js';
import { offByDefault, readsEnvironment, readsSetting } from './switches.js';
import { ANYTHING, constant, type Term, textIn } from './terms.js';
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
  /** Its result is at most waited for. */
  isIgnored?: boolean;
}

export function argumentsOf({ args, named }: Call): Term[] {
  return named?.size ? [...args, ...named.values()] : args;
}

export function evaluateCall(visit: Visit, expr: CallExpr): Term {
  const { callee } = expr;
  const name = lastName(callee);
  const isUnawaited = visit.unawaited === expr && !expr.awaited;
  const isDropped = visit.dropped === expr && !expr.awaited;
  const isIgnored = visit.dropped === expr || visit.continued === expr;
  if (callee.kind === 'member' && name === 'then') visit.continued = callee.object;
  if (callee.kind === 'member' && name === 'catch')
    return catching(visit, expr.args[0], () => evaluate(visit, callee.object));
  if (callee.kind === 'member' && name === 'then' && expr.args.length === 2)
    return catching(visit, expr.args[1], () => evaluateCall(visit, { ...expr, args: expr.args.slice(0, 1) }));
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
  const call = { name, args, named, receiver, isUnawaited, isDropped, isIgnored };
  if (callee.kind === 'super') return callInherited(visit, { ...call, name: CONSTRUCTOR });
  if (callee.kind === 'member' && callee.object.kind === 'super') return callInherited(visit, call);
  if (expr.mode === 'decorate' && !target?.callable && !visit.isWrapping) return args[0] ?? ANYTHING;
  if (expr.mode === 'new' && target?.callable && visit.language === 'javascript')
    return constructWith(visit, target.callable, call);
  const isPromise = expr.mode === 'new' && name === 'Promise' && args[0]?.callable;
  const run = (): Term =>
    isPromise
      ? runExecutor(visit, call)
      : receiver
        ? callMethod(visit, receiver, call)
        : callTerm(visit, target ?? ANYTHING, call);
  const isLeftRunning = isUnawaited && visit.language === 'javascript' && !args.some(({ role }) => role === 'next');
  const result = isLeftRunning ? withoutWaiting(visit, run) : run();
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
  if (!isUnread || !(readsSetting(call) || readsEnvironment(call))) return result;
  const isOff = args[1]?.truth !== true && offByDefault(visit, textIn(args[0]) ?? '');
  return isOff || { ...result, role: 'setting' };
}

/** `promise.catch(handler)`, and `promise.then(…, handler)`. */
function catching(visit: Visit, handler: Argument | undefined, work: () => Term): Term {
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
  const call = given.receiver === receiver ? given : { ...given, receiver };
  const { name, args } = call;
  noteUse(visit, receiver);
  if (receiver.role === 'next') return callTerm(visit, receiver, call);
  if (receiver.callable && /^(?:call|apply|ServeHTTP|__call__|Invoke)$/.test(name)) {
    const passed = visit.language !== 'javascript' ? args : name === 'apply' ? (args[1]?.items ?? []) : args.slice(1);
    return callTerm(visit, receiver, { ...call, args: passed });
  }
  if (receiver.callable && name === 'bind') return receiver;
  if (receiver.shape?.kind === 'class' && name === 'new' && visit.language === 'ruby')
    return construct(visit, receiver.shape, call);
  // Java's `Role.ADMIN.name()`.
  const isEnumerated = visit.language === 'java' && !receiver.role && /^[A-Z][A-Z_\d]+$/.test(receiver.label ?? '');
  if (isEnumerated && name === 'name' && args.length === 0) return constant(receiver.label as string);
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
  const namesake = receiver.path || receiver.role || receiver.class ? undefined : onlyMethodNamed(visit, call);
  if (namesake) return callTerm(visit, namesake, call);
  const base = receiver.path ?? (receiver.class ? 'this' : (receiver.label ?? ''));
  return callLibrary(visit, { path: member?.path && !receiver.class ? member.path : `${base}.${name}` }, call);
}

/** Where the object is not known, a request or a check of the caller goes to the project's only method of that name. */
function onlyMethodNamed({ world }: Visit, { name, args, receiver }: Call): Term | undefined {
  const isTelling =
    mayCheckCaller(name) || (args.some(({ role }) => role === 'request') && wordsOf(name).includes('_'));
  const [closure, other] = isTelling && !receiver?.made ? world.methodsNamed(name) : [];
  return closure?.owner && !other ? { callable: { closure, self: world.instance(closure.owner) } } : undefined;
}

export function callTerm(visit: Visit, target: Term, call: Call): Term {
  if (!visit.state) return ANYTHING;
  if (target.role === 'next') return goOn(visit, call);
  if (target.settle) {
    target.settle(call.args[0]);
    return ANYTHING;
  }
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
