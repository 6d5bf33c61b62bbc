// What a sanitiser's, a guard's or a decoder's rule does to the marks of a value.

import { HOLE, RESTART } from '../../ir/partial-text.js';
import type { DefenceKeys, PassRule, SanitizerRule } from '../../rules/schema.js';
import type { Call } from '../calls/call.js';
import { guardedMarks } from '../interpreter/guards.js';
import { chosenArguments } from '../libraries/conditions.js';
import type { Machine } from '../state/machine.js';
import { deepMarksOfAll } from '../values/containers.js';
import {
  changeMark,
  edited,
  joinMarks,
  type Mark,
  NO_MARKS,
  placed,
  sanitised,
  TRAIT,
  withDefence,
  withTraits,
} from '../values/marks.js';
import { skeletonOf } from '../values/text.js';
import { objectsOf, unknownMark, type Value, withMarks } from '../values/values.js';
import {
  ALL_ENTITIES,
  ALL_LACKING,
  asEntities,
  type Defence,
  defenceOfPart,
  facts,
  HINDERED,
  has,
  hindering,
  lacking,
  lacks,
  NO_DEFENCE,
  onlyOf,
} from './defence.js';
import { filledTemplate } from './inline-templates.js';
import { ALONE, ANYWHERE } from './place.js';
import { mayStillBeList } from './reckoning.js';
import { fixesHost } from './url.js';

/** Follows the name of a call that cleans nothing, and whose own sinks answer for what it gives. */
export const JUDGED_APART = ', which is judged on its own';

const ofRules = new WeakMap<DefenceKeys, Defence>();

export function defenceOfRule(rule: DefenceKeys): Defence {
  let defence = ofRules.get(rule);
  if (defence === undefined) {
    const { only, without = '', entities = '', ensures, hinders } = rule;
    defence = (only === undefined ? lacking(without) : onlyOf(only)) | asEntities(entities);
    defence |= facts(...ensures) | hindering(hinders);
    ofRules.set(rule, defence);
  }
  return defence;
}

/** An encoder adds nothing of its own: its result is constant if its arguments are. */
export function isEncoder({ only, without, entities, ensures, template }: SanitizerRule): boolean {
  return (only ?? without ?? entities ?? template) !== undefined || ensures.length > 0;
}

const BRINGS_QUOTES = facts('literal', 'json', 'attribute_value', 'sql_literal', 'shell_word');
const ESCAPES = facts('single_escaped', 'double_escaped', 'sql_escaped', 'sql_doubled');

/** The marks of a result that these rules describe together. Without a `call`, it is a property that is read. */
export function sanitisedBy(
  machine: Machine,
  rules: readonly SanitizerRule[],
  name: string,
  given: readonly Mark[],
  call?: Call,
  template?: Value,
): readonly Mark[] {
  const syntax = rules.find((rule) => rule.template)?.template;
  if (syntax && call) return filledTemplate(machine, syntax, name, given, call, template);
  let marks = given;
  for (const { clears, unrelated, judged } of rules) {
    const doubts = judged.length > 0 ? judgedAt(machine, marks, judged, name) : NO_MARKS;
    const cleared = [...clears, ...unrelated, ...judged];
    const by = judged.length > 0 ? `${name}${JUDGED_APART}` : name;
    if (cleared.length > 0) marks = sanitised(marks, machine.rules.categories.mask(cleared), by);
    marks = joinMarks(marks, unrelated.length > 0 ? [unknownMark(name)] : doubts);
  }
  const added = rules.reduce((all, rule) => all | defenceOfRule(rule), NO_DEFENCE);
  if (rules.some(isEncoder)) {
    const isList = objectsOf(call?.args[0]).some(({ form }) => form === 'list');
    const isAnew = rules.some(({ only }) => only !== undefined);
    marks = edited(guardedMarks(machine, marks)).map((mark) => encoded(mark, added, name, isAnew, isList));
  } else if (added !== NO_DEFENCE) marks = marks.map((mark) => withDefence(mark, mark.defence | added, name));
  for (const { needs } of rules) {
    const isUnfit = ({ origin, traits }: Mark): boolean =>
      origin === 'request' && !(traits & (TRAIT[needs ?? 'text'] | TRAIT.number));
    if (needs && guardedMarks(machine, given).some(isUnfit))
      marks = joinMarks(marks, [unknownMark(`${name}, whose argument may not be ${needs}`)]);
  }
  const spared = call ? rules.flatMap(({ spares = [] }) => chosenArguments(call, spares)) : [];
  return joinMarks(marks, deepMarksOfAll(spared));
}

/** Input that was reported once goes on as a value that nothing vouches for. */
function judgedAt(machine: Machine, marks: readonly Mark[], categories: string[], name: string): readonly Mark[] {
  const others = ~machine.rules.categories.mask(categories);
  const given = marks.filter(({ origin, label }) => origin !== 'unknown' || label !== name);
  return guardedMarks(machine, given).map((mark) => {
    const label = mark.origin === 'unknown' ? mark.label : `${mark.label}, which is judged at ${name}`;
    return { ...mark, origin: 'unknown', step: undefined, clears: mark.clears | others, label };
  });
}

/** With `isAnew`, the encoder's own alphabet is all that is known of the result. */
function encoded(mark: Mark, added: Defence, name: string, isAnew: boolean, isList: boolean): Mark {
  let kept = isAnew ? NO_DEFENCE : has(mark.defence, 'perhaps_undone') ? HINDERED : mark.defence;
  if (added & BRINGS_QUOTES) kept &= ~(lacking('\'"\\') | asEntities('\'"') | ESCAPES | BRINGS_QUOTES);
  if (added & ESCAPES && !lacks(kept, '\'"\n')) kept &= ~lacking('\\');
  if (added & ALL_ENTITIES && !lacks(kept, '<>&"\'')) kept &= ~(lacking('&#;') | facts('shell_word'));
  // Taking tags out brings what stood around them together.
  if (has(added, 'markup') && !lacks(kept, '<')) kept = defenceOfPart(kept) & ~facts('no_dot_dot');
  if (has(added, 'shell_word') && has(mark.defence, 'shell_word')) kept |= facts('shell_word_twice');
  const defended = withDefence(mark, kept | added, name);
  if (has(added, 'file_name'))
    return changeMark(defended, { places: ALONE, traits: mark.traits & ~(TRAIT.fixed_host | TRAIT.normalised) });
  // Given a list, a quoting function writes a whole command.
  const start = isList && has(added, 'shell_word') ? `${HOLE} ` : '';
  // The text around the input went through the encoder too, and opens no quote or tag any more.
  const blank = added & (ALL_ENTITIES | facts('markup')) || isAnew ? /[<>"'`]/g : /["'`]/g;
  const given = mark.origin === 'unknown' && mark.places === ANYWHERE ? [{ before: HOLE, after: '' }] : mark.places;
  const places = given.map(({ before, after }) => ({ before: start + before.replace(blank, '_'), after }));
  return changeMark(defended, { places });
}

/** The marks of what a decoder gives. `restores` names the categories whose escaping it undoes. */
export function decoded(machine: Machine, marks: readonly Mark[], restores: string[], name: string): readonly Mark[] {
  if (restores.length === 0) return marks;
  const restored = machine.rules.categories.mask(restores);
  return edited(guardedMarks(machine, marks)).map((mark) => {
    const left = mark.defence & ~undoneBy(restores, mark.defence);
    const isUndone = left !== mark.defence;
    return changeMark(mark, {
      clears: mark.clears & ~restored,
      traits: mark.traits & ~TRAIT.normalised,
      defence: isUndone ? left | facts('attempted') : left,
      clearedBy: isUndone ? `${mark.clearedBy}, which ${name} then undoes` : mark.clearedBy,
    });
  });
}

function undoneBy(restores: readonly string[], defence: Defence): Defence {
  const only = restores.length === 1 ? restores[0] : 'all';
  // Dropping backslashes brings no new character, but may bring two dots together.
  if (only === 'sql') return ESCAPES | BRINGS_QUOTES | facts('backslash_doubled', 'no_dot_dot', 'script_safe');
  if (only === 'html' && lacks(defence, '&') && (defence & ALL_ENTITIES) === NO_DEFENCE) return NO_DEFENCE;
  return defence | ALL_LACKING;
}

/** The parts of a path that the call joins. A library's name is no part. */
export function segmentsOf({ receiver, args }: Call): Value[] {
  const isPart = receiver?.shapes.every((shape) => shape.kind !== 'module' && (shape.kind !== 'object' || !shape.path));
  return receiver && isPart ? [receiver, ...args] : args;
}

/** The parts, each with its input placed where it stands in the joined path. */
export function joinedAsPath(segments: readonly Value[], joins: NonNullable<PassRule['joins']>): Value[] {
  let left = joins === 'absolute' ? `${HOLE}/` : '';
  return segments.map((segment, position) => {
    const before = left && joins !== 'relative' && joins !== 'address' ? left + RESTART : left;
    const marks = withTraits(segment.marks, joins === 'address' && fixesHost(before) ? TRAIT.fixed_host : 0);
    const text = skeletonOf(segment);
    left += text.endsWith('/') ? text : `${text}/`;
    return withMarks(segment, placed(marks, before, position < segments.length - 1 ? '/' : ''));
  });
}

/** JavaScript's functions that join paths refuse a list. */
function asText(segment: Value): Value {
  if (!segment.marks.some(({ defence }) => has(defence, 'may_be_list'))) return segment;
  const text = (mark: Mark): Mark => changeMark(mark, { defence: mark.defence & ~facts('may_be_list') });
  return withMarks(segment, segment.marks.map(text));
}

/** Ruby's spreads it, so an item that holds `..` gets past a search of the list for `..`. */
function spread(machine: Machine, segment: Value): Value {
  const marks = guardedMarks(machine, segment.marks);
  const doubted = (mark: Mark): Mark =>
    mayStillBeList(mark)
      ? withDefence(mark, mark.defence | facts('perhaps_undone'), 'a join that spreads a list')
      : mark;
  return marks.some(mayStillBeList) ? withMarks(segment, marks.map(doubted)) : segment;
}

export function withJoinedPath(machine: Machine, call: Call, { joins }: PassRule): Call {
  if (!joins) return call;
  const segments = [...segmentsOf(call), ...(call.rest ? [call.rest] : [])].map(asText);
  const parts = joinedAsPath(joins === 'relative' ? segments.map((each) => spread(machine, each)) : segments, joins);
  const rest = call.rest && parts.pop();
  return { ...call, receiver: parts.length > call.args.length ? parts.shift() : call.receiver, args: parts, rest };
}
