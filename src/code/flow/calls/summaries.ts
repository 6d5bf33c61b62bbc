// A summary is what a function gave for one calling context. It is applied at each later call with that context, for as
// long as nothing that the function could read has changed.
import { hasSerial } from '../values/keys.js';
import { changeMark, type Mark, type Step, sameMark } from '../values/marks.js';
import { type Closure, type Shape, type Value, withMarks } from '../values/values.js';

export interface Summary {
  closure: Closure;
  operands: readonly Value[];
  assured: Value | undefined;
  time: number;
  /** Absent while the function runs, and for good if it changed anything. */
  result?: Value;
  valid: boolean;
}

/** Contexts kept for one function. */
const MAX_CONTEXTS = 8;

export class Summaries {
  /** Oldest first. */
  private readonly open: Summary[] = [];
  private readonly byFunction = new Map<object, Summary[]>();

  /** The function's result for these operands, with their paths in place of those that it was worked out for. */
  apply(closure: Closure, operands: readonly Value[], assured: Value | undefined): Value | undefined {
    for (const summary of this.byFunction.get(closure.ir) ?? []) {
      const { result } = summary;
      if (!result || !summary.valid || summary.assured !== assured) continue;
      if (!sameScope(summary.closure, closure) || !sameItems(summary.operands, operands, sameValue)) continue;
      if (!result.marks.some((mark) => mark.step)) return result;
      const [before, now] = [summary.operands, operands].map((values) => values.flatMap((value) => value.marks));
      const heads = new Map(before?.map((mark, index) => [mark.step, now?.[index]?.step]));
      const regraft = (step: Step | undefined): Step | undefined =>
        step && (heads.get(step) ?? { ...step, previous: regraft(step.previous) });
      return withMarks(
        result,
        result.marks.map((mark) => changeMark(mark, { step: regraft(mark.step) })),
      );
    }
    return undefined;
  }

  begin(closure: Closure, operands: readonly Value[], assured: Value | undefined, time: number): Summary {
    const summary = { closure, operands, assured, time, valid: true };
    this.open.push(summary);
    return summary;
  }

  finish(summary: Summary, result: Value): void {
    // Two callers must not come to share an object that each call makes anew.
    const isNew = (shape: Shape): boolean =>
      shape.kind === 'object' ? shape.form !== 'library' && shape.birth >= summary.time : shape.kind === 'function';
    // Nor may they share an item that each call picks anew.
    const isPicked = ({ key }: Mark): boolean =>
      hasSerial(key) && !summary.operands.some(({ marks }) => marks.some((given) => hasSerial(given.key)));
    if (!summary.valid || result.shapes.some(isNew) || result.marks.some(isPicked)) return;
    summary.result = result;
    const kept = (this.byFunction.get(summary.closure.ir) ?? []).filter(({ valid }) => valid).slice(1 - MAX_CONTEXTS);
    this.byFunction.set(summary.closure.ir, [...kept, summary]);
  }

  /** Something born at `birth` has changed. Any call that began after that could have read it. */
  forgetYoungerThan(birth: number): void {
    for (let last = this.open.at(-1); last && last.time > birth; last = this.open.at(-1)) {
      last.valid = false;
      this.open.pop();
    }
    if (birth === 0) this.byFunction.clear();
  }
}

function sameScope(left: Closure, right: Closure): boolean {
  return left.scope === right.scope && left.owner === right.owner;
}

function sameItems<Item>(left: readonly Item[], right: readonly Item[], same: (a: Item, b: Item) => boolean): boolean {
  return left.length === right.length && left.every((item, index) => same(item, right[index] as Item));
}

function sameValue(left: Value, right: Value): boolean {
  if (left === right) return true;
  if (left.facts !== right.facts) return false;
  return sameItems(left.shapes, right.shapes, sameShape) && sameItems(left.marks, right.marks, sameMark);
}

function sameShape(left: Shape, right: Shape): boolean {
  return left === right || (left.kind === 'constant' && right.kind === 'constant' && left.value === right.value);
}
