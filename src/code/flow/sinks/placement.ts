// Where a flaw is to be mended: at the sink, or at the call that hands a helper text which is already dangerous.
import { sha256 } from '../../../core/hash.js';
import type { FunctionIR } from '../../ir/ir.js';
import { lineOf } from '../../ir/position.js';
import type { Hit, PathStep } from '../recorder.js';
import type { Frame, Machine } from '../state/machine.js';
import { changeMark, type Joining, type Mark, type Step } from '../values/marks.js';
import { skeletonOf } from '../values/text.js';
import { constantOf, HOLE, type Value, withMarks } from '../values/values.js';

const OUTLINE_DIGITS = 6;

/** Notes that the input in `text` was joined with other text here. `parts` are what it was made of, in order. */
export function builtHere(machine: Machine, text: Value, parts: readonly Value[] = [], how: Joining = 'inside'): Value {
  if (!text.marks.some(({ step }) => step)) return text;
  const filled = parts.filter((part) => constantOf(part) !== '');
  if (filled.length === 1) return text;
  const { ir } = machine.frame;
  const noted = (mark: Mark): Mark => {
    const { step } = mark;
    if (!step || (step.built?.in === ir && step.built.how === 'inside')) return mark;
    const isFirst = filled[0]?.marks.some((other) => other.step === step);
    if (isFirst && how === 'argument') return mark;
    const built = { in: ir, how: isFirst ? 'first' : how };
    return changeMark(mark, { step: { file: step.file, at: step.at, note: '', previous: step, built } });
  };
  return withMarks(text, text.marks.map(noted));
}

/** The functions that are running, outermost first. */
function stackOf(machine: Machine): Frame[] {
  const frames: Frame[] = [];
  for (let frame: Frame | undefined = machine.frame; frame?.depth; frame = frame.caller) frames.push(frame);
  return frames.reverse();
}

export function callsHere(machine: Machine): NonNullable<Hit['calls']> {
  return stackOf(machine)
    .slice(0, -1)
    .map(({ file, at, ir }) => ({ file: file.path, at, name: ir.name }));
}

/** A number for the calls that led here, where only how many different ones there are matters. */
export function callsDigest(machine: Machine): number {
  let digest = 0;
  for (let frame = machine.frame.caller; frame?.depth; frame = frame.caller)
    digest = (Math.imul(digest, 31) + frame.at + frame.file.path.length * 7919) | 0;
  return digest;
}

/** Stands for the fixed text around the input. Only the lengths of its words count, since one may be a secret. */
export function outlineDigest(values: readonly Value[]): string {
  const outline = values
    .map(skeletonOf)
    .join('')
    .replace(/[\p{L}\p{N}_]+/gu, (word) => String(word.length))
    .replace(/\s+/g, ' ');
  return outline.replaceAll(HOLE, '') === '' ? '' : sha256(outline).slice(0, OUTLINE_DIGITS);
}

/** `steps` are the mark's path to the sink. They get the call, if the flaw lies at one that they do not show. */
export function placed(machine: Machine, mark: Mark, category: string, steps: PathStep[]): Pick<Hit, 'steps' | 'call'> {
  const stack = stackOf(machine);
  const since = machine.frame.file.facts.template ? [] : sinceBuilt(mark, category);
  const holds = (frame: Frame, step: Step): boolean => (step.built ? step.built.in === frame.ir : liesIn(frame, step));
  const first = since.find((step) => stack.some((frame) => holds(frame, step)));
  const builder = first && stack.findLast((frame) => holds(frame, first));
  if (!builder) return { steps };
  const caller = stack.findLast((frame) => frame === builder || isCallbackOf(frame, builder)) ?? builder;
  const helpers = stack.slice(stack.indexOf(caller) + 1);
  if (helpers.length === 0) return { steps };

  const call = { file: caller.file.path, at: caller.at, note: `calls ${helpers[0]?.ir.name || 'a helper'}` };
  if (steps.some(({ file, at }) => file === call.file && lineOf(at) === lineOf(call.at))) return { steps, call };
  const before = steps.slice(0, -1).findLastIndex((step) => !helpers.some((frame) => liesIn(frame, step)));
  return { steps: steps.toSpliced(before + 1, 0, call), call };
}

/**
 * The steps from where the dangerous text was made, oldest first. That is where input was last put after other text.
 * Adding to the end of such text, as a helper does with a limit or a redirection, does not make it anew.
 */
function sinceBuilt(mark: Mark, category: string): Step[] {
  const steps: Step[] = [];
  let length = 0;
  for (let { step } = mark; step; step = step.previous) {
    const how = step.built?.how;
    if (how === 'argument' && category !== 'path') continue;
    steps.push(step);
    if (how) length = steps.length;
    if (how && how !== 'first') break;
  }
  return steps.slice(0, length).reverse();
}

function liesIn({ file, ir }: Frame, step: PathStep): boolean {
  if (step.file !== file.path) return false;
  const [top, ...others] = file.ir.functions;
  const around = others.filter(({ at, endLine }) => at <= step.at && lineOf(step.at) <= endLine);
  return ir === around.reduce((inner, next) => (inner === top || next.at > (inner?.at ?? 0) ? next : inner), top);
}

/** A function with no name is part of the one that it is written in. */
function isCallbackOf({ file, ir }: Frame, outer: Frame): boolean {
  let inner: FunctionIR | undefined = ir;
  while (file === outer.file && inner && inner !== outer.ir && !inner.name)
    inner = file.ir.functions[inner.parent ?? -1];
  return inner === outer.ir;
}
