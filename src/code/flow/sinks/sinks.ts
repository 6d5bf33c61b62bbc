// Judging what reaches a sink, and recording it.

import { endsInOpenedFolder } from '../../command-lines/lines.js';
import { lineOf } from '../../ir/position.js';
import { MAX_OBJECT_DEPTH } from '../../limits.js';
import type { Cause } from '../../results.js';
import { EVERY_CATEGORY } from '../../rules/rule-set.js';
import type { CheckRule, Condition, SinkRule } from '../../rules/schema.js';
import { type Call, NO_NAMED } from '../calls/call.js';
import { noteOpened } from '../commands/opened-files.js';
import { type Gap, NO_DEFENCE } from '../defences/defence.js';
import { gapOf } from '../defences/judge.js';
import { quoteIn } from '../defences/quotes.js';
import { defenceOf, wayOffHost } from '../defences/reckoning.js';
import { writeToPage, writtenText } from '../defences/streams.js';
import { escapesHere } from '../defences/template-escaping.js';
import { placedAt, placedInTemplate } from '../defences/template-files.js';
import { hasOpenHost } from '../defences/url.js';
import { guardedMarks } from '../interpreter/guards.js';
import { usable } from '../interpreter/members.js';
import { applies, chosenArguments } from '../libraries/conditions.js';
import { readOf } from '../libraries/storage.js';
import { doubt, entryId, type Hit, type Observation, type PathStep } from '../recorder.js';
import { type HeapObject, read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { deepMarks, fieldsOf, REST } from '../values/containers.js';
import { plainKey } from '../values/keys.js';
import {
  isInput,
  isUnrestricted,
  joinMarks,
  type Mark,
  NO_MARKS,
  placed as placedIn,
  type Step,
  TRAIT,
  traitMask,
} from '../values/marks.js';
import { inputsOf } from '../values/merged-inputs.js';
import { skeletonOf } from '../values/text.js';
import { isPrimitive, objectsOf, opaque, possibleTexts, textOf, unknownMark, type Value } from '../values/values.js';
import { noteDoubtedInputs } from './doubted-inputs.js';
import { noteHandover, noteProgramHandover } from './handovers.js';
import { callsDigest, callsHere, outlineDigest, placed } from './placement.js';
import { unsureness } from './possible-defences.js';
import { maySendDataAsPage, whyMayBePage } from './reply-types.js';
import { otherDoubt } from './sink-doubts.js';
import {
  described,
  describedLocal,
  isAboutItsValue,
  isInMarkup,
  isNoPage,
  whyCleared,
  whyHarmless,
  whyNotInput,
  whyOutputMayBeSafe,
  whyUnmarked,
  whyUnsettled,
} from './sink-reasons.js';
import { testedBefore } from './tested-input.js';

/** The symbol under which rules judge what any handler returns. */
export const RETURNED = 'handler.returned';

const TRAIT_REASONS: [number, string][] = [
  [TRAIT.number, 'safe type: the value is a number or the like'],
  [TRAIT.fixed_host, 'constant: the host is fixed before the input begins'],
  [TRAIT.text, 'safe type: the input is plain text'],
  [TRAIT.part, 'safe type: only chosen fields of the input are used'],
  [TRAIT.normalised, 'sanitised: the value is normalised'],
];

/** A stored record's keys, counts and dates are written by the database far more often than by a user. */
const GENERATED_FIELD =
  /[._](id|pk|uuid|count|date|timestamp|get_\w+_display|(created|updated)(_?(at|on))?)(\(\))?(\.[\d?]+)*$|[a-z](Id|At|Count|Date)(\(\))?(\.[\d?]+)*$/;

/** No input can change such a pattern, but that does not make it safe to match input against. */
const NESTED_REPETITION = /[+*}][^()]*\)+[+*{]/;

export function judgeSink(machine: Machine, rule: SinkRule, symbol: string, call: Call, byName: boolean): void {
  if (machine.wiring || !machine.live) return;
  const isSwitchedOn = !rule.flag || machine.flags.has(rule.flag);
  if (symbol === 'template.output' ? escapesHere(machine) === true : !isSwitchedOn) return;
  const { categories } = machine.rules;
  const category = categories.get(rule.category);
  const values = chosenArguments(call, rule.argument);
  if (rule.category === 'path') noteOpened(machine, values);
  // A handler's last expression is also what it returns, and a sink that is listed there is that call's.
  const sites = symbol === RETURNED ? undefined : machine.frame.file.sitesAt(call.at);
  const isListed = isSwitchedOn && sites?.some((site) => site.category === rule.category);
  const present = rule.stream ? marksInStream(machine, values, rule, call) : marksAt(values, rule);
  if (rule.category === 'command') noteProgramHandover(machine, present);
  const counts = (mark: Mark): boolean => mark.origin !== 'unknown' && category.origins.includes(mark.origin);
  if (!isListed && (values.length === 0 || ((byName || !category.inventory || !isSwitchedOn) && !present.some(counts))))
    return;
  // Conditions are the dear part, and a listed sink with no marks is clear either way.
  const relevant = (isListed && present.length === 0) || applies(machine, rule, call, 'may');
  const unsure = relevant ? undefined : (whyUnsure(machine, rule, call) ?? whyMayBePage(machine, rule, call));
  if (!isListed && !relevant && !(unsure && present.some(counts))) return;
  const guarded = relevant ? guardedMarks(machine, present) : NO_MARKS;
  const isOutput = rule.category === 'html' && machine.frame.file.ir.template && !rule.stream;
  const marks = isOutput ? placedAsOutput(machine, guarded, symbol, call) : placedIn(guarded, rule.before ?? '', '');

  const seen = machine.recorder.observe(call.file, call.at, rule.category, symbol, byName);
  const { doubts } = seen;
  if (!relevant && applies(machine, rule, call, 'might')) {
    const mark = present.find(counts) ?? present[0];
    doubt(seen, 'unknown_value', `${mark?.label ?? 'an argument'}, and ${whyUnsettled(rule)}`);
  }
  const open = unsure && guardedMarks(machine, present).find((mark) => !isHarmless(machine, mark, rule.category));
  if (open) doubt(seen, 'weak_defence', `${open.label}, and ${unsure}`);
  if (present.length === 0 && maySendDataAsPage(machine, rule, call)) {
    const inner = values.flatMap((value) => deepMarks(value)).find((mark) => !isHarmless(machine, mark, rule.category));
    if (inner) doubt(seen, 'weak_defence', `${inner.label}, in JSON whose reply is given a type that may be a page`);
  }
  if (!relevant) seen.harmless ??= whyHarmless(rule, category.message);
  const isOtherHeader =
    rule.category === 'redirect' && rule.when !== undefined && !applies(machine, rule, call, 'might');
  const isNoPath = !relevant && rule.category === 'path' && isAboutItsValue(rule);
  const isPrepared = rule.category === 'command' && values.length === 0 && startsPreparedCommand(call);
  const takesCallback = byName && values.length > 0 && values.every(isOnlyFunction);
  seen.isOtherForm = (seen.isOtherForm ?? true) && (isOtherHeader || isNoPath || isPrepared || takesCallback);
  const other = (relevant || rule.category === 'xml') && isListed ? otherDoubt(machine, rule, call, values) : undefined;
  if (other) doubt(seen, 'weak_defence', other);
  const safeTraits = traitMask(rule.safe_when ?? category.safe_when);
  const fileNames: Mark[] = [];
  for (const mark of marks) {
    if (!counts(mark) && !isInput(mark) && mark.origin !== 'unknown' && mark.origin !== 'local') continue;
    const isCleared = categories.covers(mark.clears, rule.category) && !isEscapedOutsideQuotes(mark, rule.category);
    const isJudged = !isCleared && !(mark.traits & safeTraits) && mark.defence !== NO_DEFENCE;
    const gap = isJudged ? gapAt(mark, marks, rule, symbol, values) : undefined;
    const isOnHost =
      rule.category === 'redirect' &&
      (mark.traits & TRAIT.fixed_host || (isJudged && !gap)) &&
      isInput(mark) &&
      isUnrestricted(mark);
    const offHost = isOnHost ? wayOffHost(mark, rule) : undefined;
    const isOpen = !isCleared && !(mark.traits & safeTraits) && (!isJudged || gap?.shown === true);
    const notInput =
      isOpen && isInput(mark)
        ? (whyNotInput(machine, mark, rule.category, Boolean(isOutput)) ??
          whyOutputMayBeSafe(machine, mark, symbol, call))
        : undefined;
    const hit = (): Hit => ({
      ...hitOf(machine, mark, rule, symbol, call, byName, gap !== undefined),
      gap: gap && shortfall(mark, gap),
    });
    const read =
      isOpen && !notInput && category.inventory && !rule.needs && !machine.frame.file.isTest ? readOf(mark) : undefined;
    if (read && !GENERATED_FIELD.test(plainKey(mark.key))) {
      seen.reads ??= {};
      seen.reads[`${read.store} ${read.fields}`] ??= {
        ...read,
        hit: { ...hit(), entry: machine.root.entry && entryId(machine.root.entry) },
      };
    }
    const isQuotedWord = rule.category === 'command' && (isCleared || (isJudged && !gap));
    if (isQuotedWord && mark.places.some(({ before }) => endsInOpenedFolder(before))) fileNames.push(mark);
    if (isCleared || (isJudged && !gap && !offHost)) seen.harmless = whyCleared(mark);
    else if (offHost) doubt(seen, 'weak_defence', `${mark.label}, which ${offHost}`);
    else if (isNumberInHost(mark, rule, values))
      doubt(seen, 'weak_defence', `${mark.label}, a number that may choose the host or the port`);
    else if (mark.traits & safeTraits)
      seen.harmless = TRAIT_REASONS.find(([trait]) => mark.traits & safeTraits & trait)?.[1];
    else if (counts(mark) && rule.needs && !(mark.traits & TRAIT[rule.needs]))
      doubt(seen, 'lost_input', `${mark.label}, which may not be ${rule.needs}`);
    else if (mark.origin === 'stored' && GENERATED_FIELD.test(plainKey(mark.key)))
      doubt(seen, 'stored', `${mark.label}, in a field that is named like a key or a date`);
    else if (notInput) doubt(seen, 'unknown_value', `${mark.label}, but ${notInput}`);
    else if (gap && counts(mark) && !gap.shown) doubt(seen, 'weak_defence', `${mark.label}. ${shortfall(mark, gap)}`);
    else if (counts(mark)) recordHits(machine, seen, hit(), mark);
    else if (mark.traits & TRAIT.parameter) seen.parameters[machine.root.functionId] ??= mark.label;
    else if (mark.origin === 'unknown') doubt(seen, causeOf(mark), described(mark));
    else if (mark.origin === 'local') doubt(seen, 'unknown_value', describedLocal(mark));
    else doubt(seen, 'stored', `${mark.label}, which is stored data`);
  }
  if (rule.category === 'regex' && values.flatMap(possibleTexts).some((pattern) => NESTED_REPETITION.test(pattern)))
    doubt(
      seen,
      'unknown_value',
      'a fixed pattern with a repetition inside a repetition, which some text may keep busy',
    );
  if (seen.doubts !== doubts) {
    seen.doubtedCalls ??= {};
    seen.doubtedCalls[callsDigest(machine)] = true;
    noteDoubtedInputs(machine, seen, present);
    noteHandover(machine, present, () => ({
      place: `${symbol} (undecided)`,
      scope: 'for',
      categories: [rule.category],
    }));
  }
  if (relevant && marks.length === 0) seen.harmless ??= whyUnmarked(rule, call, values, category.message);
  judgeOpenedFile(machine, rule, symbol, call, byName, fileNames);
}

/** Judges as a path the input with which a command names a file. */
export function judgeOpenedFile(
  machine: Machine,
  command: SinkRule,
  symbol: string,
  call: Call,
  byName: boolean,
  names: readonly Mark[],
): void {
  if (names.length === 0) return;
  const opening = { ...call, args: [opaque(names)], named: NO_NAMED, rest: undefined };
  judgeSink(machine, { symbol: command.symbol, category: 'path', argument: [0] }, symbol, opening, byName);
}

function placedAsOutput(machine: Machine, marks: readonly Mark[], symbol: string, call: Call): readonly Mark[] {
  const place = /^(?:template|ERB)\./.test(symbol) ? textOf(call.args[1]) : undefined;
  if (place) return placedAt(marks, place, symbol.endsWith('placed') && escapesHere(machine) === true);
  return placedInTemplate(marks, () => machine.program.textOf(call.file), lineOf(call.at));
}

/** Merged inputs share one path, and each is a hit of its own. */
function recordHits({ recorder, root }: Machine, seen: Observation, hit: Hit, mark: Mark): void {
  for (const { key, label } of inputsOf(mark)) recorder.hit(seen, { ...hit, key, source: label }, root);
}

function isNumberInHost(mark: Mark, { category }: SinkRule, values: readonly Value[]): boolean {
  if (!(mark.traits & TRAIT.number) || mark.traits & TRAIT.fixed_host || !isInput(mark)) return false;
  return (category === 'request' || category === 'redirect') && values.map(skeletonOf).some(hasOpenHost);
}

function isOnlyFunction({ shapes, marks }: Value): boolean {
  return marks.length === 0 && shapes.length > 0 && shapes.every(({ kind }) => kind === 'function');
}

function causeOf({ traits }: Mark): Cause {
  if (traits & TRAIT.lost) return 'lost_input';
  return traits & TRAIT.bounded ? 'bound' : 'unknown_value';
}

function isHarmless({ rules }: Machine, { clears, traits }: Mark, category: string): boolean {
  return rules.categories.covers(clears, category) || (traits & TRAIT.number) !== 0;
}

/** The trait `escaped` limits a rule's `clears: sql` to the places between quotes. */
function isEscapedOutsideQuotes({ traits, clears, places }: Mark, category: string): boolean {
  if (category !== 'sql' || !(traits & TRAIT.escaped) || clears === EVERY_CATEGORY) return false;
  return places.some(({ before }) => before !== '' && !quoteIn(before, true));
}

/** Why options that seem to make the call safe may not. */
function whyUnsure(machine: Machine, { unsure_when, unsure_unless }: SinkRule, call: Call): string | undefined {
  const holds = (condition: Condition): boolean => applies(machine, { when: [condition] }, call);
  if (!(unsure_when ?? unsure_unless) || unsure_unless?.some(holds)) return undefined;
  const held = unsure_when?.find(holds);
  if (held?.older)
    return `the call is safe only from ${held.older.package} ${held.older.than} on, which the manifest does not show`;
  return held || !unsure_when ? 'the options of the call are not known to make it safe' : undefined;
}

function gapAt(
  mark: Mark,
  all: readonly Mark[],
  { category, field }: SinkRule,
  sink: string,
  values: readonly Value[],
): Gap | undefined {
  const places = new Set(all.filter(isUnrestricted).flatMap((other) => other.places.map(({ before }) => before)));
  const hasFixedHost = (mark.traits & TRAIT.fixed_host) !== 0;
  return gapOf(category, mark.places, {
    defence: defenceOf(mark),
    hasFixedHost,
    isAlone: places.size <= 1 && mark.key !== '',
    isCode: field !== undefined || sink.endsWith('.$where'),
    whole: category === 'command' || category === 'html' ? values.map(skeletonOf).join(' ') : '',
    sink,
  });
}

function shortfall({ clearedBy }: Mark, { shown, why }: Gap): string {
  return `Its defence (${clearedBy}) ${shown ? 'falls' : 'may fall'} short: ${why}`;
}

function marksInStream(machine: Machine, values: readonly Value[], rule: SinkRule, call: Call): readonly Mark[] {
  const text = writtenText(call, values);
  const marks = marksAt([text], rule);
  return values.length > 0 && applies(machine, rule, call, 'may') ? writeToPage(machine, text, marks) : marks;
}

function marksAt(values: readonly Value[], rule: SinkRule): readonly Mark[] {
  let marks = NO_MARKS;
  for (const value of values) {
    if (rule.field) marks = joinMarks(marks, marksInFields(value, rule.field, new Set(), 0));
    else if (rule.shallow) marks = joinMarks(marks, shallowMarks(value));
    else marks = joinMarks(marks, deepMarks(value));
  }
  return marks;
}

function shallowMarks(value: Value): readonly Mark[] {
  const shapes = usable(value).shapes.filter(
    (shape) => isPrimitive(shape) || (shape.kind === 'object' && shape.form === 'library'),
  );
  return shapes.length > 0 ? deepMarks({ shapes, marks: value.marks }, 1) : NO_MARKS;
}

/** A value of unknown structure may have any field, unless it is known to be text. */
function marksInFields(value: Value, names: readonly string[], seen: Set<HeapObject>, depth: number): readonly Mark[] {
  let marks =
    depth === 0 ? (shallowMarks(value).filter((mark) => !(mark.traits & TRAIT.text)) as readonly Mark[]) : NO_MARKS;
  for (const object of objectsOf(usable(value))) {
    if (depth >= MAX_OBJECT_DEPTH) return [unknownMark('an object too large to search', TRAIT.bounded)];
    if (seen.has(object)) continue;
    seen.add(object);
    const rest = object.form === 'map' && !names.every((name) => read(object, name)) ? read(object, REST) : undefined;
    if (rest)
      marks = joinMarks(
        marks,
        rest.marks.filter((mark) => !(mark.traits & TRAIT.text)),
      );
    for (const [name, field] of fieldsOf(object)) {
      marks = joinMarks(marks, names.includes(name) ? deepMarks(field) : marksInFields(field, names, seen, depth + 1));
    }
  }
  return marks;
}

function hitOf(
  machine: Machine,
  mark: Mark,
  rule: SinkRule,
  symbol: string,
  call: Call,
  byName: boolean,
  hasGap: boolean,
): Hit {
  const { cwe, severity, confidence } = rule;
  const isInRecord = chosenArguments(call, rule.argument).some(
    ({ marks }) =>
      mark.origin === 'request' &&
      marks.length > 0 &&
      marks.every(({ origin }) => origin !== 'request') &&
      marks.some(isInput),
  );
  // A defence that was shown to fall short is the likely subject of the tests on the path.
  const tested = hasGap ? undefined : testedBefore(machine, mark, rule.category);
  const isUnlikely =
    isInRecord ||
    tested === 'likely' ||
    machine.frame.file.isTest ||
    (rule.category === 'html' && isNoPage(machine, call));
  const unsure = isUnlikely ? 2 : unsureness(machine, mark, rule.category, hasGap);
  const steps = pathOf(machine, {
    file: call.file,
    at: call.at,
    note: `reaches ${symbol}`,
    previous: mark.step ?? machine.firstStep(`read from ${mark.label}`),
  });
  const guessed = byName || tested !== undefined || (mark.traits & TRAIT.guessed) !== 0;
  const origin = mark.origin === 'unknown' ? undefined : mark.origin;
  return {
    origin,
    source: mark.label,
    key: plainKey(mark.key),
    ...placed(machine, mark, rule.category, steps),
    calls: callsHere(machine),
    outline: outlineDigest(chosenArguments(call, rule.argument)),
    fromEntry: machine.root.entry !== undefined,
    guessed,
    ...(unsure > 0 && { unsure }),
    ...(rule.category === 'html' && !isInMarkup(machine, mark, call) && { withoutMarkup: true }),
    cwe,
    severity,
    confidence,
  };
}

export function pathOf(machine: Machine, last: Step): PathStep[] {
  const steps: PathStep[] = [];
  for (let step: Step | undefined = last; step; step = step.previous) {
    const { file, at, note } = (step.isAnyEntry && machine.root.entry) || step;
    machine.program.dependencies.use(file);
    if (!step.built && !step.unjudged) steps.push({ file, at, note });
  }
  return steps.reverse();
}

export function judgeCheck(machine: Machine, rule: CheckRule, symbol: string, call: Call): void {
  if (machine.wiring || !machine.live || !applies(machine, rule, call)) return;
  const rating = machine.observer.rateCheck(machine, rule.category, call.at);
  if (!rating) return;
  const { cwe, severity, confidence } = { ...rule, ...rating };
  const steps = [{ file: call.file, at: call.at, note: symbol }];
  const seen = machine.recorder.observe(call.file, call.at, rule.category, symbol, false);
  // One caller may show what the call is for, where another does not.
  machine.recorder.hit(seen, { steps, fromEntry: true, guessed: false, cwe, severity, confidence }, machine.root);
}

/** `Process.Start(info)` has no words of its own to clear. They are judged where `info` is given them. */
function startsPreparedCommand({ args: [only, other] }: Call): boolean {
  if (!only || other) return false;
  return only.shapes.some(
    (shape) => shape.kind === 'object' && shape.symbol?.rules.sinks.some(({ category }) => category === 'command'),
  );
}
