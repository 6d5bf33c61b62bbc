import type { Closure } from '../../flow/values/values.js';
import { sourceName } from '../../ir/builder.js';
import type { Argument, AssignExpr, Expr, FunctionIR } from '../../ir/ir.js';
import { lastName } from '../../ir/walk.js';
import { errorOf, runBuiltin } from './builtins.js';
import { evaluateCall } from './calls.js';
import { compare, contains, negated, order } from './comparisons.js';
import { isPrincipalName, libraryValue } from './identity.js';
import { readIndex, readMember, writeMember } from './members.js';
import { pick, runStatements } from './statements.js';
import {
  ANYTHING,
  because,
  changed,
  constant,
  isAboutCaller,
  isPlainError,
  isSent,
  list,
  madeFrom,
  NIL,
  type Term,
  testsOf,
  type Variables,
} from './terms.js';
import type { Visit } from './visit.js';

export function evaluate(visit: Visit, expr: Expr): Term {
  if (!visit.state) return ANYTHING;
  visit.step();
  const { closure, variables } = visit.frame;
  switch (expr.kind) {
    case 'constant':
      return constant(expr.value);
    case 'name':
      return readName(visit, expr);
    case 'symbol':
    case 'import':
    case 'class':
      return libraryValue(visit, labelled(visit.world.resolve(closure, expr), lastName(expr)));
    case 'super':
      return selfOf(visit) ?? ANYTHING;
    case 'member':
      return readMember(visit, evaluate(visit, expr.object), expr.name);
    case 'index':
      return readIndex(visit, evaluate(visit, expr.object), evaluate(visit, expr.index));
    case 'call':
      return evaluateCall(visit, expr);
    case 'builtin':
      return runBuiltin(
        visit,
        expr.operation,
        expr.args.map((argument) => evaluate(visit, argument)),
      );
    case 'function': {
      for (const { name, value } of expr.captures ?? []) setVariable(visit, name, evaluate(visit, value), true);
      for (let held: Variables | undefined = variables; held; held = held.parent) held.isCaptured = true;
      const ir = closure.file.ir.functions[expr.index] as FunctionIR;
      const inner: Closure = { ...closure, index: expr.index, ir, wraps: undefined };
      return { truth: true, callable: { closure: inner, variables } };
    }
    case 'list':
      return listOf(visit, expr.items);
    case 'map':
      return mapOf(visit, expr);
    case 'concat':
      return joined(expr.parts.map((part) => evaluate(visit, part)));
    case 'binary':
      return operate(visit, expr);
    case 'not':
      return negated(visit, testedValue(visit, expr.value));
    case 'conditional':
      // This is how a parameter's dependency is lowered. The scheme has supplied it already.
      if (expr.test.kind === 'unknown' && expr.test.parts.length === 0 && expr.whenFalse.kind === 'name')
        return evaluate(visit, expr.whenFalse);
      return pick(
        visit,
        evaluate(visit, expr.test),
        () => evaluate(visit, expr.whenTrue),
        () => evaluate(visit, expr.whenFalse),
      );
    case 'assign':
      return assign(visit, expr);
    case 'typed':
      visit.asserted = { value: evaluate(visit, expr.value), type: lastName(expr.type) };
      return typed(visit, visit.asserted.value, expr.type);
    case 'block':
      runStatements(visit, expr.body);
      return evaluate(visit, expr.value);
    case 'address':
      return evaluate(visit, expr.target);
    case 'dereference':
      return evaluate(visit, expr.value);
    case 'unknown':
      // The `ok` of Go's type assertion, which has just been evaluated.
      if (expr.parts.length === 0 && visit.language === 'go') return isOfType(visit.asserted);
      return madeFrom(expr.parts.map((part) => evaluate(visit, part)));
  }
}

/** In Go's `Verify(token) == nil`, what the call gives is its error. */
function testedValue(visit: Visit, expr: Expr): Term {
  const value = evaluate(visit, expr);
  const isCheck = expr.kind === 'call' && /^(?:Compare|Verify|Validate|Check)/.test(lastName(expr));
  if (visit.language !== 'go' || !isCheck || !value.failure) return value;
  const { file, line } = visit.spot;
  return /\)\s*[!=]=\s*nil\b/.test(visit.world.lines(file)[line - 1] ?? '') ? value.failure : value;
}

function isOfType({ value: { constant: value, truth, role, why, path }, type }: Visit['asserted']): Term {
  if (isPlainError(path) && truth) return { truth: type === 'error', why };
  const isError = /Error$/.test(path ?? '');
  const wantsError = /error$/i.test(type);
  if (isError && wantsError) return { truth: path?.toLowerCase().endsWith(type.toLowerCase()) || undefined, why };
  if (isError || (wantsError && role === 'identity')) return { truth: false, why };
  if (value !== undefined) return { truth: value !== null, why };
  return role || truth !== undefined ? { truth, why } : ANYTHING;
}

export function labelled(term: Term, label: string): Term {
  return term.label === label || term.role === 'request' ? term : changed(term, { label });
}

export function selfOf(visit: Visit): Term | undefined {
  for (let held: Variables | undefined = visit.frame.variables; held; held = held.parent)
    if (held.self) return held.self;
  return undefined;
}

function holderOf(visit: Visit, name: string): Variables | undefined {
  let held: Variables | undefined = visit.frame.variables;
  while (held && !held.names.has(name)) held = held.parent;
  return held;
}

export function heldIn(visit: Visit, name: string): Term | undefined {
  const key = holderOf(visit, name)?.names.get(name);
  return key === undefined ? undefined : (visit.state?.store.get(key) ?? NIL);
}

export function setVariable(visit: Visit, name: string, value: Term, declare: boolean): void {
  const holder = (declare ? undefined : holderOf(visit, name)) ?? visit.frame.variables;
  const key = holder.names.get(name) ?? `${holder.id} ${name}`;
  holder.names.set(name, key);
  visit.state?.store.set(key, value);
}

/** The object that a bare name is a member of, in the languages that allow it. */
export function implicitReceiver(visit: Visit, name: string): Term | undefined {
  const { world, frame } = visit;
  const { owner, file } = frame.closure;
  if (!owner || !file.language.semantics.implicitThis || holderOf(visit, name)) return undefined;
  const self = selfOf(visit);
  const made = self?.class ?? owner;
  const [method] = world.methods(made, name);
  const field = world.field(made, name)?.field;
  if (method?.ir.static || field?.static) return world.termOf({ shapes: [made], marks: [] });
  return method || field || world.rules.find(`this.${name}`) ? self : undefined;
}

function readName(visit: Visit, expr: Extract<Expr, { kind: 'name' }>): Term {
  const { name } = expr;
  const held = heldIn(visit, name) ?? (name === 'this' ? selfOf(visit) : undefined);
  if (held) return held;
  const receiver = implicitReceiver(visit, name);
  if (receiver) return readMember(visit, receiver, name);
  const { closure } = visit.frame;
  if (name.startsWith('$') && closure.scope.parent === undefined) return { label: name };
  return libraryValue(visit, labelled(visit.world.resolve(closure, expr), sourceName(name)));
}

export function listOf(visit: Visit, items: readonly Argument[]): Term {
  const values = items.map(({ value, spread }) => ({ term: evaluate(visit, value), spread }));
  if (values.some(({ term, spread }) => spread && !term.items)) return madeFrom(values.map(({ term }) => term));
  return list(values.flatMap(({ term, spread }) => (spread ? (term.items ?? []) : [term])));
}

function mapOf(visit: Visit, { entries: written, type }: Extract<Expr, { kind: 'map' }>): Term {
  const entries = new Map<string, Term>();
  let spread: Term | undefined;
  for (const [position, { key, value }] of written.entries()) {
    const name = key && evaluate(visit, key);
    const term = evaluate(visit, value);
    if (name) entries.set(String(name.constant ?? name.label ?? position), term);
    else if (term.entries) for (const [inner, held] of term.entries) entries.set(inner, held);
    else spread = term;
  }
  if (spread && (spread.role === 'identity' || isSent(spread))) return spread;
  if (spread) entries.set('', spread);
  const shape = type && visit.world.resolve(visit.frame.closure, type).shape;
  return {
    entries,
    key: visit.newKey(),
    truth: entries.size > 0 || type ? true : undefined,
    class: shape?.kind === 'class' ? shape : undefined,
  };
}

/** A text made of parts. A credential stays one behind a prefix, such as `Bearer ` or a cache's. */
export function joined(parts: readonly Term[]): Term {
  if (parts.every((part) => part.constant !== undefined))
    return because(constant(parts.map((part) => part.constant).join('')), testsOf(parts));
  const sent = parts.find(isSent);
  if (sent) return sent;
  const fixed = parts.flatMap((part) => (typeof part.constant === 'string' ? part.constant : [])).join(' ');
  return changed(madeFrom(parts), { label: fixed || undefined });
}

function operate(visit: Visit, { operator, left: first, right: second }: Extract<Expr, { kind: 'binary' }>): Term {
  const left = evaluate(visit, first);
  const evaluateRight = (): Term => evaluate(visit, second);
  const known = (truth: boolean) => (): Term =>
    left.truth === truth ? left : truth ? changed(left, { truth }) : { truth, input: left.input };
  if (operator === '&&') return pick(visit, left, evaluateRight, known(false));
  if (operator === '||' || operator === '??') {
    // `header || ''` is still what the client sent, and `user.roles || []` still the caller's roles.
    const isFallback =
      second.kind === 'constant'
        ? !second.value
        : (second.kind === 'list' && second.items.length === 0) ||
          (second.kind === 'map' && second.entries.length === 0);
    return isFallback && left.role ? left : pick(visit, left, known(true), evaluateRight);
  }
  if (operator === 'instanceof') return isInstance(visit, left, lastName(second));
  const right = evaluateRight();
  if (operator === '==') return compare(visit, left, right);
  if (operator === '!=') return negated(visit, compare(visit, left, right));
  if (operator === 'in') return contains(visit, right, left);
  if (operator === '+')
    return left.items && right.items ? list([...left.items, ...right.items]) : joined([left, right]);
  return order(visit, operator, left, right);
}

function isInstance(visit: Visit, value: Term, type: string): Term {
  if (value.annotations) return constant(/HandlerMethod/.test(type));
  if (value.role !== 'identity') return value.truth === false ? { truth: false, why: value.why } : madeFrom([value]);
  return { truth: /anonymous|guest/i.test(type) !== visit.caller.isMember, why: [visit.test('presence')] };
}

function assign(visit: Visit, { target, value: given, declare }: AssignExpr): Term {
  const isError =
    visit.language === 'go' && target.kind === 'name' && /^(?:e|err\w*|\w+Err\w*)$/.test(sourceName(target.name));
  visit.assigning = isError ? 'error' : undefined;
  const result = evaluate(visit, given);
  const value = isError && given.kind === 'call' && (result.failure || result.role) ? errorOf(result) : result;
  const tests = visit.frame.tests;
  const stored =
    (value.constant !== undefined || value.callable) && tests.some(isAboutCaller) ? because(value, tests) : value;
  const place = target.kind === 'dereference' ? target.value : target;
  if (place.kind === 'name') {
    const receiver = declare ? undefined : implicitReceiver(visit, place.name);
    if (receiver) writeMember(visit, receiver, place.name, stored);
    else setVariable(visit, place.name, stored, declare === true);
  } else if (place.kind === 'member') writeMember(visit, evaluate(visit, place.object), place.name, stored);
  else if (place.kind === 'index') {
    const holder = evaluate(visit, place.object);
    const key = evaluate(visit, place.index).constant;
    if (key !== undefined) writeMember(visit, holder, String(key), stored);
  }
  return value;
}

/** Gives a declared class to a value that has none, so that its methods can be followed. */
export function typed(visit: Visit, value: Term, type: Expr): Term {
  if (value.class || value.constant !== undefined || value.callable || value.items || value.role === 'next')
    return value;
  const { shape, path } = visit.world.resolve(visit.frame.closure, type);
  if (shape?.kind !== 'class')
    return path && !value.path && !value.role && !isPrincipalName(path) ? { ...value, path } : value;
  if (value.role === 'request' || shape.parts[0]?.ir.enumeration) return value;
  return { ...value, class: shape };
}
