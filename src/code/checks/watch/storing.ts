// The ways in which code saves a value: a model's constructor or method, a field of a record, SQL, and the session.

import { argumentsOf, type Call } from '../../flow/calls/call.js';
import { argumentSyntax } from '../../flow/libraries/conditions.js';
import {
  ANY_FIELD,
  noteInSession,
  noteStored,
  storeOf,
  storeOfMarks,
  storeWords,
} from '../../flow/libraries/storage.js';
import { read } from '../../flow/state/heap.js';
import type { Machine } from '../../flow/state/machine.js';
import { noteSharedInput } from '../../flow/state/shared-input.js';
import { fieldsOf, holdsInput, knownItems } from '../../flow/values/containers.js';
import { isInput } from '../../flow/values/marks.js';
import { skeletonOf } from '../../flow/values/text.js';
import { constantOf, objectsOf, textOf, type Value } from '../../flow/values/values.js';
import type { IndexExpr, MemberExpr } from '../../ir/ir.js';
import { lastName } from '../../ir/walk.js';
import { isModel, isModelClass, isStore, WHOLE_BODY } from './records.js';

const SAVES =
  /^(?:create!?|insert\w*|save\w*|update\w*!?|upsert|persist|merge|add|new|fill|forcefill|assign_attributes|(?:get|update|first)_?or_?create|find\w+AndUpdate)$/i;
const RUNS = /^(?:execute\w*|query\w*|run|exec\w*|update|set(?:String|Object))$/i;
const SETS = /^(?:set|put|setAttribute|SetString)$/;
/** Options that hold the values to save, as against the conditions. */
const VALUES = /^(?:data|values|defaults|create|update|\$set)$/;
const CONDITIONS = /^(?:where|filter|select|include)$/;
const INSERT = /^\s*(?:insert|replace)\s+(?:or\s+\w+\s+)?into\s+\S+\s*\(([^()]*)\)\s*values\s*\((.*)\)/is;
const UPDATE = /^\s*update\s+\S+\s+set\s+(.*?)(?:\swhere\s|$)/is;
const PLACEHOLDER = /^(?:\?|%s|\$\d+|[:@]\w+|%\(\w+\)s)$/;

export function mayStore(name: string): boolean {
  return SAVES.test(name) || RUNS.test(name) || SETS.test(name) || /^[A-Z]/.test(name);
}

export function watchStoring(machine: Machine, call: Call, callee: Value): void {
  const { name, args, syntax } = call;
  if (!syntax || !machine.root.entry || !holdsInput(argumentsOf(call), 3)) return;
  if (SETS.test(name) && args[1]) noteInSession(machine, argumentSyntax(call, 'receiver'), textOf(args[0]), args[1]);
  if (RUNS.test(name) && watchQuery(machine, call)) return;
  const receiver = argumentSyntax(call, 'receiver');
  if (!isModel(machine, callee, call) && !(SAVES.test(name) && receiver && isStore(receiver, call))) return;
  const store = [...storeOf(call), ...storeOfMarks(call.receiver?.marks ?? [])];
  const save = ([field, value]: [string, Value]): void => {
    if (VALUES.test(field)) saveWhole(value);
    else if (!CONDITIONS.test(field)) noteStored(machine, store, field, value);
  };
  const saveWhole = (value: Value): void => {
    for (const object of objectsOf(value)) {
      if (object.class) store.push(...storeWords(object.class.name));
      if (object.form === 'map' || object.class) for (const field of fieldsOf(object)) save(field);
    }
    const isForm =
      objectsOf(value).some((object) => object.class) || value.marks.some(({ key }) => WHOLE_BODY.test(key));
    if (isForm) noteStored(machine, store, ANY_FIELD, value);
  };
  for (const field of call.named) save(field);
  // Before the values, a map is the condition.
  const last =
    args.length > 1 &&
    /^(?:update(?:One|Many)?|find\w+AndUpdate)$/.test(name) &&
    !args[1]?.shapes.some((shape) => shape.kind === 'object' && read(shape, 'where'));
  for (const value of last ? args.slice(1, 2) : args.slice(0, 1)) saveWhole(value);
}

/** Whether the call runs SQL that writes. Values that are joined into its text are an injection, and found as that. */
function watchQuery(machine: Machine, call: Call): boolean {
  const prepared = objectsOf(call.receiver).flatMap(({ made }) => made?.args.slice(0, 1) ?? []);
  const text = [...call.args, ...prepared].find((value) => /^\s*(?:insert|replace|update)\s/i.test(skeletonOf(value)));
  if (!text) return false;
  const given = call.args.slice(call.args.indexOf(text) + 1);
  // A statement need not name its columns.
  for (const value of given) noteSharedInput(machine, storeOf(call).join(), value, 'a record');
  const position = call.name.startsWith('set') ? constantOf(given[0]) : undefined;
  const bound = knownItems(given[0]) ?? given;
  for (const [index, [column, placeholder]] of columnsOf(skeletonOf(text)).entries()) {
    const byName = objectsOf(given[0]).map(
      (map) => read(map, placeholder.replace(/^[:@]|^%\(|\)s$/g, '')) ?? read(map, placeholder),
    );
    const value = position === undefined ? (byName.find(Boolean) ?? bound[index]) : position === index + 1 && given[1];
    if (value) noteStored(machine, storeOf(call), column, value);
  }
  return true;
}

/** Each column that is given a placeholder, in order. */
function columnsOf(query: string): [string, string][] {
  const [, names, values = ''] = INSERT.exec(query) ?? [];
  const pairs = names
    ? names.split(',').map((name, index) => [name, values.split(',')[index] ?? ''])
    : (UPDATE.exec(query)?.[1] ?? '').split(',').map((pair) => pair.split('='));
  return pairs.flatMap(([name = '', value = '']): [string, string][] =>
    PLACEHOLDER.test(value.trim()) ? [[name.replace(/\W/g, ''), value.trim()]] : [],
  );
}

export function watchStoringWrite(
  machine: Machine,
  target: MemberExpr | IndexExpr,
  holder: Value,
  value: Value,
  key?: Value,
): void {
  const field = target.kind === 'member' ? target.name : textOf(key);
  if (!field || !value.marks.some(isInput)) return;
  noteInSession(machine, target.object, field, value);
  const classes = objectsOf(holder).flatMap((object) => object.class ?? []);
  const isRecord =
    holder.marks.some(({ origin }) => origin === 'stored') || classes.some((made) => isModelClass(machine, made));
  const names = [lastName(target.object), ...classes.map(({ name }) => name)];
  if (isRecord) noteStored(machine, [...storeOfMarks(holder.marks), ...names.flatMap(storeWords)], field, value);
}
