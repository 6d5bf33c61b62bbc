import { watchWrite } from '../checks/watch/watch.js';
import { sourceName } from '../ir/builder.js';
import type { AssignExpr, Expr, FunctionIR } from '../ir/ir.js';
import { lastName } from '../ir/walk.js';
import { runOperation } from './builtins/run.js';
import { makeClass, newInstance } from './classes.js';
import { addContent, deepMarksOfAll, elementOf, fieldsOf, KEYS, listValue, REST } from './containers.js';
import { evaluateArguments, evaluateCall, superOf } from './dispatch.js';
import { branchOn, guardedMarks } from './guards.js';
import { type HeapObject, read } from './heap.js';
import { sourceValue } from './library-symbols.js';
import { runDueListeners } from './listeners.js';
import type { Machine } from './machine.js';
import { joinMarks } from './marks.js';
import { readIndex, readMember, usable, writeIndex, writeMember } from './members.js';
import { cellOfName, importValue, readName, symbolValue, writeName } from './names.js';
import { evaluateBinary, negate } from './operators.js';
import { execute } from './statements.js';
import { concatenate } from './text.js';
import { applyType } from './types.js';
import {
  type Closure,
  constantValue,
  isPrimitive,
  join,
  joinAll,
  NOTHING,
  NULL,
  opaque,
  shaped,
  unknownMark,
  unknownValue,
  type Value,
} from './values.js';

export function evaluate(machine: Machine, expr: Expr): Value {
  if (expr.kind === 'constant') return constantValue(expr.value);
  machine.enter();
  const value = evaluateKind(machine, expr);
  if (machine.root.listeners?.due.size) runDueListeners(machine, machine.root.listeners);
  machine.leave();
  return value;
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
      return readMember(machine, holder, expr.name);
    }
    case 'index': {
      frame.at = expr.at;
      return readIndex(machine, evaluate(machine, expr.object), evaluate(machine, expr.index));
    }
    case 'call':
      return evaluateCall(machine, expr);
    case 'builtin': {
      const [receiver, ...args] = evaluateAll(machine, expr.args);
      frame.at = expr.at;
      const call = machine.call(expr.operation, args, receiver);
      return runOperation(machine, expr.operation, call) ?? opaque(deepMarksOfAll([receiver ?? NULL, ...args]));
    }
    case 'function': {
      const { file, scope } = frame;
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
      return shaped(made);
    }
    case 'list': {
      const { args, rest } = evaluateArguments(machine, expr.items);
      return listValue(machine, args, rest);
    }
    case 'map':
      return evaluateMap(machine, expr);
    case 'concat':
      return concatenate(evaluateAll(machine, expr.parts));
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
      return usable(evaluate(machine, expr.value));
    case 'unknown':
      return opaque(
        joinMarks(deepMarksOfAll(evaluateAll(machine, expr.parts)), [unknownMark('code that is not modelled')]),
      );
  }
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
  for (const entry of expr.entries) {
    const key = entry.key && evaluate(machine, entry.key);
    const value = evaluate(machine, entry.value);
    if (key) writeIndex(machine, shaped(object), key, value);
    else copyFields(machine, object, value);
  }
  return shaped(object);
}

/** Copies the fields of `source` over those of `target`. */
export function copyFields(machine: Machine, target: HeapObject, source: Value): void {
  const value = usable(source);
  const certain = value.shapes.length === 1;
  for (const shape of value.shapes) {
    const holder = shape.kind === 'module' ? shape.scope : shape.kind === 'object' ? shape : undefined;
    for (const [name, field] of holder ? fieldsOf(holder) : []) {
      machine.heap.set(target, name, certain ? field : join(read(target, name) ?? NULL, field));
    }
    for (const special of [REST, KEYS]) {
      const content = holder && read(holder, special);
      if (content) addContent(machine, target, content, special);
    }
    if (shape.kind === 'object' && shape.open && value.marks.length === 0 && shape.path === undefined) {
      addContent(machine, target, elementOf(machine, shaped(shape)));
    }
  }
  // The marks keep their key and traits: the copy is still the whole of what was sent.
  if (value.marks.length > 0) addContent(machine, target, opaque(value.marks));
}

function evaluateAssignment(machine: Machine, expr: AssignExpr): Value {
  const { frame } = machine;
  let value = evaluate(machine, expr.value);
  if (!machine.live) return NOTHING;
  frame.at = expr.at;
  const source =
    expr.target.kind === 'name' ? machine.rules.variableSources.get(sourceName(expr.target.name)) : undefined;
  if (source) value = sourceValue(machine, source, lastName(expr.target));
  assign(machine, expr.target, value, expr.declare === true);
  return value;
}

export function assign(machine: Machine, target: Expr, given: Value, declare = false): void {
  const { frame } = machine;
  const name = given.marks.length > 0 ? lastName(target) : '';
  const value = name ? machine.noted(given, () => `assigned to ${name}`) : given;
  switch (target.kind) {
    case 'name':
      writeName(machine, target.name, value, declare);
      return;
    case 'member': {
      const holder = evaluate(machine, target.object);
      frame.at = target.at;
      watchWrite(machine, target, holder, value);
      writeMember(machine, holder, target.name, value);
      return;
    }
    case 'index': {
      const [holder, key] = [evaluate(machine, target.object), evaluate(machine, target.index)];
      frame.at = target.at;
      watchWrite(machine, target, holder, value, key);
      writeIndex(machine, holder, key, value);
      // A variable of unknown type has no cells, so what is put into it has to become its own.
      if (target.object.kind === 'name' && holder.shapes.every(isPrimitive)) {
        writeName(machine, target.object.name, join(holder, opaque(deepMarksOfAll([value]))), false);
      }
      return;
    }
    case 'dereference':
      storeThrough(machine, evaluate(machine, target.value), value);
  }
}

function storeThrough(machine: Machine, pointer: Value, value: Value): void {
  for (const shape of pointer.shapes) {
    if (shape.kind === 'address') {
      machine.heap.write(shape.cell, pointer.shapes.length === 1 ? value : joinAll([shape.cell.value ?? NULL, value]));
    } else if (shape.kind === 'object') copyFields(machine, shape, value);
  }
}

function addressOf(machine: Machine, target: Expr): Value {
  const value = evaluate(machine, target);
  if (target.kind === 'name') {
    const cell = cellOfName(machine, target.name);
    return cell ? shaped({ kind: 'address', cell }) : value;
  }
  if (target.kind !== 'member' || !value.shapes.every(isPrimitive)) return value;
  const [holder] = usable(evaluate(machine, target.object)).shapes;
  if (holder?.kind !== 'object') return value;
  machine.heap.set(holder, target.name, value);
  return shaped({ kind: 'address', cell: machine.heap.cell(holder, target.name) });
}
