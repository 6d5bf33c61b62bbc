// What may be a defence, although it cannot be judged. It lowers the confidence of a finding, and clears nothing.

import type { FunctionIR } from '../../ir/ir.js';
import { HOLE } from '../../ir/partial-text.js';
import { constantText, lastName, walkStatements } from '../../ir/walk.js';
import { remembering, wordsOf } from '../../names/words.js';
import { clausesOf } from '../../topics/clauses.js';
import { argumentsOf, type Call, operandsOf } from '../calls/call.js';
import { NO_DEFENCE } from '../defences/defence.js';
import { isAtStart } from '../defences/place.js';
import { findsRecord } from '../libraries/lookups.js';
import type { Frame, Machine } from '../state/machine.js';
import { holdsInput } from '../values/containers.js';
import { picksPart, plainKey, stepsSince } from '../values/keys.js';
import { changeMark, isInput, type Mark } from '../values/marks.js';
import type { Value } from '../values/values.js';
import { type Closure, objectsOf, withMarks } from '../values/values.js';
import { givesBaseName, guardedByName, normalises, writesFormField } from './named-defences.js';

/** A library's function of such a name likely filters what it is given. */
const FILTERS =
  /saniti[sz]|clean|(?<!un)escap|purif|scrub|strip_?tags|bleach|slug|(?<!un)quot|secure_|(?:^|_)safe_(?!load)|commonmark|render/;
/** The project's own filters and validators. */
const OWN_FILTERS = /filter|valid|safe|secure|allow|white_?list|permit|verif|ensure|assert|(?:^|_)check|xss|markdown/;
/** Methods that likely give their argument back in another form. */
const CONVERTS =
  /parse|decode|read_?value|^from|loads?$|deseriali|unmarshal|convert|format|build|join|resolve|replace|concat|append|copy|merge|path/i;
/** A page cannot choose the headers and cookies of its visitor's request to another site, or not freely. */
const SET_BY_BROWSER =
  /referr?er|[._(]host\b|user.?agent|^[^(]*\.(?:get_?)?(?:headers?|cookies?|access_route)\b|\bHTTP_[A-Z]|^_COOKIE/i;
const CUTS_AT_SEPARATOR =
  /^(?:last_?index(?:_?of)?|r(?:find|index|split|partition)|strrpos|strrchr|split|explode|substring_?after_?last)$/i;
/** Steps of a key that leave one or two characters. */
const FIRST_LETTERS = /\.(?:(?:mb_)?substr(?:ing)?|slice)\((?:@,)?0,[12]\)|\.charAt\(\d\)/i;
/** What follows the last dot holds no `..`. */
const EXTENSION =
  /\.(?:r?split|explode)\(\.(?:,[@\d])?\)(?:\.(?:~|\[\]))*\.(?:-1|(?:pop|last|end)\(|at\(-1\))|\.splitext\(@\)(?:\.~)?\.(?:1|-1)\b/;
/** A decoder's error quotes a character or a field's name, after words of its own. */
const DECODING_ERROR = /\.(?:Decode|Unmarshal)\([^()]*\)(?:\.!)?\.Error\(\)$/;
/** The request's own path starts with a slash, which ends the host of an address before it. */
const OWN_PATH = /Request\.(?:url|originalUrl|path|URL\.Path|RequestURI)$|^_SERVER\.REQUEST_URI$/;
const FRAMES_SEARCHED = 4;
const MAX_CHECKS_KEPT = 64;

const isFilter = remembering((name) => FILTERS.test(wordsOf(name)));
const isOwnFilter = remembering((name) => isFilter(name) || OWN_FILTERS.test(wordsOf(name)));

/** A call with no model that input went into. `filter` is the project's function that made it, or else `true`. */
export interface Unjudged {
  filter?: FunctionIR | true;
  /** The one kind of sink that the filter is about. */
  only?: string;
}

export interface Check {
  key: string;
  /** Absent for a plain test in a branch. */
  filter?: FunctionIR | true;
  /** The name of a test, where that is all that speaks for it. */
  named?: string;
}

function filterAround({ frame, root }: Machine): FunctionIR | undefined {
  if (root.advice) return root.advice;
  let open: Frame | undefined = frame;
  for (let count = 0; open && open.depth > 1 && count < FRAMES_SEARCHED; count++, open = open.caller) {
    const owner = open.file.ir.classes[open.ir.owner ?? -1]?.name ?? '';
    if (isOwnFilter(open.ir.name) || isFilter(owner) || /(?:Html|Content|Xss)\w*Filter$/i.test(owner)) return open.ir;
  }
  return undefined;
}

/** The marks of what a call gives that was not followed, or has no model. `isOwn` is for the project's function. */
export function pastUnjudgedCall(machine: Machine, call: Call, marks: readonly Mark[], isOwn = false): readonly Mark[] {
  if (machine.wiring || !marks.some(isInput)) return marks;
  const filter = (isOwn ? isOwnFilter : isFilter)(call.name) || filterAround(machine);
  if (filter) noteCheck(machine, operandsOf(call), filter);
  if (isOwn && !filter && findsRecord(call.name)) return pastDoubt(marks, true);
  const only = filter ? undefined : soleConcern(machine, call);
  if (only) return pastDoubt(marks, true, only);
  const isGiven = holdsInput(argumentsOf(call), 1);
  const own = call.receiver?.marks ?? [];
  // A getter of the input's own is no defence.
  if (
    !filter &&
    !isOwn &&
    !isGiven &&
    marks.every((mark) => !isInput(mark) || own.some(({ step }) => step === mark.step))
  )
    return marks;
  // What a method of other data gives, as in `records.page(input)`, is about that data.
  const isData =
    own.length > 0 || objectsOf(call.receiver).some(({ made, open, path }) => (made ?? open) && path === undefined);
  const isAboutOther =
    isData && !own.some(isRequest) && !CONVERTS.test(call.name) && (!isOwn || /^(?:get|find)/i.test(call.name));
  return pastDoubt(marks, filter ?? (isAboutOther || undefined));
}

function soleConcern({ frame }: Machine, { name, syntax }: Call): string | undefined {
  if (normalises(name)) return 'path';
  const receiver = syntax?.callee.kind === 'member' ? lastName(syntax.callee.object) : '';
  return writesFormField(name, [receiver, frame.file.ir.classes[frame.ir.owner ?? -1]?.name ?? ''])
    ? 'html'
    : undefined;
}

const isRequest = ({ origin }: Mark): boolean => origin === 'request';

export function pastDoubt(marks: readonly Mark[], filter: Unjudged['filter'], only?: string): readonly Mark[] {
  return marks.map((mark) => {
    const { step } = mark;
    if (!step || !isInput(mark) || (step.unjudged?.filter && !step.unjudged.only)) return mark;
    if (!filter && step.unjudged && step.previous?.unjudged) return mark;
    const unjudged = { filter, only };
    return changeMark(mark, { step: { file: step.file, at: step.at, note: '', previous: step, unjudged } });
  });
}

/** A filter of the project's that decides by tests, and gives back input that no test was understood to restrict. */
export function pastOwnFilter({ ir }: Closure, result: Value): Value {
  if (result.marks.some(isRequest) && (normalises(ir.name) || givesBaseName(ir.name)) && cutsAtSeparator(ir))
    return withMarks(result, pastDoubt(result.marks, ir, 'path'));
  if (result.marks.some(isRequest) && findsRecord(ir.name))
    return withMarks(
      result,
      result.marks.flatMap((mark) => (isPastUnjudged(mark) ? pastDoubt([mark], ir) : mark)),
    );
  const isBare = (mark: Mark): boolean => isRequest(mark) && mark.defence === NO_DEFENCE && mark.clears === 0;
  if (!result.marks.some(isBare) || !isOwnFilter(ir.name)) return result;
  const decides = clausesOf(ir).some(({ kind }) => kind === 'if' || kind === 'switch');
  return decides
    ? withMarks(
        result,
        result.marks.flatMap((mark) => (isBare(mark) ? pastDoubt([mark], ir) : mark)),
      )
    : result;
}

/** In a function that finds a record, such a call is likely the search, and the input only its key. */
function isPastUnjudged(mark: Mark): boolean {
  for (let { step } = mark; step; step = step.previous) if (step.unjudged) return isRequest(mark);
  return false;
}

function cutsAtSeparator(ir: FunctionIR): boolean {
  let [cuts, namesSeparator] = [false, false];
  walkStatements(ir.body, {
    expr(expr) {
      cuts ||= expr.kind === 'call' && CUTS_AT_SEPARATOR.test(lastName(expr));
      namesSeparator ||=
        constantText(expr) === '/' || /^(?:sep|separator(?:Char)?|DIRECTORY_SEPARATOR)$/i.test(lastName(expr));
    },
  });
  return cuts && namesSeparator;
}

/** A test such as `is_safe_url` may be followed to its end, and still restrict the input in no way that is understood. */
export function noteNamedCheck({ root }: Machine, { name, args, named }: Call): void {
  root.checks ??= [];
  for (const { key, origin } of [...args, ...named.values()].flatMap(({ marks }) => marks)) {
    const isNew =
      root.checks.length < MAX_CHECKS_KEPT && !root.checks.some((old) => old.key === key && old.named === name);
    if (key && origin === 'request' && isNew) root.checks.push({ key, named: name });
  }
}

/** A validator gives no value, so what it looked at is remembered apart from the input's path. */
export function noteCheck({ root }: Machine, values: readonly Value[], filter: Check['filter']): void {
  root.checks ??= [];
  for (const { key, origin } of values.flatMap(({ marks }) => marks)) {
    const isNew =
      root.checks.length < MAX_CHECKS_KEPT &&
      !root.checks.some((check) => check.key === key && !check.named && (check.filter || !filter));
    if (key && origin === 'request' && isNew) root.checks.push({ key, filter });
  }
}

/** A branch on what a call made of the input may be a guard that was not understood. */
export function noteTest(machine: Machine, test: Value): void {
  if (!machine.wiring && !test.facts && test.marks.some(({ key }) => key.endsWith(')')))
    noteCheck(machine, [test], undefined);
}

/** The levels of confidence that the input's path loses. With `hasGap`, a defence on it was shown to fall short. */
export function unsureness(machine: Machine, mark: Mark, category?: string, hasGap = false): number {
  // The tests on the path are then the likely source of that defence, so they were judged.
  const most = hasGap ? 1 : 2;
  if ((category === 'html' || category === 'redirect') && mark.origin === 'request' && SET_BY_BROWSER.test(mark.key))
    return 2;
  const isAddress = category === 'redirect' || category === 'request';
  if (isAddress && mark.places.every(({ before }) => /[?#][^\uFFF9]*$/.test(before))) return 2;
  const steps = plainKey(mark.key);
  if (category === 'redirect' && OWN_PATH.test(steps) && mark.places.every(({ before }) => before.endsWith(HOLE)))
    return 2;
  if (category === 'path' ? EXTENSION.test(steps) && !isAtStart(mark.places) : FIRST_LETTERS.test(steps)) return 2;
  if (category === 'html' && DECODING_ERROR.test(steps)) return 2;
  const running = new Set<FunctionIR | true>();
  for (let frame: Frame | undefined = machine.frame; frame; frame = frame.caller) running.add(frame.ir);
  // A sink inside the filter is not behind it.
  const isPast = (filter: Unjudged['filter']): boolean => filter !== undefined && !running.has(filter);
  // Input with no key was merged with others, so what was done to each is no longer known.
  let levels = mark.key ? 0 : 1;
  for (let { step } = mark; step; step = step.previous) {
    const { filter, only = category } = step.unjudged ?? {};
    if (only === category && isPast(filter)) return category === 'sql' || category === 'command' ? most : 2;
    // Most libraries that make SQL of a value bind it.
    if (step.unjudged && category === 'sql') return 2;
    if (step.unjudged) levels += 1;
  }
  const guardsThis = (name: string): boolean =>
    guardedByName(name).some((kind) => kind === category) &&
    ![...running].some((ir) => ir !== true && ir.name === name);
  for (const { key, filter, named } of mark.key ? (machine.root.checks ?? []) : []) {
    if (!filter && !named && stepsSince(mark.key, key)) levels ||= 1;
    if (!(named ? guardsThis(named) : isPast(filter))) continue;
    const since = stepsSince(key, mark.key);
    const isOfThis = since === undefined ? stepsSince(mark.key, key) !== undefined : !picksPart(since);
    if (isOfThis || (since !== undefined && filter && filter === machine.root.lastAdvice)) return most;
    if (since !== undefined) levels ||= 1;
  }
  return Math.min(levels, most);
}
