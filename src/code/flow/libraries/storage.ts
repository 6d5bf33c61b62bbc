// Input that is written to a record's field or to the session, and the reads that may bring it back. Each half is
// recorded where it is seen, and the two are joined once all files are done.

import type { Expr } from '../../ir/ir.js';
import { constantText, dottedName, lastName } from '../../ir/walk.js';
import { remembering, wordsOf } from '../../names/words.js';
import type { Call } from '../calls/call.js';
import { NO_DEFENCE } from '../defences/defence.js';
import { guardedMarks } from '../interpreter/guards.js';
import type { Hit, PathStep } from '../recorder.js';
import { unsureness } from '../sinks/possible-defences.js';
import { pathOf } from '../sinks/sinks.js';
import type { Machine } from '../state/machine.js';
import { noteSharedInput } from '../state/shared-input.js';
import { plainKey } from '../values/keys.js';
import { isInput, type Mark, TRAIT } from '../values/marks.js';
import { skeletonOf } from '../values/text.js';
import { objectsOf, type Value } from '../values/values.js';

/** Any field of its store, as when a whole form is saved. */
export const ANY_FIELD = '*';
const SESSION = 'session';

export interface StoredWrite {
  /** The words that name its model or table. There are none where that is not known. */
  store: string[];
  field: string;
  source: string;
  steps: PathStep[];
}

export interface StoredRead {
  store: string[];
  fields: string[];
  hit: Hit;
}

const SAYS_NOTHING = new Set(
  `this self db database prisma orm em repo repository dao mapper service manager objects model query collection table
  conn connection cursor cur client pool stmt statement get new row record result item data entity find first all one`.split(
    /\s+/,
  ),
);

export const storeWords = remembering((name): string[] =>
  wordsOf(name)
    .split('_')
    .filter((word) => word.length > 2 && !SAYS_NOTHING.has(word))
    .map((word) => word.replace(/ies$/, 'y').replace(/e?s$|e$/, '')),
);

export const fieldName = remembering((name) =>
  wordsOf(name)
    .replace(/^[gs]et_/, '')
    .replaceAll('_', ''),
);

const TABLE = /\b(?:from|into|update)\s+[`"[]?(\w+)/i;

/** What a query names: its table, or else its receiver. */
export function storeOf(call: Call): string[] {
  const earlier = objectsOf(call.receiver).flatMap((object) => [object.made, object.parent?.made]);
  const queries = [call, ...earlier].flatMap((each) => each?.args.slice(0, 2).map(skeletonOf) ?? []);
  const table = queries.map((query) => TABLE.exec(query)?.[1]).find(Boolean);
  const callee = call.syntax?.callee;
  const named = callee?.kind === 'member' ? rootName(callee.object) : callee ? lastName(callee) : '';
  const made = objectsOf(call.receiver).map((object) => object.class?.name ?? object.parent?.class?.name ?? '');
  return table ? storeWords(table) : [named, ...made].flatMap(storeWords);
}

/** In `db.person.where(…)`, all that stands before the first call. */
function rootName(expr: Expr): string {
  if (expr.kind !== 'call') return dottedName(expr);
  const given = expr.args.slice(0, 1).map(({ value }) => constantText(value) ?? lastName(value));
  const inner = expr.callee.kind === 'member' ? rootName(expr.callee.object) : '';
  return storeWords(inner).length > 0 ? inner : given.join();
}

export function storeOfMarks(marks: readonly Mark[]): string[] {
  return marks.flatMap(({ origin, step }) => {
    let first = origin === 'stored' ? step : undefined;
    while (first && !first.store) first = first.previous;
    return first?.store ?? [];
  });
}

export function noteStored(machine: Machine, store: readonly string[], field: string, value: Value): void {
  if (!machine.root.entry || /(?:^|_)(?:id|pk|uuid)$/.test(wordsOf(field))) return;
  const isRaw = (mark: Mark): boolean =>
    mark.origin === 'request' &&
    !(mark.traits & (TRAIT.number | TRAIT.guessed | TRAIT.fixed_host)) &&
    mark.clears === 0 &&
    mark.defence === NO_DEFENCE &&
    unsureness(machine, mark) === 0 &&
    !machine.rules.notInput.some(({ matches }) => machine.rules.matches(matches, plainKey(mark.key)));
  const mark = value.marks.some(isInput) ? guardedMarks(machine, value.marks).find(isRaw) : undefined;
  if (!mark) return;
  noteSharedInput(machine, field, value, store.includes(SESSION) ? 'shared state' : 'a record');
  const { file, at } = machine.frame;
  const note = field === ANY_FIELD ? 'stored whole' : `stored as ${field}`;
  const steps = pathOf(machine, { file: file.path, at, note, previous: mark.step });
  const name = field === ANY_FIELD ? field : fieldName(field);
  machine.recorder.store({ store: [...store], field: name, source: mark.label, steps });
}

export function noteInSession(machine: Machine, holder: Expr | undefined, key: string | undefined, value: Value): void {
  if (holder && key && /session$/i.test(lastName(holder))) noteStored(machine, [SESSION], key, value);
}

/** The fields that the mark may have been read from, if it was read from a store. */
export function readOf(mark: Mark): Pick<StoredRead, 'store' | 'fields'> | undefined {
  const key = plainKey(mark.key);
  const inSession = mark.origin === 'unknown' ? /session\b(?:\(\))?(.*)/i.exec(key)?.[1] : undefined;
  if (mark.origin !== 'stored' && !inSession) return undefined;
  const path = inSession ?? key.slice(mark.label.length);
  const picked = path.matchAll(
    /\.(?:(?:get(?:String|Object|Attribute)?|fetch|pluck|value)\((\w+)|(\w+)(?:\(\))?(?=\.|$))/g,
  );
  const fields = Array.from(picked, ([, argument, member]) => fieldName(argument ?? member ?? ''));
  return fields.length > 0 ? { store: inSession ? [SESSION] : storeOfMarks([mark]), fields } : undefined;
}
