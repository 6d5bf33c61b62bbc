// How far calls are followed. The more steps a root has used, the less deep it goes, so that its own code is finished.
import { MAX_CALL_DEPTH, MAX_IDLE_CALL_DEPTH, MAX_STEPS_OF_START_UP } from '../../limits.js';
import { fieldsOf, holdsMark } from '../values/containers.js';
import { isInput, type Mark } from '../values/marks.js';
import { type Closure, objectsOf, type Shape, shaped, type Value } from '../values/values.js';
import type { Frame, Machine } from './machine.js';

/** How far start-up code is followed. It carries no input, but it is what makes the objects that handlers use. */
const MAX_START_UP_DEPTH = 8;
const MAX_DETOUR_DEPTH = 3;

/** From this share of its steps on, a root follows calls with input to `depth`, and others `idle` fewer levels. */
const STAGES = [
  { used: 0.6, depth: 3, idle: 3 },
  { used: 0.3, depth: 6, idle: 2 },
  { used: 0.1, depth: 10, idle: 2 },
  { used: 0.03, depth: MAX_CALL_DEPTH, idle: 1 },
];
/** Middleware runs again for every route, and must leave the handler most of the steps. */
const MIDDLEWARE_SHARE = 0.2;
const FIRST_STAGE = { used: 0, depth: MAX_CALL_DEPTH, idle: 0 };

/** The number of calls in a row, with this one, that carry no input. Or why the call is not followed. */
export function reachOf(
  machine: Machine,
  closure: Closure,
  operands: readonly Value[],
  isNested: boolean,
): number | 'too deep' | 'idle' {
  const { frame: caller, wiring, root } = machine;
  const used = (1 - machine.stepsLeft / machine.stepsAllowed) / (root.isInMiddleware ? MIDDLEWARE_SHARE : 1);
  const stage = (!wiring && STAGES.find((candidate) => used >= candidate.used)) || FIRST_STAGE;
  if (timesOnStack(caller, closure) > 1 || (wiring && isLongDetour(machine, closure))) return 'idle';
  // A callback is part of the function that wrote it.
  if (isNested) return caller.depth >= MAX_CALL_DEPTH * 2 ? 'too deep' : caller.idle;
  // A receiver that holds a request is passed to every one of its methods, so it soon stops counting.
  const counts = (operand: Value, position: number): boolean =>
    (position > 0 || stage.idle < 2) && !(root.isFar && !wiring && operand.shapes[0]?.kind === 'function');
  const hasInput = operands.some((operand, position) => counts(operand, position) && carriesInput(operand));
  if (hasInput) return caller.depth >= stage.depth ? 'too deep' : caller.idle;
  if (root.isFar && !wiring && caller.depth > 0) return 'idle';
  const limit = wiring ? MAX_START_UP_DEPTH : MAX_IDLE_CALL_DEPTH - stage.idle - (root.entry ? 0 : 1);
  return caller.idle >= limit || caller.depth >= stage.depth ? 'idle' : caller.idle + 1;
}

/** Whether following a call with this operand could show where input goes. */
export function carriesInput(value: Value): boolean {
  return value.shapes.some(isCallback) || carries(value, isInput);
}

export function isCallback(shape: Shape): boolean {
  return shape.kind === 'function' && shape.scope.parent !== undefined && !shape.owner;
}

/** Whether the value holds such a mark, or a request. */
export function carries(value: Value, counts: (mark: Mark) => boolean): boolean {
  if (value.marks.some(counts)) return true;
  return value.shapes.some((shape) => {
    if (shape.kind === 'address') return holdsMark([value], counts, 2);
    if (shape.kind !== 'object') return false;
    if (shape.symbol?.holdsInput && shape.path === undefined) return true;
    if (!shape.cells) return false;
    const holdsRequest = ([, field]: [string, Value]): boolean =>
      objectsOf(field).some(({ symbol, path }) => symbol?.holdsInput && path === undefined);
    return holdsMark([shaped(shape)], counts, 3) || fieldsOf(shape).some(holdsRequest);
  });
}

/**
 * Where start-up begins at `main`, it can reach the whole program. Away from the functions that register routes, only
 * enough is followed to see services made and handlers wrapped, and less once that has cost many steps.
 */
function isLongDetour(machine: Machine, { file, index, ir }: Closure): boolean {
  const isAway = ({ file, index }: Pick<Closure, 'file' | 'index'>): boolean => !file.facts.functions[index]?.registers;
  if (machine.tries?.isFruitless(ir) && isAway({ file, index }) && isAway(machine.frame)) return true;
  if (machine.leadsToRoutes.has(file.functionId(index))) return false;
  // A module's own top-level code makes everything that it exports, so it is left alone while it is cheap.
  if (file.language.semantics.runsModules && machine.stepsLeft > MAX_STEPS_OF_START_UP * 0.99) return false;
  let depth = 1;
  for (let frame: Frame | undefined = machine.frame; frame?.depth; frame = frame.caller) {
    if (machine.leadsToRoutes.has(frame.file.functionId(frame.index))) break;
    depth++;
  }
  // Where modules run, their top-level code has made the services already.
  const share = machine.tries && file.language.semantics.runsModules ? 0.99 : 0.9;
  return depth > (machine.stepsLeft > MAX_STEPS_OF_START_UP * share ? MAX_DETOUR_DEPTH : 1);
}

function timesOnStack(top: Frame, { ir }: Closure): number {
  let times = 0;
  for (let frame: Frame | undefined = top; frame; frame = frame.caller) if (frame.ir === ir && frame.depth > 0) times++;
  return times;
}
