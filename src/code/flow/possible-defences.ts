// What may be a defence, although it cannot be judged. It lowers the confidence of a finding, and clears nothing.

import { remembering, wordsOf } from '../checks/words.js';
import type { FunctionIR } from '../ir/ir.js';
import { argumentsOf, type Call, operandsOf } from './call.js';
import { deepMarksOfAll } from './containers.js';
import { picksPart, stepsSince } from './keys.js';
import type { Frame, Machine } from './machine.js';
import { changeMark, isInput, type Mark } from './marks.js';
import type { Value } from './values.js';

/** A library's function of such a name likely filters what it is given. */
const FILTERS =
  /saniti[sz]|clean|escap|purif|scrub|strip_?tags|bleach|slug|quot|secure_|(?:^|_)safe_(?!load)|commonmark/;
/** The project's own filters and validators. */
const OWN_FILTERS =
  /filter|valid|safe|secure|allow|white_?list|permit|verif|ensure|assert|(?:^|_)check|normali[sz]|xss|markdown/;
const FRAMES_SEARCHED = 4;
const MAX_CHECKS_KEPT = 64;

const isFilter = remembering((name) => FILTERS.test(wordsOf(name)));
const isOwnFilter = remembering((name) => isFilter(name) || OWN_FILTERS.test(wordsOf(name)));

/** A call with no model that input went into. `filter` is the project's function that made it, or else `true`. */
export interface Unjudged {
  filter?: FunctionIR | true;
}

export interface Check {
  key: string;
  filter: FunctionIR | true;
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
  const given = deepMarksOfAll(argumentsOf(call), 1).some(isInput);
  if (filter) noteCheck(machine, operandsOf(call), filter);
  // A getter of the input's own is no defence.
  if (!filter && !given) return marks;
  return marks.map((mark) => {
    const { step } = mark;
    if (!step || !isInput(mark) || (step.unjudged && (step.unjudged.filter || !filter))) return mark;
    return changeMark(mark, { step: { ...step, note: '', previous: step, built: undefined, unjudged: { filter } } });
  });
}

/** A validator gives no value, so what it looked at is remembered apart from the input's path. */
export function noteCheck({ root }: Machine, values: readonly Value[], filter: Check['filter']): void {
  root.checks ??= [];
  for (const { key, origin } of values.flatMap(({ marks }) => marks)) {
    const isNew = root.checks.length < MAX_CHECKS_KEPT && !root.checks.some((check) => check.key === key);
    if (key && origin === 'request' && isNew) root.checks.push({ key, filter });
  }
}

/** The levels of confidence that the input's path loses. */
export function unsureness(machine: Machine, mark: Mark): 0 | 1 | 2 {
  const running = new Set<FunctionIR | true>();
  for (let frame: Frame | undefined = machine.frame; frame; frame = frame.caller) running.add(frame.ir);
  // A sink inside the filter is not behind it.
  const isPast = (filter: Unjudged['filter']): boolean => filter !== undefined && !running.has(filter);
  let levels: 0 | 1 = 0;
  for (let { step } = mark; step; step = step.previous) {
    if (isPast(step.unjudged?.filter)) return 2;
    if (step.unjudged) levels = 1;
  }
  for (const { key, filter } of mark.key ? (machine.root.checks ?? []) : []) {
    if (!isPast(filter)) continue;
    const since = stepsSince(key, mark.key);
    const isOfThis = since === undefined ? stepsSince(mark.key, key) !== undefined : !picksPart(since);
    if (isOfThis || (since !== undefined && filter === machine.root.lastAdvice)) return 2;
    if (since !== undefined) levels = 1;
  }
  return levels;
}
