// Following a branch, and believing what its test says.

import { EVERY_CATEGORY } from '../rules/rule-set.js';
import { deepMarks } from './containers.js';
import { type Defence, defenceOfPart, facts, hindering, NO_DEFENCE } from './defences/defence.js';
import { type Assurance, both, factsWhen, NO_ASSURANCES, withFacts } from './facts.js';
import type { Machine } from './machine.js';
import { CUT, changeMark, EDIT, isInput, type Mark, TRAIT, withDefence } from './marks.js';
import { trySwitchedOff } from './switched-off.js';
import { constantOf, TRUE, type Value, withMarks } from './values.js';

/** Guards remembered on one path. Older ones still hold for the variables that they rewrote. */
const MAX_ASSURANCES = 32;

/** Runs the outcomes that the test allows. */
export function branchOn(machine: Machine, test: Value, run: (truth: boolean) => Value, isLiteral = false): Value {
  const truth = machine.truth(test);
  if (truth !== undefined && !isLiteral) trySwitchedOff(machine, () => run(!truth));
  return machine.branch(truth === undefined ? [true, false] : [truth], (outcome) => {
    assume(machine, test, outcome);
    return run(outcome);
  });
}

/** What follows from the value's being true or false. Input that is false, or empty, holds no attack. */
export function impliedWhen(value: Value, truth: boolean): readonly Assurance[] {
  if (truth || value.facts || value.marks.length !== 1 || !isInput(value.marks[0] as Mark))
    return factsWhen(value, truth);
  const besideNull = mayBeFalseConstant(value);
  return assure(value.marks, EVERY_CATEGORY, 'a test that it is empty').map((one) => ({ ...one, besideNull }));
}

function mayBeFalseConstant({ shapes }: Value): boolean {
  return shapes.some((shape) => shape.kind === 'constant' && !shape.value);
}

export function assume(machine: Machine, test: Value, truth: boolean): void {
  believe(machine, impliedWhen(test, truth));
}

/**
 * Variables are rewritten at once, so that the guard still counts after this path meets one that never had the input.
 * The list of assurances covers what is read again later, from a request or from the heap.
 */
export function believe(machine: Machine, assurances: readonly Assurance[]): void {
  if (assurances.length === 0) return;
  const { heap, assured, frame } = machine;
  const known = factsWhen(assured.value ?? TRUE, true);
  const general = assurances.filter(({ besideNull }) => !besideNull);
  const all = both(known, general);
  if (all !== known) heap.write(assured, withFacts(TRUE, all.slice(-MAX_ASSURANCES), NO_ASSURANCES));
  for (const cell of frame.scope.cells?.values() ?? []) {
    const { value } = cell;
    if (!value?.marks.length) continue;
    heap.write(cell, withMarks(value, applied(value.marks, mayBeFalseConstant(value) ? assurances : general)));
  }
}

/** The marks, with what guards have vouched for on this path. */
export function guardedMarks(machine: Machine, marks: readonly Mark[]): readonly Mark[] {
  return applied(marks, factsWhen(machine.assured.value ?? TRUE, true));
}

function applied(marks: readonly Mark[], assurances: readonly Assurance[]): readonly Mark[] {
  let result = marks;
  for (const assurance of assurances) {
    for (const [index, mark] of result.entries()) {
      const assured = mark.key.startsWith(assurance.key) ? withAssurance(mark, assurance) : mark;
      if (assured !== mark) result = result.with(index, assured);
    }
  }
  return result;
}

function withAssurance(mark: Mark, { key, clears, traits, defence: whole, by }: Assurance): Mark {
  const since = mark.key.slice(key.length);
  if (since !== '' && !since.startsWith('.')) return mark;
  const defence = since.includes(`.${EDIT}`) ? NO_DEFENCE : since.includes(`.${CUT}`) ? defenceOfPart(whole) : whole;
  const defended = defence & ~mark.defence ? withDefence(mark, mark.defence | defence, by) : mark;
  if (!(clears & ~mark.clears) && !(traits & ~mark.traits)) return defended;
  return changeMark(defended, { clears: mark.clears | clears, traits: mark.traits | traits, clearedBy: by });
}

export function assure(marks: readonly Mark[], clears: number, by: string, defence = NO_DEFENCE): Assurance[] {
  return marks.flatMap(({ key }) => (key ? [{ key, clears, traits: 0, defence, by }] : []));
}

export function assureDefence(marks: readonly Mark[], defence: Defence, by: string): Assurance[] {
  return defence === NO_DEFENCE ? [] : assure(marks, 0, by, defence);
}

/** The mark of what this value was made from, by the steps at the end of its key. */
export function withoutLastStep(mark: Mark, steps: RegExp): Mark {
  return changeMark(mark, { key: mark.key.replace(steps, '') });
}

function madeBy(marks: readonly Mark[], steps: RegExp): Mark[] {
  return marks.filter(({ key }) => steps.test(key)).map((mark) => withoutLastStep(mark, steps));
}

const HOST_OF_URL =
  /(?:\.(?:URL|URI|Uri|create|parse|Parse|tryParse|urlparse|urlsplit|toURL)(?:\([^()]*\))?)*\.(?:hostname|host|netloc|origin|get_?host|authority|parse_url)(?:\([^()]*\))?$/i;
const COMMON_FOLDER = /(?:\.(?:realpath|abspath|resolve\(\)))?\.commonpath$/;

/** The marks of the addresses whose hosts these are. */
export function hostsChecked(marks: readonly Mark[]): Mark[] {
  return madeBy(marks, HOST_OF_URL);
}

/** What follows when `value` is one of a set of values that are not input. `isEmpty` is for the empty text alone. */
export function assuranceOfAllowList(value: Value, by: string, isEmpty = false): Assurance[] {
  const marks = deepMarks(value, 0);
  const normalised = marks.filter(({ traits }) => traits & TRAIT.normalised);
  // Parsers find no host in `///host` or `https:host`, where browsers do.
  const ofHost = isEmpty ? hindering(['request', 'redirect']) : facts('own_host');
  return [
    ...assure(marks, EVERY_CATEGORY, by),
    ...assureDefence(hostsChecked(marks), ofHost, isEmpty ? 'a check that it has no host' : `${by} of hosts`),
    ...assureDefence(madeBy(normalised, COMMON_FOLDER), facts('in_folder'), 'a check of the common folder'),
  ];
}

export function assuranceOfEquality(left: Value, right: Value): Assurance[] {
  const [value, other] = deepMarks(right, 1).some(isInput) ? [right, left] : [left, right];
  const constant = constantOf(other);
  if (deepMarks(other, 1).some(isInput)) return [];
  // Only input is vouched for by equalling a value that is itself unknown.
  if (other.marks.length > 0 && !value.marks.some(isInput)) return [];
  if ((constant === null || constant === '') && value.marks.filter(isInput).length > 1) return [];
  const typeTests = value.marks.flatMap(({ key }) => {
    const traits =
      constant === 'string' ? TRAIT.text : constant === 'number' || constant === 'boolean' ? TRAIT.number : 0;
    return traits && key.endsWith('.typeof')
      ? [{ key: key.slice(0, -'.typeof'.length), clears: 0, traits, defence: NO_DEFENCE, by: 'a type test' }]
      : [];
  });
  const isEmpty = constant === null || constant === '';
  return [...assuranceOfAllowList(value, 'a comparison with a fixed value', isEmpty), ...typeTests];
}
