// The state of one abstract run: the heap, the call stack, the bounds, and the ways in which paths split and meet.

import { ProbativeError } from '../../../core/errors.js';
import type { Language } from '../../contract/language.js';
import type { LoadedFile, Program } from '../../index/program.js';
import type { FunctionIR, Position } from '../../ir/ir.js';
import { MAX_EVALUATION_DEPTH } from '../../limits.js';
import type { RuleSet } from '../../rules/rule-set.js';
import type { LibrarySymbol } from '../../rules/symbols.js';
import { type Call, NO_NAMED } from '../calls/call.js';
import { Repeats } from '../calls/repeats.js';
import { Summaries } from '../calls/summaries.js';
import { Recorder } from '../recorder.js';
import { passOnWrite } from '../values/links.js';
import { type Step, stepped } from '../values/marks.js';
import { join, NOTHING, TRUE, truthOf, type Value, withMarks } from '../values/values.js';
import { type Cell, type Checkpoint, type Delta, Heap, type HeapObject, type Scope } from './heap.js';
import type { Observer } from './observer.js';
import type { Root } from './root.js';
import type { Tries } from './tries.js';

/** A place where paths meet: the end of a function or loop, or a `catch`. */
export interface Target {
  checkpoint: Checkpoint;
  deltas: Delta[];
  value: Value;
}

/** An open `finally`. A path that leaves through it waits there, with the others that go to the same place. */
export interface Finalizer {
  checkpoint: Checkpoint;
  waiting: Map<Target, Target>;
}

export interface Frame {
  file: LoadedFile;
  index: number;
  ir: FunctionIR;
  scope: Scope;
  caller: Frame | undefined;
  /** What is being evaluated. */
  at: Position;
  depth: number;
  /** Calls on the stack, in a row, that carry no input. */
  idle: number;
  /** Inside a call that was given no request: the steps left at which its further calls are no longer followed. */
  detourEnd: number | undefined;
  exit: Target;
  /** Where `break` and `continue` go, innermost last. */
  jumps: { kind: 'break' | 'continue'; label: string | undefined; bare: boolean; target: Target }[];
  /** Branches and loops that are open in this function. */
  nesting: number;
  /** The function ended with its only `return`, so nothing needs merging. */
  returned: boolean;
  yields: HeapObject | undefined;
}

export type WiringHook = (
  symbol: LibrarySymbol | undefined,
  call: Call,
  decorated: Value | undefined,
  result?: HeapObject,
) => Value | undefined;

export class BoundReached extends Error {}

/** Why some work ended early. `at` completes "it stopped at …". */
export interface Stop {
  kind: 'bound' | 'engine_fault';
  at: string;
}

function stopOf(error: unknown): Stop {
  if (error instanceof BoundReached) return { kind: 'bound', at: error.message };
  if (error instanceof RangeError && /call stack/.test(error.message))
    return { kind: 'bound', at: 'the nesting limit' };
  return { kind: 'engine_fault', at: 'a fault in the engine, which PROBATIVE_DEBUG=1 shows' };
}

export class Machine {
  readonly heap = new Heap();
  readonly summaries = new Summaries();
  readonly libraryNames = new Map<Language, Map<string, HeapObject>>();
  /** Holds modules and global definitions. */
  readonly world: HeapObject = this.heap.object('map');
  /** What guards have vouched for on this path, as the facts of a value that is true. */
  readonly assured: Cell;
  readonly catchers: Target[] = [];
  readonly finalizers: Finalizer[] = [];
  readonly flags = new Set<string>();
  /** Functions that are analysed as entry points, and so need not be as the callbacks of a router. */
  readonly handlers = new Set<FunctionIR>();
  /** The functions that may register routes, and those that call them. */
  readonly leadsToRoutes = new Set<string>();
  recorder = new Recorder();
  root: Root = { entry: undefined, functionId: '', models: [], created: [] };
  frame!: Frame;
  /** False after `return`, `throw` or `break`, until paths meet again. */
  live = true;
  stepsLeft = 0;
  stepsAllowed = 0;
  /** By all bounded work that has ended. */
  stepsTaken = 0;
  /** Made anew for each file, so that a file's result does not depend on the files before it. */
  repeats = new Repeats();
  evaluationDepth = 0;
  /** A write is being repeated in the containers that share its storage. */
  isPassingOn = false;
  /** Set while start-up code runs. It sees each library call, and may handle it. */
  wiring: WiringHook | undefined;
  /** Set while start-up runs the functions that nothing has called. */
  tries: Tries | undefined;
  /** Told before each piece of bounded work, so that a long file can show progress. */
  onWork: () => void = () => {};

  constructor(
    readonly program: Program,
    readonly observer: Observer,
  ) {
    this.heap.onSharedWrite = (birth) => this.summaries.forgetYoungerThan(birth);
    this.heap.onWrite = (cell, value) => {
      this.stepsLeft -= this.root.listeners?.notice(cell, value) ?? 0;
      passOnWrite(this, cell, value);
    };
    const holder = this.heap.scope(undefined as never);
    holder.captured = false;
    this.assured = { value: TRUE, owner: holder, name: 'assured' };
  }

  get rules(): RuleSet {
    return this.frame.file.rules;
  }

  /** Counts one step. Call `leave` when it is done. */
  enter(): void {
    if (--this.stepsLeft < 0) throw new BoundReached('the step limit');
    if (++this.evaluationDepth > MAX_EVALUATION_DEPTH) throw new BoundReached('the nesting limit');
  }

  leave(): void {
    this.evaluationDepth--;
  }

  truth(value: Value): boolean | undefined {
    return truthOf(value, this.frame.file.language.semantics.falsy === 'nothing else');
  }

  /** A call that the engine makes itself, from the current place. */
  call(name: string, args: Value[], receiver?: Value): Call {
    const { file, at } = this.frame;
    return { name, receiver, args, named: NO_NAMED, rest: undefined, file: file.path, at, syntax: undefined };
  }

  /** The value, with the current line added to the path of any input in it. */
  noted(value: Value, note: () => string): Value {
    if (value.marks.length === 0) return value;
    return withMarks(value, stepped(value.marks, this.frame.file.path, this.frame.at, note));
  }

  /** A first step here, behind the calls that led here from the entry point. */
  firstStep(note: string): Step {
    const callsTo = (frame: Frame): Step | undefined => {
      const { caller } = frame;
      if (!caller || caller.depth === 0) return this.root.entry;
      const step = { file: caller.file.path, at: caller.at, previous: callsTo(caller) };
      return frame.ir.name ? { ...step, note: `calls ${frame.ir.name}` } : step.previous;
    };
    return { file: this.frame.file.path, at: this.frame.at, note, previous: callsTo(this.frame) };
  }

  /** Runs `work` in a new frame. A frame at depth 0 is no function's: it only lends its file and scope. */
  inFrame<Result>(file: LoadedFile, index: number, scope: Scope, idle: number, work: (frame: Frame) => Result): Result {
    const caller = this.frame as Frame | undefined;
    const ir = file.ir.functions[index] as FunctionIR;
    const depth = caller ? caller.depth + 1 : 0;
    const exit = this.target();
    this.program.use(file);
    this.frame = {
      file,
      index,
      ir,
      scope,
      caller,
      at: ir.at,
      depth,
      idle,
      detourEnd: caller?.detourEnd,
      exit,
      jumps: [],
      nesting: 0,
      returned: false,
      yields: undefined,
    };
    try {
      return work(this.frame);
    } catch (error) {
      // What this function had yet to do was not seen, and neither were the calls that it had yet to make.
      if (depth > 0) this.recorder.interrupt(file.functionId(index), ir);
      if (stopOf(error).kind === 'engine_fault') this.recorder.faulted.add(file.functionId(index));
      throw error;
    } finally {
      this.frame = caller as Frame;
    }
  }

  /** Runs `work` within a number of steps. Returns what stopped it, if anything did. */
  bounded(steps: number, work: () => void): Stop | undefined {
    this.onWork();
    const { stepsLeft, stepsAllowed, evaluationDepth } = this;
    const catchers = this.catchers.splice(0);
    const finalizers = this.finalizers.splice(0);
    this.stepsLeft = steps;
    this.stepsAllowed = steps;
    this.live = true;
    this.summaries.forgetYoungerThan(0);
    try {
      work();
      return undefined;
    } catch (error) {
      const stop = stopOf(error);
      // One construct that the engine fails on must not cost the user the whole audit.
      if (stop.kind === 'engine_fault' && (process.env.PROBATIVE_DEBUG || error instanceof ProbativeError)) throw error;
      return stop;
    } finally {
      this.stepsTaken += steps - this.stepsLeft;
      Object.assign(this, { stepsLeft, stepsAllowed, evaluationDepth, live: true });
      this.catchers.splice(0, this.catchers.length, ...catchers);
      this.finalizers.splice(0, this.finalizers.length, ...finalizers);
      this.summaries.forgetYoungerThan(0);
    }
  }

  /** Tries each alternative from the same state, then continues from the union of those that finish. */
  branch<Item>(alternatives: readonly Item[], run: (alternative: Item) => Value): Value {
    if (alternatives.length === 1) return run(alternatives[0] as Item);
    if (!this.live) return NOTHING;
    const { frame, heap } = this;
    const start = heap.checkpoint();
    const deltas: Delta[] = [];
    let result = NOTHING;
    frame.nesting++;
    for (const alternative of alternatives) {
      this.live = true;
      const value = run(alternative);
      if (this.live) {
        deltas.push(heap.capture(start));
        result = join(result, value);
      }
      heap.undo(start);
    }
    frame.nesting--;
    heap.merge(deltas, start.time);
    this.live = deltas.length > 0 || alternatives.length === 0;
    return result;
  }

  /** Runs something that may not happen at all, such as a callback. */
  maybe(run: () => Value): Value {
    return this.branch([true, false], (happens) => (happens ? run() : NOTHING));
  }

  target(): Target {
    return { checkpoint: this.heap.checkpoint(), deltas: [], value: NOTHING };
  }

  /** Sends a copy of this path to the target. */
  fork(target: Target, value: Value = NOTHING): void {
    if (!this.live) return;
    target.deltas.push(this.heap.capture(target.checkpoint));
    target.value = join(target.value, value);
  }

  jump(target: Target, value: Value = NOTHING): void {
    const finalizer = this.finalizers.at(-1);
    if (finalizer && finalizer.checkpoint.time > target.checkpoint.time) {
      const stop = finalizer.waiting.get(target) ?? { checkpoint: finalizer.checkpoint, deltas: [], value: NOTHING };
      finalizer.waiting.set(target, stop);
      this.fork(stop, value);
    } else this.fork(target, value);
    this.live = false;
  }

  /** Continues from the union of this path and those sent to the target. */
  land(target: Target): void {
    if (target.deltas.length === 0) return;
    this.fork(target);
    this.heap.undo(target.checkpoint);
    this.heap.merge(target.deltas);
    this.live = true;
  }
}
