// What a request may put into a stored record: a password as it was typed, or whichever fields it likes.

import { argumentsOf, type Call } from '../../flow/calls/call.js';
import { ancestryOf, findField } from '../../flow/calls/classes.js';
import { read } from '../../flow/state/heap.js';
import type { Machine } from '../../flow/state/machine.js';
import { REST } from '../../flow/values/containers.js';
import { type Mark, TRAIT } from '../../flow/values/marks.js';
import { objectsOf, type ProjectClass, type Shape, type Value } from '../../flow/values/values.js';
import type { Expr } from '../../ir/ir.js';
import { dottedName, lastName } from '../../ir/walk.js';
import { topicsOfBody } from '../../topics/clauses.js';
import { TOPIC } from '../../topics/topics.js';
import { notePrivilege } from '../routes/conduct.js';
import { limitOnFields } from './field-limits.js';
import { givenFields } from './fields.js';
import { rawInput, report } from './report.js';

const PASSWORD_FIELD = /^(?:get|user_?)?(?:passw(?:or)?d|pwd|pass)$/i;
const TYPED_PASSWORD = /passw|pwd|\bpass\b/i;
const HASHED = /hash|crypt|digest|md5|sha\d|argon|pbkdf|make_password|derive|\.encode\(@/i;
/** Objects whose `==` hashes the other side. */
const HASHES_TO_COMPARE = /^[BS]Crypt\.Password\b/;
const PRIVILEGE = /^(?:is_?)?(?:admin|staff|superuser)$|^roles?$/i;
/** The access path of a whole body or form, with nothing picked from it. */
export const WHOLE_BODY =
  /(?:body|json|data|form|POST|payload|media|all|input|_request)(?:\(\w*\))?(?:\.(?:to_dict|dict|loads|parse|copy)(?:\([^()]*\))?)*$/i;
const STORES =
  /^(?:create|insert|insert_?one|save|update|update_?(?:one|many|attributes)|find\w+AndUpdate|upsert|build|fill|forceFill|forceCreate|bulkCreate)$/i;
const LOOKS_UP = /^(?:filter_by|filter|find_?one(?:_?by)?|findFirst|find|where|get)$/i;
const RUNS_QUERY = /^(?:execute\w*|query\w*|run|exec|get|mysqli?_query|prepare\w*)$/i;
const NOT_A_STORE =
  /hash|hmac|cipher|axios|stripe|client|service|session$|context|ctx|config|params|headers|kwargs|Object$/i;
const MODEL_BASE = /(?:\.Model|Document|declarative_base|DeclarativeBase|ActiveRecord\.Base|laravel\.query)$/;
const PASSWORD_QUERY = /^\s*(?:insert|update)\b.*\bpassword\b|^\s*select\b.*\bpassword\W?\s*=/is;

export function mayTouchRecord(name: string): boolean {
  return [STORES, LOOKS_UP, RUNS_QUERY, /^(?:[A-Z]|cls$|setattr$|assign$|equals$)/].some((names) => names.test(name));
}

export function watchRecordCall(machine: Machine, call: Call, callee: Value): void {
  const { name, args, syntax } = call;
  if (!syntax || !argumentsOf(call).some((value) => rawInput(machine, value, 2).length > 0)) return;
  const receiver = syntax.callee.kind === 'member' ? syntax.callee.object : undefined;
  const [first, second] = args;
  if (name === 'equals' && receiver && call.receiver && first && syntax.args[0])
    watchComparison(machine, receiver, syntax.args[0].value, call.receiver, first);
  else if (name === 'setattr' && second) {
    const key = rawInput(machine, second).find(
      (mark) => /\.(?:keys|items)\b/.test(mark.key) && !/valid|cleaned|^parameter/.test(mark.key),
    );
    const limit = key && limitOnFields(machine, key);
    if (key && limit !== 'schema')
      report(machine, 'mass_assignment', 'names the attribute that is set', key, limit ? { confidence: 'low' } : {});
  } else if (name === 'assign' && first?.marks.some(({ origin }) => origin === 'stored')) watchWholeBody(machine, call);
  else if (isModel(machine, callee, call) || (STORES.test(name) && receiver && isStore(receiver, call))) {
    watchStoredFields(machine, givenFields(call));
    watchWholeBody(machine, call);
  } else if (LOOKS_UP.test(name)) {
    const mark = typedPassword(machine, givenFields(call));
    if (mark) report(machine, 'clear_password', 'matched against the stored password', mark, { confidence: 'high' });
  }
  if (RUNS_QUERY.test(name)) watchQuery(machine, call);
}

export function isModel(machine: Machine, callee: Value, call: Call): boolean {
  const [shape] = call.receiver ? [] : callee.shapes;
  if (shape?.kind === 'object') return shape.madeBy?.lastName === 'model' || shape.made?.name === 'define';
  return shape?.kind === 'class' && isModelClass(machine, shape);
}

export function isModelClass(machine: Machine, made: ProjectClass): boolean {
  return ancestryOf(machine, made).library.some(({ name }) => MODEL_BASE.test(name));
}

/** The project's own methods are followed instead, and a map's `update` stores nothing. */
export function isStore(receiver: Expr, call: Call): boolean {
  const isOwn = (shape: Shape): boolean =>
    shape.kind === 'object'
      ? shape.form === 'map' || (shape.form === 'instance' && !shape.open)
      : shape.kind === 'module';
  return !call.receiver?.shapes.some(isOwn) && !NOT_A_STORE.test(dottedName(receiver));
}

function watchWholeBody(machine: Machine, call: Call): void {
  const inOptions = givenFields(call).flatMap(([name, value]) => (/^(?:data|\$set)$/.test(name) ? [value] : []));
  const given = [...call.args, ...(call.rest ? [call.rest] : []), ...inOptions];
  const spread = given.flatMap(objectsOf).flatMap((object) => (object.form === 'map' && read(object, REST)) || []);
  const mark = [...given, ...spread]
    .filter((value) => objectsOf(value).every((object) => !object.class))
    .flatMap((value) => rawInput(machine, value))
    .find(({ key, traits }) => !(traits & TRAIT.part) && WHOLE_BODY.test(key) && !/valid|cleaned|^parameter/.test(key));
  const classes = (call.receiver?.shapes ?? []).flatMap((shape) =>
    shape.kind === 'class' ? shape : shape.kind === 'object' ? (shape.class ?? []) : [],
  );
  const declares = (field: string): boolean => classes.some((made) => findField(machine, made, field));
  // Eloquent fills only the fields that a model lists, unless it is forced or the model lists those that it guards.
  const isListed = machine.frame.file.languageName === 'php' && !call.name.startsWith('force') && !declares('guarded');
  if (!mark || (isListed && declares('fillable'))) return;
  const limit = limitOnFields(machine, mark);
  if (limit === 'schema') return;
  const isDoubted = isListed || limit !== undefined;
  report(machine, 'mass_assignment', `passed whole to ${call.name}`, mark, isDoubted ? { confidence: 'low' } : {});
}

function watchStoredFields(machine: Machine, fields: [string, Value][]): void {
  const password = typedPassword(machine, fields);
  if (password) report(machine, 'clear_password', 'stored as it was typed', password);
  for (const [name, value] of fields) if (PRIVILEGE.test(name)) notePrivilege(machine, name, value);
}

function typedPassword(machine: Machine, fields: [string, Value][]): Mark | undefined {
  return fields
    .flatMap(([name, value]) => (PASSWORD_FIELD.test(name) ? rawInput(machine, value) : []))
    .find(({ key }) => key !== '' && !HASHED.test(key));
}

function watchQuery(machine: Machine, call: Call): void {
  const textIn = (shape: Shape): string =>
    shape.kind === 'text' ? shape.skeleton : shape.kind === 'constant' ? String(shape.value) : '';
  const query = call.args.flatMap(({ shapes }) => shapes.map(textIn)).find((text) => PASSWORD_QUERY.test(text));
  if (!query || /md5|sha\d|crypt|password\(/i.test(query)) return;
  const marks = argumentsOf(call).flatMap((value) => rawInput(machine, value, 2));
  const mark = marks.find(({ key }) => TYPED_PASSWORD.test(key) && !HASHED.test(key));
  if (mark) report(machine, 'clear_password', 'put into a query as it was typed', mark);
}

/** `record.password = input`, and `record.role = input`. */
export function watchFieldWrite(machine: Machine, name: string, holder: Value, value: Value): void {
  if (value.marks.length === 0 || !(PASSWORD_FIELD.test(name) || PRIVILEGE.test(name))) return;
  const isSaved =
    holder.marks.some(({ origin }) => origin === 'stored') || topicsOfBody(machine.frame.ir) & TOPIC.writes;
  if (isSaved) watchStoredFields(machine, [[name, value]]);
}

/** A stored password that equals the typed one was never hashed. */
export function watchComparison(machine: Machine, left: Expr, right: Expr, leftValue: Value, rightValue: Value): void {
  if (leftValue.marks.length === 0 || rightValue.marks.length === 0) return;
  const judge = (stored: Expr, storedValue: Value, typed: Value): void => {
    if (!storedValue.marks.some(({ origin }) => origin === 'stored') || !PASSWORD_FIELD.test(lastName(stored))) return;
    if (objectsOf(storedValue).some(({ symbol }) => HASHES_TO_COMPARE.test(symbol?.name ?? ''))) return;
    const mark = typedPassword(machine, [['password', typed]]);
    if (mark) report(machine, 'clear_password', 'compared with the stored password', mark, { confidence: 'high' });
  };
  judge(left, leftValue, rightValue);
  judge(right, rightValue, leftValue);
}
