// Following a branch, and believing what its test says.
import { EVERY_CATEGORY } from '../rules/rule-set.js';
import { deepMarks } from './containers.js';
import { type Assurance, both, factsWhen, NO_ASSURANCES, withFacts } from './facts.js';
import type { Machine } from './machine.js';
import { changeMark, isInput, type Mark, TRAIT } from './marks.js';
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
  return assure(value.marks, EVERY_CATEGORY, 'a test that it is empty');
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
  const all = both(known, assurances);
  if (all !== known) heap.write(assured, withFacts(TRUE, all.slice(-MAX_ASSURANCES), NO_ASSURANCES));
  for (const cell of frame.scope.cells?.values() ?? []) {
    if (cell.value?.marks.length) heap.write(cell, withMarks(cell.value, applied(cell.value.marks, assurances)));
  }
}

/** The marks, with what guards have vouched for on this path. */
export function guardedMarks(machine: Machine, marks: readonly Mark[]): readonly Mark[] {
  return applied(marks, factsWhen(machine.assured.value ?? TRUE, true));
}

function applied(marks: readonly Mark[], assurances: readonly Assurance[]): readonly Mark[] {
  let result = marks;
  for (const { key, clears, traits, by } of assurances) {
    const gains = (mark: Mark): boolean =>
      ((clears & ~mark.clears) !== 0 || (traits & ~mark.traits) !== 0) &&
      (mark.key === key || mark.key.startsWith(`${key}.`));
    if (!result.some(gains)) continue;
    result = result.map((mark) =>
      gains(mark)
        ? changeMark(mark, { clears: mark.clears | clears, traits: mark.traits | traits, clearedBy: by })
        : mark,
    );
  }
  return result;
}

export function assure(marks: readonly Mark[], clears: number, by: string, traits = 0): Assurance[] {
  return marks.flatMap(({ key }) => (key ? [{ key, clears, traits, by }] : []));
}

const HOST_OF_URL =
  /^(.*?)(?:\.(?:URL|URI|Uri|create|parse|Parse|tryParse|urlparse|urlsplit|toURL)(?:\([^()]*\))?)*\.(?:hostname|host|netloc|origin|get_?host|authority|parse_url)(?:\([^()]*\))?$/i;

/** What follows when `value` is one of a set of values that are not input. */
export function assuranceOfAllowList(machine: Machine, value: Value, by: string): Assurance[] {
  const marks = deepMarks(value, 0);
  const hosts = marks.flatMap(({ key }) => {
    const url = HOST_OF_URL.exec(key)?.[1];
    return url
      ? [{ key: url, clears: machine.rules.categories.mask(['request', 'redirect']), traits: 0, by: `${by} of hosts` }]
      : [];
  });
  return [...assure(marks, EVERY_CATEGORY, by), ...hosts];
}

export function assuranceOfEquality(machine: Machine, left: Value, right: Value): Assurance[] {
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
      ? [{ key: key.slice(0, -'.typeof'.length), clears: 0, traits, by: 'a type test' }]
      : [];
  });
  return [...assuranceOfAllowList(machine, value, 'a comparison with a fixed value'), ...typeTests];
}
