import type { Expr, FunctionIR } from '../../ir/ir.js';
import { GETTER } from '../../ir/ir.js';
import { runOperation } from '../builtins/run.js';
import { evaluateArguments } from '../calls/arguments.js';
import { initialiseClass, makeClass, newInstance } from '../calls/classes.js';
import { evaluateCall, superOf } from '../calls/dispatch.js';
import { asText, callHook } from '../calls/hooks.js';
import { runDueListeners } from '../calls/listeners.js';
import { importValue, readName, symbolValue } from '../resolution/names.js';
import { applyType } from '../resolution/types.js';
import { builtHere } from '../sinks/placement.js';
import { type HeapObject, read, UNSET } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { addressOf, dereferenced, followed, isAddress } from '../values/addresses.js';
import { addContent, deepMarksOfAll, elementOf, fieldsOf, KEYS, newList, REST, SIZE } from '../values/containers.js';
import { shareAll, stored } from '../values/copies.js';
import { awaited } from '../values/facts.js';
import { joinMarks } from '../values/marks.js';
import { concatenate } from '../values/text.js';
import {
  type Closure,
  constantValue,
  join,
  NOTHING,
  NULL,
  objectsOf,
  opaque,
  SOME_CONSTANT,
  shaped,
  unknownMark,
  unknownValue,
  type Value,
  whereSet,
} from '../values/values.js';
import { addUnderAnyKey, writeIndex, writeMember } from '../values/writes.js';
import { evaluateAssignment, isLiteral } from './assignments.js';
import { branchOn, guardedMarks } from './guards.js';
import { orNull, readIndex, readMember, usable } from './members.js';
import { evaluateBinary, negate } from './operators.js';
import { execute } from './statements.js';

export { assign } from './assignments.js';

export function evaluate(machine: Machine, expr: Expr): Value {
  if (expr.kind === 'constant') return expr.symbol ? shaped(expr) : constantValue(expr.value);
  machine.enter();
  const value = evaluateKind(machine, expr);
  if (machine.root.listeners?.due.size) runDueListeners(machine, machine.root.listeners);
  machine.leave();
  const isPlace = expr.kind === 'name' || expr.kind === 'member' || expr.kind === 'index';
  return isPlace && machine.frame.file.language.semantics.references ? followed(value) : value;
}

function evaluateKind(machine: Machine, expr: Exclude<Expr, { kind: 'constant' }>): Value {
  const { frame } = machine;
  switch (expr.kind) {
    case 'name':
      return readName(machine, expr.name);
    case 'symbol':
      return symbolValue(machine, expr.name, frame.file);
    case 'import':
      return importValue(machine, expr.specifier, frame.file) ?? unknownValue(`${expr.specifier}, which was not found`);
    case 'super':
      return superOf(machine).self;
    case 'member': {
      frame.at = expr.at;
      const holder = evaluate(machine, expr.object);
      frame.at = expr.at;
      const member = readMember(machine, holder, expr.name);
      // A method that is taken as a value may be bound to a copy of its struct.
      if (member.shapes[0]?.kind === 'function' && objectsOf(holder).some(({ byValue }) => byValue))
        shareAll(machine, holder);
      return orNull(machine, holder, holder.shapes.some(isAddress) ? boundToPointer(member, holder) : member);
    }
    case 'index': {
      frame.at = expr.at;
      const [holder, key] = [evaluate(machine, expr.object), evaluate(machine, expr.index)];
      const { hooks } = frame.file.language.semantics;
      const hook = expr.field ? undefined : hooks?.getItem;
      return orNull(
        machine,
        holder,
        callHook(machine, holder, hook, [key], (rest) => readIndex(machine, rest, key)),
      );
    }
    case 'call':
      return expr.awaited ? awaited(evaluateCall(machine, expr)) : evaluateCall(machine, expr);
    case 'builtin': {
      const [receiver, ...args] = evaluateAll(machine, expr.args);
      frame.at = expr.at;
      const call = machine.call(expr.operation, args, receiver);
      return runOperation(machine, expr.operation, call) ?? opaque(deepMarksOfAll([receiver ?? NULL, ...args]));
    }
    case 'function': {
      const { file } = frame;
      const scope = expr.captures ? machine.heap.scope(file, frame.scope) : frame.scope;
      for (const { name, value } of expr.captures ?? [])
        machine.heap.set(scope, name, stored(machine, evaluate(machine, value)));
      frame.scope.captured = true;
      scope.captured = true;
      const closure: Closure = {
        kind: 'function',
        file,
        index: expr.index,
        ir: file.ir.functions[expr.index] as FunctionIR,
        scope,
      };
      machine.root.created.push(closure);
      return shaped(closure);
    }
    case 'class': {
      const made = makeClass(machine, [{ index: expr.index, scope: frame.scope }]);
      machine.root.created.push(made);
      if (frame.file.language.semantics.runsModules && frame.index > 0) initialiseClass(machine, made);
      return shaped(made);
    }
    case 'list': {
      const { args, rest } = evaluateArguments(machine, expr.items);
      const isFresh = expr.items.every(({ value }) => isLiteral(value));
      const list = newList(
        machine,
        isFresh ? args : args.map((item) => stored(machine, item)),
        rest && stored(machine, rest),
      );
      list.byValue = expr.byValue === true;
      return shaped(list);
    }
    case 'map':
      return evaluateMap(machine, expr);
    case 'concat': {
      const parts = expr.parts.map((part) => asText(machine, evaluate(machine, part)));
      return builtHere(machine, concatenate(parts), parts);
    }
    case 'binary':
      return evaluateBinary(machine, expr);
    case 'not':
      return negate(machine, evaluate(machine, expr.value));
    case 'conditional':
      return branchOn(machine, evaluate(machine, expr.test), (truth) => {
        // What the test vouches for is forgotten where the branches meet, so the value takes it along.
        const value = evaluate(machine, truth ? expr.whenTrue : expr.whenFalse);
        const marks = guardedMarks(machine, value.marks);
        return marks === value.marks ? value : { ...value, marks };
      });
    case 'assign':
      return evaluateAssignment(machine, expr);
    case 'typed': {
      const value = evaluate(machine, expr.value);
      const { at } = frame;
      const type = evaluate(machine, expr.type);
      frame.at = at;
      return applyType(machine, type, value);
    }
    case 'block':
      frame.nesting++;
      execute(machine, expr.body);
      frame.nesting--;
      return machine.live ? evaluate(machine, expr.value) : NOTHING;
    case 'address':
      return addressOf(machine, expr.target);
    case 'dereference':
      return dereferenced(machine, evaluate(machine, expr.value));
    case 'unknown':
      return opaque(
        joinMarks(deepMarksOfAll(evaluateAll(machine, expr.parts)), [unknownMark('code that is not modelled')]),
      );
  }
}

/** A method that is taken through a pointer acts on whatever that points at when it is called. */
function boundToPointer(member: Value, pointer: Value): Value {
  const shapes = member.shapes.map((shape) =>
    shape.kind === 'function' && shape.self ? { ...shape, self: join(shape.self, pointer) } : shape,
  );
  return { ...member, shapes };
}

function evaluateAll(machine: Machine, exprs: readonly Expr[]): Value[] {
  return exprs.map((expr) => evaluate(machine, expr));
}

function evaluateMap(machine: Machine, expr: Extract<Expr, { kind: 'map' }>): Value {
  const [type] = expr.type ? evaluate(machine, expr.type).shapes : [];
  let object: HeapObject;
  if (type?.kind === 'class') object = newInstance(machine, type, false);
  else if (type?.kind === 'object' && type.symbol?.described) object = machine.heap.object('library', type.symbol);
  else object = machine.heap.object('map');
  // A named map or slice is written as a struct is, and holds its value in a field that no source can spell.
  const isStruct = !object.class?.parts.some(({ ir }) => ir.fields[0]?.name.startsWith('#'));
  object.byValue = expr.byValue === true && object.form !== 'library' && isStruct;
  for (const entry of expr.entries) {
    const key = entry.key && evaluate(machine, entry.key);
    const value = evaluate(machine, entry.value);
    if (key) writeIndex(machine, shaped(object), key, isLiteral(entry.value) ? value : stored(machine, value));
    else copyFields(machine, object, value);
  }
  return shaped(object);
}

/** Copies the fields of `source` over those of `target`. With `whole`, a list's length too. */
export function copyFields(machine: Machine, target: HeapObject, source: Value, whole = false): void {
  const value = usable(source);
  const certain = value.shapes.length === 1 && followed(source).shapes.length === 1;
  const set = (name: string, given: Value): void => {
    const field = stored(machine, given);
    const old = (): Value => read(target, name) ?? UNSET;
    const next = certain ? whereSet(field, old) : join(old(), field);
    if (target.form === 'list' && whole) machine.heap.set(target, name, next);
    else writeMember(machine, shaped(target), name, next);
  };
  for (const shape of value.shapes) {
    const holder = shape.kind === 'module' ? shape.scope : shape.kind === 'object' ? shape : undefined;
    for (const [name, field] of holder ? fieldsOf(holder) : []) set(name, field);
    for (const name of holder?.cells?.keys() ?? [])
      if (name.startsWith(GETTER))
        set(name.slice(GETTER.length), readMember(machine, shaped(shape), name.slice(GETTER.length)));
    const [rest, keys] = [REST, KEYS].map((special) => holder && read(holder, special));
    if (rest) addUnderAnyKey(machine, target, rest, keys ?? SOME_CONSTANT);
    if (keys) addContent(machine, target, keys, KEYS);
    if (holder && whole && target.form === 'list')
      machine.heap.set(target, SIZE, (certain && read(holder, SIZE)) || SOME_CONSTANT);
    const isUnlisted =
      shape.kind === 'object'
        ? (shape.open || shape.form === 'library') && shape.path === undefined
        : shape.kind === 'opaque';
    if (isUnlisted && value.marks.length === 0)
      addUnderAnyKey(machine, target, elementOf(machine, shaped(shape)), SOME_CONSTANT);
  }
  // The marks keep their key and traits: the copy is still the whole of what was sent.
  if (value.marks.length > 0) addUnderAnyKey(machine, target, opaque(value.marks), opaque(value.marks));
}
