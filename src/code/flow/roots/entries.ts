// Running a file's entry points: their middleware, and then each handler.
import { groupBy } from '../../../core/lists.js';
import type { Binding } from '../../contract/language.js';
import type { FunctionIR } from '../../ir/ir.js';
import { MAX_STEPS_FROM_ENTRY } from '../../limits.js';
import { boundValue } from '../resolution/types.js';
import type { Checkpoint } from '../state/heap.js';
import type { Machine, Stop } from '../state/machine.js';
import { doubtRequestState } from '../state/request-state.js';
import { copyOfRoot } from '../state/root.js';
import { noteSharedInput } from '../state/shared-input.js';
import { deepMarks, fieldsOf } from '../values/containers.js';
import type { Step } from '../values/marks.js';
import { type Closure, objectsOf, type Value } from '../values/values.js';
import { writeMember } from '../values/writes.js';
import { endRoot, type FileRun } from './alone.js';
import { invoke } from './invoke.js';

export interface Invocation {
  /** Made when it is needed, because a declared handler's class exists only while its entry point is analysed. */
  closure(machine: Machine): Closure;
  bindings: Binding[];
}

export interface Entry {
  step: Step;
  /** The handler's index in the file that is analysed for it. */
  function: number;
  handler: Invocation;
  /** `work` is the same for middleware that would do the same. */
  middleware: (Invocation & { work: string })[];
  fields?: Record<string, Binding>;
  returns?: string;
  /** The same for entry points that differ in nothing but their route. */
  work: string;
}

/** How far the requests of some entry points have come together. */
interface Passage {
  start: Checkpoint;
  /** Middleware that has run, and the steps that it took. */
  count: number;
  steps: number;
  /** Middleware and handler share one request and one response. */
  shared: Map<string, Value>;
}

/** An entry point, and other routes to the same handler, which would do the same. */
type Routes = readonly [Entry, ...Entry[]];

export function runEntries(run: FileRun, entries: readonly Entry[]): void {
  const { machine } = run;
  const outer = machine.root;
  const distinct = [...groupBy(entries, ({ work }) => work).values()].filter(
    ([entry]) => !delegates(run, entry, entries),
  );
  for (const together of byMiddleware(distinct, 0)) {
    machine.heap.isolate((start) => {
      machine.root = { entry: undefined, functionId: '', models: [], created: [], ran: new Set() };
      runTogether(run, together, { start, count: 0, steps: 0, shared: new Map() });
    });
  }
  machine.root = outer;
}

/** Those that have no middleware at this position each stand alone. */
function byMiddleware(all: readonly Routes[], position: number): (readonly [Routes, ...Routes[]])[] {
  return [...groupBy(all, ([entry]) => entry.middleware[position]?.work ?? entry).values()];
}

/** Runs the next middleware once for entry points that all have it. Each then goes on from the state that it left. */
function runTogether(run: FileRun, together: readonly [Routes, ...Routes[]], passed: Passage): void {
  const { machine, file } = run;
  const [first, ...others] = together;
  const [entry] = first;
  const middleware = entry.middleware[passed.count];
  if (!middleware) {
    runHandler(run, first, passed);
    return;
  }
  const alike = others.map(([{ step, function: index }]) => ({ entry: step, functionId: file.functionId(index) }));
  Object.assign(machine.root, { entry: { ...entry.step, isAnyEntry: true }, alike, isInMiddleware: true });
  let { steps } = passed;
  const stop = resume(run, entry, passed, () => {
    machine.maybe(() => invoke(machine, middleware.closure(machine), middleware.bindings, passed.shared));
    doubtRequestState(machine);
    steps = machine.stepsAllowed - machine.stepsLeft;
  });
  if (stop) {
    for (const [stopped] of together) run.done.add(stopped.function);
    for (const [stopped] of together) endRoot(run, stopped.function, stop, passed.start);
    return;
  }
  const { root } = machine;
  const count = passed.count + 1;
  const parts = byMiddleware(together, count);
  for (const part of parts) {
    machine.root = parts.length > 1 ? copyOfRoot(root) : root;
    machine.heap.tentatively(() => runTogether(run, part, { ...passed, count, steps, shared: new Map(passed.shared) }));
  }
}

/** Runs `work` for the entry point, within the steps that its middleware has left. */
function resume(run: FileRun, entry: Entry, passed: Passage, work: (handler: Closure) => void): Stop | undefined {
  const { machine, file } = run;
  machine.root.functionId = file.functionId(entry.function);
  return machine.bounded(MAX_STEPS_FROM_ENTRY, () => {
    machine.stepsLeft -= passed.steps;
    machine.stepsTaken -= passed.steps;
    const closure = entry.handler.closure(machine);
    const written = closure.wraps ?? closure;
    Object.assign(machine.root, { handler: written, self: closure.self });
    for (const [name, binding] of Object.entries((passed.count === 0 && entry.fields) || {})) {
      if (closure.self) writeMember(machine, closure.self, name, boundValue(machine, written, { name }, binding));
    }
    work(closure);
  });
}

function runHandler(run: FileRun, routes: Routes, passed: Passage): void {
  const { machine, file } = run;
  const [entry, ...twins] = routes;
  for (const twin of twins) machine.recorder.twin(entry.step, twin.step);
  run.done.add(entry.function);
  Object.assign(machine.root, { entry: entry.step, alike: undefined, isInMiddleware: false });
  const stop = resume(run, entry, passed, (closure) => {
    const written = closure.wraps ?? closure;
    if (entry.returns) machine.root.returns = { ir: written.ir, symbol: entry.returns };
    const id = file.functionId(written.index);
    machine.recorder.ran.delete(id);
    if (written !== closure) machine.maybe(() => invoke(machine, closure, entry.handler.bindings, passed.shared));
    if (!machine.recorder.ran.has(id))
      invoke(machine, { ...written, self: closure.self ?? written.self }, entry.handler.bindings, passed.shared);
    machine.observer.onEntryEnd(
      machine,
      routes.map(({ step }) => step),
    );
    noteLeftInput(run, passed.start);
  });
  endRoot(run, entry.function, stop, passed.start);
}

/** A handler that only hands its parameters to another of the file, as `doGet` often does to `doPost`, adds nothing. */
function delegates({ machine, file, done }: FileRun, entry: Entry, entries: readonly Entry[]): boolean {
  const { body, parameters, owner } = file.ir.functions[entry.function] as FunctionIR;
  const [only] = body;
  const call = body.length === 1 && only?.kind === 'evaluate' && only.value.kind === 'call' ? only.value : undefined;
  if (call?.callee.kind !== 'name' || owner === undefined || entry.middleware.length > 0) return false;
  const { name } = call.callee;
  const passesAll =
    call.args.length === parameters.length &&
    call.args.every(({ value }, position) => value.kind === 'name' && value.name === parameters[position]?.name);
  const target = entries.find((other) => {
    const called = file.ir.functions[other.function] as FunctionIR;
    const isCalled = called.name === name && called.owner === owner && called.body.length > 1;
    return isCalled && JSON.stringify(other.handler.bindings) === JSON.stringify(entry.handler.bindings);
  });
  if (!passesAll || !target) return false;
  done.add(entry.function);
  for (const { step, work } of entries) if (work === entry.work) machine.recorder.twin(target.step, step);
  machine.recorder.finished.add(file.functionId(entry.function));
  machine.recorder.edge(file.functionId(entry.function), file.functionId(target.function));
  return true;
}

const HOLDS_ITEMS = /queue|deque|channel|cache/i;

function noteLeftInput(run: FileRun, start: Checkpoint): void {
  const { heap, world, root } = run.machine;
  // A framework that is given a class, and not an instance, makes a new one for each request.
  const [controller] = objectsOf(root.self).filter(({ open }) => open);
  // Spring and servlets keep one all the same.
  if (controller && run.file.languageName === 'java')
    for (const [name, value] of fieldsOf(controller)) noteSharedInput(run.machine, name, value);
  for (const [cell, value] of heap.capture(start).values) {
    const { owner } = cell;
    const isLibrary =
      owner.kind === 'object' && owner.form === 'library' && !HOLDS_ITEMS.test(owner.symbol?.name ?? '');
    if (
      !value ||
      owner === world ||
      owner === controller ||
      isLibrary ||
      !heap.isShared(owner) ||
      cell === run.machine.assured
    )
      continue;
    const marks = deepMarks(value, 3).filter(({ origin }) => origin === 'request');
    noteSharedInput(run.machine, cell.name, value);
    if (marks.length > 0 && !run.left.has(cell)) run.left.set(cell, marks);
  }
}
