// A costly function that the code of one file keeps calling with the same input, such as a layout's helper, has shown all
// its sinks after the first times. From then on only the outline of its result is used.

import { pastDoubt, type Unjudged } from '../sinks/possible-defences.js';
import type { Checkpoint } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { deepMarks, deepMarksOfAll, holdsInput } from '../values/containers.js';
import { plainKey, stepsSince } from '../values/keys.js';
import { changeMark, isInput, type Mark } from '../values/marks.js';
import { type Closure, constantOf, OPAQUE, type Shape, type Value } from '../values/values.js';

/** Steps from which a call counts as costly, and how often such a call is followed in one file. */
const COSTLY_STEPS = 300;
const TIMES_FOLLOWED = 2;

interface Seen {
  times: number;
  marks: readonly Mark[];
  shapes: readonly Shape[];
}

export interface Repeat {
  /** What to use instead of following the call. */
  outline?: Value;
  note(result: Value, steps: number, start: Checkpoint): void;
}

export class Repeats {
  private readonly seen = new Map<object, Map<string, Seen>>();

  find(machine: Machine, { ir }: Closure, operands: readonly Value[]): Repeat | undefined {
    if (machine.wiring || machine.frame.depth < 1 || operands.some(({ shapes }) => shapes[0]?.kind === 'function'))
      return undefined;
    const inputs = (): Mark[] => deepMarksOfAll(operands, 2).filter(isInput);
    const signature = (marks: Mark[]): string => {
      // A constant can decide where input goes, as a flag for escaping does.
      const constants = marks.length > 0 ? operands.map(constantOf) : [];
      return [
        ...marks.map(
          ({ origin, key, clears, traits, defence }) => `${origin} ${plainKey(key)} ${clears} ${traits} ${defence}`,
        ),
        ...constants,
      ].join();
    };
    const given = this.seen.has(ir) ? inputs() : undefined;
    const known = given && this.seen.get(ir)?.get(signature(given));
    if (given && known && known.times >= TIMES_FOLLOWED)
      return { outline: earlierResult(machine, known, given, ir.name), note() {} };
    return {
      note: (result, steps, start) => {
        if (steps < COSTLY_STEPS || !machine.live || result.facts || leftInput(machine, start)) return;
        const shapes = result.shapes.filter((shape) => shape.kind === 'object' && shape.symbol?.described);
        const bySignature = this.seen.get(ir) ?? new Map<string, Seen>();
        const seen = { times: (known?.times ?? 0) + 1, marks: deepMarks(result, 3).filter(isInput), shapes };
        this.seen.set(ir, bySignature.set(signature(given ?? inputs()), seen));
      },
    };
  }
}

/** An outline cannot repeat what the call wrote. */
function leftInput({ heap }: Machine, start: Checkpoint): boolean {
  return [...heap.capture(start).values.values()].some((value) => value && holdsInput([value], 2));
}

/** The earlier result's input, on this call's own path. */
function earlierResult(machine: Machine, { marks, shapes }: Seen, given: readonly Mark[], name: string): Value {
  const moved = marks.flatMap((mark) => {
    const passed = given.find(({ key }) => stepsSince(plainKey(key), plainKey(mark.key)) !== undefined);
    const step = passed?.step ?? machine.firstStep(`input from ${mark.label}, read in ${name}`);
    // The way through the function is not known, so the path is never a sure one.
    return pastDoubt([changeMark(mark, { step })], filterOn(mark));
  });
  return { shapes: shapes.length > 0 ? shapes : [OPAQUE], marks: moved };
}

/** What may have defended the input on its earlier path. */
function filterOn(mark: Mark): Unjudged['filter'] {
  for (let { step } = mark; step; step = step.previous) if (step.unjudged?.filter) return step.unjudged.filter;
  return undefined;
}
