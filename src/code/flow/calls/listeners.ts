// A callback that was handed over may run at any later time. So it is run again whenever something that it can see
// takes a value that it has not seen.

import type { LoadedFile } from '../../index/program.js';
import type { FunctionIR } from '../../ir/ir.js';
import { walkStatements } from '../../ir/walk.js';
import { MAX_LATER_RUNS } from '../../limits.js';
import { append } from '../../rules/rule-set.js';
import { settle } from '../interpreter/loops.js';
import type { Cell, Checkpoint, HeapObject, Scope } from '../state/heap.js';
import type { Frame, Machine } from '../state/machine.js';
import { openUp } from '../values/containers.js';
import { type Mark, TRAIT } from '../values/marks.js';
import {
  type Closure,
  constantOf,
  isPrimitive,
  join,
  NULL,
  OPAQUE,
  TRUE,
  unknownValue,
  type Value,
  widen,
} from '../values/values.js';
import { catching } from './callbacks.js';

/** Levels of objects and closures, from a captured variable, whose changes count. */
const WATCHED_DEPTH = 2;
const LISTENERS_IN_A_STEP = 8;

interface Listener {
  closure: Closure | undefined;
  run(): Value;
  /** Set on the paths that handed the callback over. */
  pending: Cell;
  /** What guards had vouched for by then. */
  assured: Value | undefined;
  /** The variables that it assigns. Whatever else is assigned to them, it may overwrite. */
  assigns: Set<Cell>;
  assignedLater: Set<Cell>;
  fills: HeapObject | undefined;
  seen: Map<Cell, Value>;
  runs: number;
  isRunning: boolean;
}

/** The listeners of one root. */
export class Listeners {
  readonly watching = new Map<Cell | HeapObject, Listener[]>();
  readonly due = new Set<Listener>();

  /** Told before the analysed code writes to a cell. Returns the steps that this cost, as loops leave many listeners. */
  notice(cell: Cell, value: Value | undefined): number {
    const watchers = this.watching.get(cell.owner.kind === 'object' ? cell.owner : cell);
    if (!watchers) return 0;
    const now = value ?? NULL;
    // Most of them have seen the same, so the last answer is kept.
    let last: { before: Value; hasRun: boolean; isNews: boolean; after: Value } | undefined;
    for (const listener of watchers) {
      if (listener.isRunning) listener.assignedLater.add(cell);
      if (!listener.pending.value || listener.isRunning) continue;
      const before = listener.seen.get(cell) ?? cell.value ?? NULL;
      const hasRun = listener.runs > 0;
      if (last?.before !== before || last.hasRun !== hasRun)
        last = { before, hasRun, isNews: addsTo(before, now), after: hasRun ? widen(before, now) : join(before, now) };
      const isOverwritten = listener.assigns.has(cell) && now.shapes !== cell.value?.shapes;
      if (isOverwritten || last.isNews) this.due.add(listener);
      listener.seen.set(cell, last.after);
    }
    return Math.floor(watchers.length / LISTENERS_IN_A_STEP);
  }

  copy(): Listeners {
    const copies = new Map<Listener, Listener>();
    const copyOf = (listener: Listener): Listener => {
      const { seen, assignedLater } = listener;
      const own = copies.get(listener) ?? { ...listener, seen: new Map(seen), assignedLater: new Set(assignedLater) };
      copies.set(listener, own);
      return own;
    };
    const copy = new Listeners();
    for (const [thing, watchers] of this.watching) copy.watching.set(thing, watchers.map(copyOf));
    for (const listener of this.due) copy.due.add(copyOf(listener));
    return copy;
  }
}

/** What lies inside an object is watched in that object's own cells. */
function addsTo(before: Value, now: Value): boolean {
  const isKnown = (mark: Mark): boolean =>
    before.marks.some(
      ({ origin, clears, traits }) => origin === mark.origin && !(clears & ~mark.clears) && !(traits & ~mark.traits),
    );
  if (!now.marks.every(isKnown)) return true;
  if (before.shapes.includes(OPAQUE) && now.shapes.every(isPrimitive)) return false;
  return constantOf(now) === undefined ? now.shapes !== before.shapes : join(before, now).shapes !== before.shapes;
}

interface Reach {
  /** What it is called with. */
  operands?: readonly Value[];
  /** Where its first run began. What it wrote then, it may write again. */
  since?: Checkpoint;
  /** The list that its runs add to. */
  fills?: HeapObject;
}

export function listen(machine: Machine, closure: Closure | undefined, run: () => Value, reach: Reach = {}): void {
  const { heap, assured, root } = machine;
  const { operands = [], since, fills } = reach;
  const watched = new Set<Cell | HeapObject>();
  const assigns = new Set<Cell>();
  if (closure && (closure.scope.parent || closure.self || !heap.isShared(closure.scope)))
    watchClosure(closure, { watched, assigns }, 0);
  for (const operand of operands) watchValue(operand, { watched, assigns }, 0);
  if (watched.size === 0) return;
  for (const cell of since ? heap.capture(since).values.keys() : []) if (cell.name[0] !== '\0') assigns.add(cell);
  const pending: Cell = { value: undefined, owner: assured.owner, name: 'pending' };
  heap.write(pending, TRUE);
  const listener = {
    closure,
    run,
    pending,
    assured: assured.value,
    assigns,
    assignedLater: new Set<Cell>(),
    fills,
    seen: new Map(),
    runs: 0,
    isRunning: false,
  };
  root.listeners ??= new Listeners();
  for (const thing of watched) append(root.listeners.watching, thing, listener);
}

interface Watch {
  watched: Set<Cell | HeapObject>;
  assigns: Set<Cell>;
}

function watchClosure({ file, ir, index, scope, self }: Closure, watch: Watch, depth: number): void {
  if (self) watchValue(self, watch, depth);
  const { used, assigned } = namesIn(file, ir, index);
  const usesThis = file.language.semantics.implicitThis ? ['this'] : [];
  for (const name of [...used, ...usesThis]) {
    const cell = cellNamed(scope, name);
    if (!cell || watch.watched.has(cell)) continue;
    watch.watched.add(cell);
    if (assigned.has(name)) watch.assigns.add(cell);
    if (cell.value) watchValue(cell.value, watch, depth);
  }
}

function watchValue({ shapes }: Value, watch: Watch, depth: number): void {
  for (const shape of depth <= WATCHED_DEPTH ? shapes : []) {
    if (shape.kind === 'function' && shape.scope.parent) watchClosure(shape, watch, depth + 1);
    else if (shape.kind === 'address' && !watch.watched.has(shape.cell)) {
      watch.watched.add(shape.cell);
      if (shape.cell.value) watchValue(shape.cell.value, watch, depth);
    } else if (shape.kind === 'object' && shape.path === undefined && !watch.watched.has(shape)) {
      if (shape.form === 'library' && shape.open) continue;
      watch.watched.add(shape);
      for (const { value } of shape.cells?.values() ?? []) if (value) watchValue(value, watch, depth + 1);
    }
  }
}

function cellNamed(innermost: Scope, name: string): Cell | undefined {
  for (let scope: Scope | undefined = innermost; scope; scope = scope.parent) {
    const cell = scope.cells?.get(name);
    if (cell) return cell;
  }
  return undefined;
}

interface Names {
  used: Set<string>;
  assigned: Set<string>;
  /** The names that the functions inside it use. */
  inner: Set<string>;
}

const NAMES = new WeakMap<FunctionIR, Names>();

/** The outer names that a function, or one inside it, mentions. */
function namesIn(file: LoadedFile, ir: FunctionIR, index: number): Names {
  let names = NAMES.get(ir);
  if (names) return names;
  const [used, assigned, nested] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const copied = new Set<string>();
  const own = ir.parameters.map(({ name }) => name);
  walkStatements(ir.body, {
    expr(expr) {
      if (expr.kind === 'name') used.add(expr.name);
      else if (expr.kind === 'assign' && expr.target.kind === 'name') {
        // A variable that is captured by value is declared as a copy of the outer one.
        const isCopy = expr.value.kind === 'name' && expr.value.name === expr.target.name;
        if (isCopy) copied.add(expr.target.name);
        if (expr.declare) own.push(expr.target.name);
        used.add(expr.target.name);
        assigned.add(expr.target.name);
      } else if (expr.kind === 'function' && expr.index !== index) {
        const inner = namesIn(file, file.ir.functions[expr.index] as FunctionIR, expr.index);
        for (const name of inner.used) nested.add(name);
        for (const name of inner.assigned) assigned.add(name);
      }
    },
  });
  for (const name of nested) used.add(name);
  for (const name of own) if (!copied.has(name)) used.delete(name);
  names = { used, assigned, inner: nested };
  NAMES.set(ir, names);
  return names;
}

export function isUsedByClosure({ file, ir, index }: Frame, name: string): boolean {
  return namesIn(file, ir, index).inner.has(name);
}

/** Runs the listeners that have something new to see. */
export function runDueListeners(machine: Machine, { due }: Listeners): void {
  const { heap, assured, frame } = machine;
  const { at } = frame;
  // Giving up only adds doubt, but it writes, and two listeners could so keep each other due for ever.
  const givenUp = new Set<Listener>();
  for (const listener of due) {
    due.delete(listener);
    if (!machine.live || !listener.pending.value || listener.isRunning) continue;
    if (++listener.runs > MAX_LATER_RUNS) {
      if (!givenUp.has(listener)) giveUp(machine, listener);
      givenUp.add(listener);
      continue;
    }
    givenUp.clear();
    const guards = assured.value;
    listener.isRunning = true;
    heap.write(assured, listener.assured);
    settle(machine, () => catching(machine, listener.run));
    heap.write(assured, guards);
    listener.isRunning = false;
  }
  frame.at = at;
}

/** It is run no more, but may still do what it did before, with values that it has not seen. */
function giveUp(machine: Machine, listener: Listener): void {
  const { file, index, ir } = listener.closure ?? machine.frame;
  machine.recorder.interrupt(file.functionId(index), ir);
  const what = 'a callback that was not run again';
  const doubt = unknownValue(what, TRAIT.bounded);
  listener.isRunning = true;
  for (const cell of [...listener.assigns, ...listener.assignedLater]) {
    const isData = cell.owner !== machine.assured.owner && cell.name[0] !== '\0';
    if (isData) machine.heap.write(cell, join(cell.value ?? NULL, doubt));
    else if (cell.owner.kind === 'object') openUp(machine, cell.owner, what);
  }
  if (listener.fills) openUp(machine, listener.fills, what);
  listener.isRunning = false;
}
