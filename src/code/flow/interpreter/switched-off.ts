// Start-up code that the default settings skip. A deployment may switch it on, so it is run on the side for its routes.
import { lineOf } from '../../ir/position.js';
import { MAX_STEPS_OF_START_UP } from '../../limits.js';
import type { Cell } from '../state/heap.js';
import type { Frame, Machine, WiringHook } from '../state/machine.js';
import { SIZE } from '../values/containers.js';
import { constantOf, isConstant, isNull, join, NULL, objectsOf, unknownValue, type Value } from '../values/values.js';

const switchedOff = new WeakSet<Frame>();
/** For each language's start-up. They are counted apart, so that the code which does run keeps all its own steps. */
const stepsUsed = new WeakMap<WiringHook, number>();

export function isSwitchedOff(machine: Machine): boolean {
  for (let frame: Frame | undefined = machine.frame; frame; frame = frame.caller)
    if (switchedOff.has(frame)) return true;
  return false;
}

/** Runs code that this path skips, if it may register routes. The path then goes on as it would have. */
export function trySwitchedOff(machine: Machine, run: () => void): void {
  const { frame, heap, live, wiring, stepsTaken } = machine;
  if (!wiring || (frame.index > 0 && !machine.leadsToRoutes.has(frame.file.functionId(frame.index)))) return;
  const used = stepsUsed.get(wiring) ?? 0;
  const start = heap.checkpoint();
  const stop = machine.bounded(MAX_STEPS_OF_START_UP - used, () =>
    machine.inFrame(frame.file, frame.index, frame.scope, frame.idle, (side) => {
      switchedOff.add(side);
      side.nesting++;
      run();
      machine.land(side.exit);
    }),
  );
  stepsUsed.set(wiring, used + machine.stepsTaken - stepsTaken);
  if (stop) {
    const reason = `start-up code that is switched off by default stopped at ${stop.at}`;
    machine.recorder.blindSpot({ file: frame.file.path, line: lineOf(frame.at), kind: stop.kind, reason });
  }
  heap.forgetNewborn(start);
  const { values } = heap.capture(start);
  heap.undo(start);
  for (const [cell, value] of values) if (value) heap.write(cell, kept(cell, value));
  machine.live = live;
}

/** What was added stays, for the routes and handlers that need it. Text that was replaced keeps its default. */
function kept({ owner, name, value: before }: Cell, after: Value): Value | undefined {
  if (owner.kind === 'object' && owner.form === 'list') {
    const hasGrown = name === SIZE && !(Number(constantOf(after)) < Number(constantOf(before)));
    return hasGrown || !before ? after : name === SIZE ? before : join(before, after);
  }
  if (!before) return join(after, owner.kind === 'scope' ? NULL : unknownValue('a field that is not always set'));
  const outlivesStartUp = owner.kind === 'object' || !owner.parent;
  const isText = after.shapes.every((shape) => isConstant(shape) && typeof shape.value === 'string');
  const isList = objectsOf(before).some(({ form }) => form === 'list');
  return before.shapes.every(isNull) || isList || (outlivesStartUp && !isText) ? join(before, after) : before;
}
