// Operations whose result is true or false, and what each outcome says of the input that they looked at.
import { EVERY_CATEGORY } from '../../rules/rule-set.js';
import { assureBannedStart, assureEnd, assureStart, assureTested } from '../defences/checks.js';
import { facts, lacking, NO_DEFENCE } from '../defences/defence.js';
import { defenceOfBan, readForbidden, readMatch } from '../defences/matching.js';
import {
  assuranceOfAllowList,
  assuranceOfDifference,
  assure,
  assureDefence,
  guardedMarks,
  ofText,
  withoutLastStep,
} from '../interpreter/guards.js';
import { equals } from '../interpreter/operators.js';
import { read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import {
  deepMarks,
  elementOf,
  fieldsOf,
  holdsInput,
  isContainer,
  isSharedStore,
  keyOf,
  knownItems,
  listValue,
} from '../values/containers.js';
import { type Assurance, both, NO_ASSURANCES, type Outcomes, withFacts } from '../values/facts.js';
import { anyPartOf, type Mark, TRAIT } from '../values/marks.js';
import { skeletonOf } from '../values/text.js';
import {
  constantOf,
  constantValue,
  FALSE,
  isPrimitive,
  objectsOf,
  possibleTexts,
  SOME_CONSTANT,
  TRUE,
  textOf,
  type Value,
} from '../values/values.js';
import { flagsOf, isMultiline, patternOf, undelimited } from './patterns.js';
import type { Implementation } from './run.js';

const PIECES_OF_PATH = /(?:\.~)?\.(?:split|Split|explode|parts)\b[^.]*$/;

/** A list that lacks an item says nothing of the characters of its other items. */
function banned(machine: Machine, container: Value, sought: string): Assurance[] {
  const [marks, by] = [deepMarks(container, 1), `a ban on ${sought}`];
  const pieces = marks.filter(({ key }) => PIECES_OF_PATH.test(key));
  if (pieces.length === 0 && !container.shapes.some(isContainer)) {
    const defence = defenceOfBan(sought);
    const { prototypes, symbols } = machine.frame.file.language.semantics;
    // JavaScript joins a list into a text with nothing around its items, and Ruby does so in a path.
    const asList = prototypes ? facts('may_be_list') : symbols ? facts('list_unless_text') : NO_DEFENCE;
    const mayBeList = guardedMarks(machine, marks).some(
      ({ origin, traits }) => origin === 'request' && !(traits & TRAIT.text),
    );
    return assureTested(marks, mayBeList && defence ? defence | asList : defence, by);
  }
  const paths = pieces.map((mark) => withoutLastStep(mark, PIECES_OF_PATH));
  return sought === '..' ? assureDefence(paths, defenceOfBan(sought), by) : [];
}

export function contains(machine: Machine, container: Value, item: Value): Value {
  const [text, sought] = [textOf(container), constantOf(item)];
  if (text !== undefined && typeof sought === 'string') return text.includes(sought) ? TRUE : FALSE;
  const [object] = objectsOf(container);
  if (sought !== undefined && object && !machine.heap.isShared(object) && container.shapes.length === 1) {
    const isListed =
      object.form === 'map'
        ? fieldsOf(object).some(([name]) => name === String(sought))
        : knownItems(container)?.some((other) => constantOf(other) === sought);
    if (isListed && object.form === 'list') return TRUE;
  }
  if (typeof sought === 'string') return withFacts(SOME_CONSTANT, NO_ASSURANCES, banned(machine, container, sought));
  // A list that the analysis cannot see into, such as one from the settings, is still not the attacker's.
  const allowed = object?.form === 'map' ? keyOf(container) : elementOf(machine, container);
  const isAllowList = !holdsInput([allowed], 1) && !(object && isSharedStore(machine, object)) && text === undefined;
  return withFacts(
    SOME_CONSTANT,
    isAllowList ? assuranceOfAllowList(machine, item, allowed, 'an allow-list') : NO_ASSURANCES,
    assuranceOfDifference(machine, item, allowed),
  );
}

function startsWith(value: Value, prefix: Value): Outcomes {
  const marks = deepMarks(value, 1);
  const starts = knownItems(prefix) ?? [prefix];
  if (holdsInput([prefix], 1)) return { whenTrue: NO_ASSURANCES, whenFalse: NO_ASSURANCES };
  const bans = starts
    .filter(({ shapes }) => shapes.length === 1)
    .map((start) => assureBannedStart(marks, skeletonOf(start)));
  return { whenTrue: assureStart(marks, starts.map(skeletonOf)), whenFalse: bans.reduce(both, NO_ASSURANCES) };
}

function searching(absent: -1 | false): Implementation {
  return (machine, receiver, [item, from]) => {
    if (!item) return undefined;
    const [text, sought] = [textOf(receiver), textOf(item)];
    if (from) return SOME_CONSTANT;
    if (text !== undefined && sought !== undefined && text.includes(sought)) return constantValue(text.indexOf(sought));
    const found = contains(machine, receiver, item).facts ?? { whenTrue: NO_ASSURANCES, whenFalse: NO_ASSURANCES };
    const { whenTrue, whenFalse } = startsWith(receiver, item);
    const atStart = { whenTrue: both(found.whenTrue, whenTrue), whenFalse };
    const misused = [...found.whenTrue, ...found.whenFalse].map((assurance) => ({
      ...assurance,
      clears: 0,
      defence: facts('attempted'),
      by: 'a search whose position is taken for true or false',
    }));
    return { ...SOME_CONSTANT, facts: { whenTrue: misused, whenFalse: misused, position: { absent, found, atStart } } };
  };
}

function matching(patternFirst: boolean, anchors: { start: boolean; end: boolean }): Implementation {
  return (machine, receiver, [argument, ...options], call) => {
    const [pattern, text] = patternFirst ? [receiver, argument] : [argument, receiver];
    const written = patternOf(pattern) ?? textOf(pattern);
    if (!text || written === undefined) return undefined;
    const source = call.name.startsWith('preg_') ? undelimited(written) : written;
    const { semantics } = machine.frame.file.language;
    const byLine =
      semantics.anchors === 'line' || isMultiline(written, [flagsOf(pattern), ...options, ...call.named.values()]);
    const marks = deepMarks(text, 1);
    // The result may be a match, whose groups are pieces of the text.
    // It always has facts: without any, a failed match would be read as a sign that the text is empty.
    const outcomes = { whenTrue: NO_ASSURANCES, whenFalse: NO_ASSURANCES, isMatch: GIVES_MATCH.test(call.name) };
    if (marks.length === 0) return { ...SOME_CONSTANT, facts: outcomes };
    const { isHarmless, defence, flaw } = readMatch(source, {
      ...anchors,
      byLine,
      strictEnd: semantics.anchors === 'text',
    });
    const by = `the pattern ${source}`;
    outcomes.whenTrue = isHarmless
      ? ofText(marks, assure(marks, EVERY_CATEGORY, by))
      : assureTested(marks, defence, flaw ? `${by}, ${flaw}` : by);
    // A pattern with the flag `g` goes on from its last match, so one that is kept misses every other time.
    const isSticky = call.name !== 'match' && /[gy]/.test(textOf(flagsOf(pattern)) ?? '');
    const kept = isSticky ? objectsOf(pattern) : [];
    const keepsState = kept.some((object) => machine.heap.isShared(object) || read(object, USED));
    for (const object of kept) machine.heap.set(object, USED, TRUE);
    if (keepsState)
      outcomes.whenFalse = assureDefence(marks, facts('attempted'), `${by}, which goes on from its last match`);
    else if (!anchors.start) outcomes.whenFalse = mismatched(marks, source, by);
    return { shapes: SOME_CONSTANT.shapes, marks: anyPartOf(marks), facts: outcomes };
  };
}

const USED = '\0used';
const GIVES_MATCH = /^(?:match|search|fullmatch|exec)$/;

/** What follows when a pattern that looks for what is forbidden finds nothing. */
function mismatched(marks: readonly Mark[], source: string, by: string): readonly Assurance[] {
  const { characters = '', pieces = [], coversLetters = false } = readForbidden(source) ?? {};
  if (coversLetters) return ofText(marks, assure(marks, EVERY_CATEGORY, by));
  const starts = pieces.filter((piece) => piece.startsWith('^'));
  const defence = pieces
    .filter((piece) => !starts.includes(piece))
    .reduce((all, piece) => all | defenceOfBan(piece), lacking(characters));
  return starts
    .map((start) => assureBannedStart(marks, start.slice(1)))
    .reduce<readonly Assurance[]>(both, assureTested(marks, defence, by));
}

export const TEST_OPERATIONS = {
  contains: (machine, receiver, [item]) => item && contains(machine, receiver, item),
  contained_in: (machine, receiver, [container], { name }) => {
    // PHP's `in_array` looks among the values of a map too.
    const isOfValues = machine.frame.file.language.semantics.valueArrays && !name.includes('key');
    const isMap = objectsOf(container).some(({ form }) => form === 'map');
    const searched =
      container && isOfValues && isMap ? listValue(machine, [], elementOf(machine, container)) : container;
    return searched && contains(machine, searched, receiver);
  },
  index_of: searching(-1),
  position_of: searching(false),
  equals: (machine, receiver, [other], call) => {
    if (!other) return undefined;
    // Whether letter case counts is not known, so only texts that differ in more than that are unequal for certain.
    const alike = possibleTexts(receiver).some((text) =>
      possibleTexts(other).some((second) => second !== text && second.toLowerCase() === text.toLowerCase()),
    );
    return alike && /case/i.test(call.name) ? SOME_CONSTANT : equals(machine, receiver, other);
  },
  starts_with: (_machine, receiver, [prefix]) => {
    if (!prefix) return undefined;
    const [text, start] = [textOf(receiver), textOf(prefix)];
    if (text !== undefined && start !== undefined) return text.startsWith(start) ? TRUE : FALSE;
    const { whenTrue, whenFalse } = startsWith(receiver, prefix);
    return withFacts(SOME_CONSTANT, whenTrue, whenFalse);
  },
  ends_with: (_machine, receiver, [suffix]) => {
    const [text, end] = [textOf(receiver), textOf(suffix)];
    if (text !== undefined && end !== undefined) return text.endsWith(end) ? TRUE : FALSE;
    if (end !== undefined) return withFacts(SOME_CONSTANT, assureEnd(receiver.marks, end), NO_ASSURANCES);
    return receiver.shapes.some(isPrimitive) || suffix ? SOME_CONSTANT : undefined;
  },
  matches: matching(true, { start: false, end: false }),
  matches_start: matching(true, { start: true, end: false }),
  matches_whole: matching(true, { start: true, end: true }),
  matched_by: matching(false, { start: false, end: false }),
  matched_whole_by: matching(false, { start: true, end: true }),
} satisfies Record<string, Implementation>;
