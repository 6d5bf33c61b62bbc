// From a call's arguments to the words of the command that it runs.

import type { Word } from '../../command-lines/roles.js';
import type { SinkRule } from '../../rules/schema.js';
import type { Call } from '../calls/call.js';
import { usable } from '../interpreter/members.js';
import { chosenArguments } from '../libraries/conditions.js';
import { type HeapObject, read } from '../state/heap.js';
import { fieldsOf, itemsOf, REST } from '../values/containers.js';
import { skeletonOf } from '../values/text.js';
import {
  HOLE,
  isConstant,
  isNull,
  join,
  NOTHING,
  objectsOf,
  opaque,
  type Shape,
  shaped,
  type Value,
} from '../values/values.js';

export interface CommandWord extends Word {
  value: Value;
}

/** Lists in lists, as in `spawn(program, [flags, files])`, are spread this deep. */
const LIST_DEPTH = 3;

export function isList(shape: Shape): shape is HeapObject {
  return shape.kind === 'object' && shape.form === 'list';
}

/** Options, an environment and a callback stand among the words in some languages. */
function isWord(shape: Shape): boolean {
  return !isNull(shape) && shape.kind !== 'function' && !(shape.kind === 'object' && shape.form === 'map');
}

function wordOf(value: Value, many: boolean): CommandWord {
  const texts = value.shapes.map((shape) => skeletonOf(shaped(shape)));
  return { value, many, texts: value.marks.length > 0 && value.shapes.every(isConstant) ? [...texts, HOLE] : texts };
}

/** The words that a value stands for. Where it may be several lists, their items are joined place by place. */
export function wordsIn(given: Value, many = false, depth = 0): CommandWord[] {
  const value = usable(given);
  const lists = depth < LIST_DEPTH ? value.shapes.filter(isList) : [];
  const others = value.shapes.filter((shape) => isWord(shape) && !lists.includes(shape as HeapObject));
  const choices = lists.map((list) => {
    const items = itemsOf(list);
    const rest = items ? undefined : read(list, REST);
    const listed = items ?? fieldsOf(list).map(([, item]) => item);
    const words = [
      ...listed.flatMap((item) => wordsIn(item, many, depth + 1)),
      ...(rest ? wordsIn(rest, true, depth + 1) : []),
    ];
    return others.length === 0 && value.marks.length > 0 ? [...words, wordOf(opaque(value.marks), true)] : words;
  });
  if (others.length > 0) choices.push([wordOf({ shapes: others, marks: value.marks }, many)]);
  return choices.length > 0 ? choices.reduce(eitherWords) : [];
}

function eitherWords(left: CommandWord[], right: CommandWord[]): CommandWord[] {
  return Array.from({ length: Math.max(left.length, right.length) }, (_, index) => {
    const [one, other] = [left[index], right[index]];
    return wordOf(join(one?.value ?? NOTHING, other?.value ?? NOTHING), Boolean(one?.many || other?.many));
  });
}

/** The arguments that a rule takes for words. Named arguments are options unless the rule lists them. */
export function wordArguments(rule: SinkRule, call: Call): { values: Value[]; rest: Value | undefined } {
  if (rule.argument.includes('all')) return { values: call.args.slice(rule.words?.from ?? 0), rest: call.rest };
  const values = chosenArguments({ ...call, rest: undefined }, rule.argument);
  return { values, rest: values.length < rule.argument.filter(Number.isInteger).length ? call.rest : undefined };
}

/** The words that the call gives. `rule.field` names the fields of an object that hold them. */
export function wordsOfCall(rule: SinkRule, call: Call): CommandWord[] {
  const { values, rest } = wordArguments(rule, call);
  const fields = (rule.field ?? []).flatMap((name) =>
    values.flatMap((value) => objectsOf(usable(value))).flatMap((object) => read(object, name) ?? []),
  );
  const given = fields.length > 0 ? fields : values;
  const words = [...given.flatMap((value) => wordsIn(value)), ...(rest ? wordsIn(rest, true) : [])];
  // The word after the program is only the name that it sees itself under. One of unknown text may be a whole list.
  const hasName = rule.words?.named && given.length > 1 && words[1]?.value.marks.length === 0 && !words[1].many;
  return hasName ? words.toSpliced(1, 1) : words;
}
