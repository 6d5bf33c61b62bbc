// Following a branch, and believing what its test says.

import type { Primitive } from '../../ir/ir.js';
import { EVERY_CATEGORY } from '../../rules/rule-set.js';
import {
  type Defence,
  defenceOfPart,
  facts,
  HINDERED,
  has,
  hindering,
  MAY_BE_NO_TEXT,
  NO_DEFENCE,
  TAKEN_FOR_TEXT,
} from '../defences/defence.js';
import { noteTest } from '../sinks/possible-defences.js';
import { type Cell, type HeapObject, read, type Scope } from '../state/heap.js';
import type { Frame, Machine } from '../state/machine.js';
import { deepMarks, holdsInput, REST } from '../values/containers.js';
import { type Assurance, both, factsWhen, NO_ASSURANCES, withFacts } from '../values/facts.js';
import { forEveryItem, hasSerial, headOf, newSerial, picksPart, plainKey, stepsSince } from '../values/keys.js';
import { CUT, changeMark, EDIT, isInput, isUnrestricted, type Mark, TRAIT, withDefence } from '../values/marks.js';
import { constantOf, isConstant, objectsOf, TRUE, type Value, withMarks } from '../values/values.js';
import { trySwitchedOff } from './switched-off.js';

/** Guards remembered on one path. Older ones still hold for the variables that they rewrote. */
const MAX_ASSURANCES = 32;

/** Runs the outcomes that the test allows. */
export function branchOn(machine: Machine, test: Value, run: (truth: boolean) => Value, isLiteral = false): Value {
  const truth = machine.truth(test);
  noteTest(machine, test);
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
  const beside = mayBeConstant(value, 'false') ? 'false' : undefined;
  return assure(value.marks, EVERY_CATEGORY, 'a test that it is empty').map((one) => ({ ...one, beside }));
}

function mayBeConstant({ shapes }: Value, truth: 'false' | 'true'): boolean {
  return shapes.some((shape) => shape.kind === 'constant' && String(Boolean(shape.value)) === truth);
}

export function assume(machine: Machine, test: Value, truth: boolean): void {
  believe(machine, impliedWhen(test, truth));
}

/**
 * Variables are rewritten at once, so that the guard still counts after this path meets one that never had the input.
 * The list of assurances covers what is read again later, from a request or from the heap.
 */
export function believe(machine: Machine, assurances: readonly Assurance[]): void {
  if (assurances.length === 0 || machine.tries) return;
  const { heap, assured, frame } = machine;
  const known = factsWhen(assured.value ?? TRUE, true);
  const general = assurances.filter(({ beside }) => !beside);
  const all = both(known, general);
  if (all !== known) heap.write(assured, withFacts(TRUE, all.slice(-MAX_ASSURANCES), NO_ASSURANCES));
  for (const cell of frame.scope.cells?.values() ?? []) {
    const { value } = cell;
    if (!value?.marks.length) continue;
    const fitting = assurances.filter(({ beside }) => !beside || mayBeConstant(value, beside));
    heap.write(cell, withMarks(value, applied(value.marks, fitting)));
  }
}

/** The marks, with what guards have vouched for on this path. */
export function guardedMarks(machine: Machine, marks: readonly Mark[]): readonly Mark[] {
  return applied(marks, factsWhen(machine.assured.value ?? TRUE, true));
}

/** For a value that leaves a guard's branch, by an assignment or a return, with input that was read again inside it. */
export function keepingGuards(machine: Machine, value: Value): Value {
  return value.marks.some(isInput) ? withMarks(value, guardedMarks(machine, value.marks)) : value;
}

function applied(marks: readonly Mark[], assurances: readonly Assurance[]): readonly Mark[] {
  let result = marks;
  for (const assurance of assurances) {
    const head = headOf(assurance.key);
    for (let index = 0; index < result.length; index++) {
      const mark = result[index] as Mark;
      const assured = mark.key.startsWith(head) ? withAssurance(mark, assurance, marks) : mark;
      if (assured !== mark) result = result.with(index, assured);
    }
  }
  return result;
}

function withAssurance(mark: Mark, assurance: Assurance, beside: readonly Mark[]): Mark {
  const { key, clears, traits, by, among, ofText } = assurance;
  const since = stepsSince(key, mark.key);
  if (since === undefined) {
    const isTwin =
      hasSerial(key) && !(mark.defence & HINDERED) && stepsSince(plainKey(key), plainKey(mark.key)) !== undefined;
    return isTwin ? nearlyAssured(mark, assurance, 'what may be another item') : mark;
  }
  if (ofText && picksPart(since)) return nearlyAssured(mark, assurance, 'the whole that it is a part of');
  const isHere = (other: string): boolean => beside.some((one) => stepsSince(other, one.key) !== undefined);
  if (among && !among.split('\n').every(isHere)) return nearlyAssured(mark, assurance, 'what may be another input');
  // A list has none of a text's methods.
  const whole =
    since !== ''
      ? assurance.defence & ~MAY_BE_NO_TEXT
      : assurance.defence | (ofText && assurance.defence ? TAKEN_FOR_TEXT : NO_DEFENCE);
  const defence = since.includes(`.${EDIT}`) ? NO_DEFENCE : since.includes(`.${CUT}`) ? defenceOfPart(whole) : whole;
  const defended = defence & ~mark.defence ? withDefence(mark, mark.defence | defence, by) : mark;
  if (!(clears & ~mark.clears) && !(traits & ~mark.traits)) return defended;
  return changeMark(defended, { clears: mark.clears | clears, traits: mark.traits | traits, clearedBy: by });
}

/** The guard may have been of this very value, so no flaw can be shown, and none ruled out. */
function nearlyAssured(mark: Mark, { by, clears, traits, defence }: Assurance, tested: string): Mark {
  const isIdle = mark.defence & HINDERED || (!clears && !traits && defence === facts('attempted'));
  return isIdle ? mark : withDefence(mark, mark.defence | HINDERED, `${by}, on ${tested}`);
}

export function assure(marks: readonly Mark[], clears: number, by: string, defence = NO_DEFENCE): Assurance[] {
  const among = inputsAmong(marks);
  return marks.flatMap(({ key }) => (key ? [{ key, clears, traits: 0, defence, by, among }] : []));
}

function inputsAmong(marks: readonly Mark[]): string | undefined {
  if (marks.length < 2) return undefined;
  const keys = [...new Set(marks.filter((mark) => isInput(mark) && mark.key).map(({ key }) => key))];
  return keys.length > 1 ? keys.sort().join('\n') : undefined;
}

/** The assurances of a test that takes the value with these marks for a text. */
export function ofText(marks: readonly Mark[], assurances: readonly Assurance[]): Assurance[] {
  const among = inputsAmong(marks);
  return assurances.map((one) => ({
    ...one,
    among: marks.some(({ key }) => key === one.key) ? among : undefined,
    ofText: true,
  }));
}

/** What held of the item with this serial at the end of its turn holds of all items, once no turn is left. */
export function ofEveryItem(assurances: readonly Assurance[], serial: string): Assurance[] {
  return assurances.flatMap((assurance) => {
    const key = forEveryItem(assurance.key, serial);
    const among = assurance.among && (forEveryItem(assurance.among, serial) ?? assurance.among);
    return key ? [{ ...assurance, key, among }] : [];
  });
}

/** Code that was given the input may have replaced its parts, so what was checked of them is in doubt. */
export function doubtGuardsInside(machine: Machine, marks: readonly Mark[]): void {
  const isInside = ({ key }: Assurance): boolean =>
    marks.some((mark) => mark.key && picksPart(stepsSince(mark.key, key) ?? ''));
  doubtGuards(machine, isInside, 'before a call that may change it');
}

/** Once the items of a list of input have moved, `items[0]` is no longer the item that was checked. */
export function doubtGuardsOfPositions(machine: Machine, list: Value): void {
  const marks = [list, ...objectsOf(list).flatMap((object) => read(object, REST) ?? [])].flatMap((part) => part.marks);
  if (marks.length === 0 || machine.wiring) return;
  const listOf = (key: string): Mark | undefined =>
    marks.find((mark) => mark.key && /^\.-?\d/.test(stepsSince(mark.key, key) ?? ''));
  // Nor does a later check of that position vouch for an item that was taken from it before.
  const serial = newSerial();
  const apart = (mark: Mark): Mark => {
    const head = listOf(mark.key)?.key;
    return head ? changeMark(mark, { key: `${head}.${serial}${mark.key.slice(head.length)}` }) : mark;
  };
  for (const cell of cellsInReach(machine)) {
    const { value } = cell;
    if (value?.marks.some(({ key }) => listOf(key)))
      machine.heap.write(cell, withMarks(value, guardedMarks(machine, value.marks).map(apart)));
  }
  doubtGuards(machine, ({ key }) => listOf(key) !== undefined, 'before the items were moved');
}

/** The variables of the running functions, and the cells of all the objects that they hold. */
function cellsInReach(machine: Machine): Cell[] {
  const owners = new Set<Scope | HeapObject>();
  for (let frame: Frame | undefined = machine.frame; frame?.depth; frame = frame.caller) owners.add(frame.scope);
  const cells: Cell[] = [];
  for (const owner of owners) {
    if (owner.kind === 'scope' && owner.parent) owners.add(owner.parent);
    for (const cell of machine.heap.isShared(owner) ? [] : (owner.cells?.values() ?? [])) {
      cells.push(cell);
      for (const object of objectsOf(cell.value)) if (object.cells) owners.add(object);
    }
  }
  return cells;
}

export function doubtGuards(machine: Machine, picks: (assurance: Assurance) => boolean, why: string): void {
  const known = factsWhen(machine.assured.value ?? TRUE, true);
  const isDoubted = (one: Assurance): boolean => one.defence !== HINDERED && picks(one);
  if (!known.some(isDoubted)) return;
  const doubted = (one: Assurance): Assurance =>
    isDoubted(one) ? { ...one, clears: 0, traits: 0, defence: HINDERED, by: `${one.by}, ${why}` } : one;
  machine.heap.write(machine.assured, withFacts(TRUE, known.map(doubted), NO_ASSURANCES));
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
/** These find the host `b` in `http://a\@b`, where browsers and some clients find `a`. */
const LENIENT_PARSER = /\.(?:urlparse|urlsplit)\b.*\.hostname$|\.parse_url\b/;
/** `file://localhost/` names a file. */
const LOCAL_HOST = /^localhost$/i;
const TYPE_OF = '.typeof(@)';
const COMMON_FOLDER = /(?:\.(?:realpath|abspath|resolve)\(@?\))?\.commonpath\([^()]*\)$/;

/** The marks of the addresses whose hosts these are. */
export function hostsChecked(marks: readonly Mark[]): Mark[] {
  return madeBy(marks, HOST_OF_URL);
}

/** What follows when `value` is one of those `allowed`, which are not input. It is then only as safe as they are. */
export function assuranceOfAllowList(machine: Machine, value: Value, allowed: Value, by: string): Assurance[] {
  const marks = deepMarks(value, 0);
  const constants = allowed.shapes.filter(isConstant).map((shape) => shape.value);
  const equalsManyTexts = (one: Primitive): boolean =>
    one === true || (typeof one === 'number' && machine.frame.file.language.semantics.looseEquality === true);
  const unknown = allowed.marks.find(isUnrestricted);
  const vague = unknown ? `from ${unknown.label}` : constants.some(equalsManyTexts) && 'that many texts equal';
  const normalised = marks.filter(({ traits }) => traits & TRAIT.normalised);
  // Parsers find no host in `///host` or `https:host`, where browsers do.
  const isEmpty = constantOf(allowed) === null || constants.includes('');
  const isLocal = constants.some((one) => LOCAL_HOST.test(String(one)));
  const ofHost = ({ key }: Mark): Defence =>
    isEmpty || isLocal
      ? hindering(['request', 'redirect'])
      : facts(LENIENT_PARSER.test(key) ? 'loose_host' : 'own_host');
  const byHost = isEmpty ? 'a check that it has no host' : `${by} of hosts`;
  return [
    ...(vague ? assureDefence(marks, HINDERED, `${by} ${vague}`) : assureChoice(value, marks, by)),
    ...marks.flatMap((mark) => assureDefence(hostsChecked([mark]), ofHost(mark), byHost)),
    ...assureDefence(madeBy(normalised, COMMON_FOLDER), facts('in_folder'), 'a check of the common folder'),
  ];
}

/** Where the value may be a constant in place of its input, the test may have passed on that constant. */
function assureChoice(value: Value, marks: readonly Mark[], by: string): Assurance[] {
  const assurances = assure(marks, EVERY_CATEGORY, by);
  if (!mayBeConstant(value, 'true')) return assurances;
  const nearly = assureDefence(marks, HINDERED, `${by}, on what may be a default`);
  return [...nearly, ...assurances.map((one): Assurance => ({ ...one, beside: 'true' }))];
}

const SECOND_CHARACTER = /(?:\.~)?\.(?:1|charAt\(1\)|(?:slice|substring)\(1,2\))(?:\.~)?$/;

/** What follows when `value` is none of the `others`. As in `path[1] != '/'`, it may keep a rooted path on the site. */
export function assuranceOfDifference(machine: Machine, value: Value, others: Value): Assurance[] {
  if (!others.shapes.some((shape) => isConstant(shape) && shape.value === '/')) return [];
  const paths = guardedMarks(machine, madeBy(value.marks, SECOND_CHARACTER));
  const rooted = paths.filter(({ defence }) => has(defence, 'rooted'));
  return assureDefence(rooted, hindering(['redirect']), 'a test of its second character');
}

export function assuranceOfEquality(machine: Machine, left: Value, right: Value): Assurance[] {
  const [value, other] = holdsInput([right], 1) ? [right, left] : [left, right];
  const constant = constantOf(other);
  if (holdsInput([other], 1)) return [];
  // Only input is vouched for by equalling a value that is itself unknown.
  if (other.marks.length > 0 && !value.marks.some(isInput)) return [];
  if ((constant === null || constant === '') && value.marks.filter(isInput).length > 1) return [];
  const typeTests = value.marks.flatMap(({ key }) => {
    const traits =
      constant === 'string' ? TRAIT.text : constant === 'number' || constant === 'boolean' ? TRAIT.number : 0;
    return traits && key.endsWith(TYPE_OF)
      ? [{ key: key.slice(0, -TYPE_OF.length), clears: 0, traits, defence: NO_DEFENCE, by: 'a type test' }]
      : [];
  });
  const by = other.marks.length > 0 ? 'a comparison with a value' : 'a comparison with a fixed value';
  return [...assuranceOfAllowList(machine, value, other, by), ...typeTests];
}
