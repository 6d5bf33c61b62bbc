// Analysing one file: its entry points with untrusted input, then each other function on its own.
import { groupBy } from '../../core/lists.js';
import type { Binding } from '../contract/language.js';
import type { LoadedFile } from '../index/program.js';
import type { Annotation, FunctionIR } from '../ir/ir.js';
import { MAX_STEPS_FROM_ENTRY, MAX_STEPS_FROM_FUNCTION, MAX_STEPS_OF_ASSET, MAX_STEPS_RUN_AGAIN } from '../limits.js';
import { isAsset } from '../names/paths.js';
import type { Call } from './calls/call.js';
import { callClosures } from './calls/calls.js';
import { classAt, classMember, firstValue, methodClosure, standInFor } from './calls/classes.js';
import { callMethod } from './calls/dispatch.js';
import { Repeats } from './calls/repeats.js';
import { runBody } from './interpreter/statements.js';
import { type FileRecord, Recorder } from './recorder.js';
import { definitionValue, evaluateIn, moduleScope } from './resolution/names.js';
import { boundValue, likelyTypes, unknownParameters } from './resolution/types.js';
import { type Cell, type Checkpoint, read } from './state/heap.js';
import type { Machine, Root } from './state/machine.js';
import { noteSharedInput } from './state/shared-input.js';
import { addContent, deepMarks, fieldsOf } from './values/containers.js';
import { changeMark, type Mark, type Step, TRAIT } from './values/marks.js';
import { type Closure, join, NULL, objectsOf, opaque, type ProjectClass, shaped, type Value } from './values/values.js';
import { writeMember } from './values/writes.js';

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
  middleware: Invocation[];
  fields?: Record<string, Binding>;
  returns?: string;
  /** The same for entry points that differ in nothing but their route. */
  work: string;
}

interface FileRun {
  machine: Machine;
  file: LoadedFile;
  /** Functions that have been a root. */
  done: Set<number>;
  /** Input that entry points left in state that outlives the request. */
  left: Map<Cell, readonly Mark[]>;
  library: boolean;
  /** Past this count of the machine's steps, functions that hold no sink are left out. */
  lastStep: number;
}

export function analyseFile(
  machine: Machine,
  file: LoadedFile,
  entries: readonly Entry[],
  library: boolean,
): FileRecord {
  // Copies of libraries that carry no banner lie there, and one can cost more than the whole application.
  const isBounded = entries.length === 0 && !library && isAsset(file.path);
  const lastStep = isBounded ? machine.stepsTaken + MAX_STEPS_OF_ASSET : Number.POSITIVE_INFINITY;
  const run: FileRun = { machine, file, done: new Set(), left: new Map(), library, lastStep };
  const { heap } = machine;
  machine.recorder = new Recorder();
  machine.repeats = new Repeats();
  machine.program.language = file.language;
  heap.isolate(() => {
    const stop = machine.bounded(MAX_STEPS_FROM_FUNCTION, () =>
      machine.inFrame(file, 0, moduleScope(machine, file), 0, () => {
        const { stepsTaken } = machine;
        runEntries(run, entries);
        // Without the second run, what other code changes is still in doubt, and clears no sink.
        const isCheap = machine.stepsTaken - stepsTaken <= MAX_STEPS_RUN_AGAIN;
        if (run.left.size > 0 && isCheap) heap.isolate(() => runWithLeftInput(run, entries));
        runTopLevel(run);
        for (const index of file.ir.functions.keys()) runAlone(run, index, () => closureAt(machine, file, index));
      }),
    );
    if (stop)
      machine.recorder.blindSpot({ file: file.path, kind: stop.kind, reason: `its analysis stopped at ${stop.at}` });
  });
  return machine.recorder.toRecord();
}

/** A function as it can be reached from outside, or with nothing around it. */
export function closureAt(machine: Machine, file: LoadedFile, index: number): Closure {
  const ir = file.ir.functions[index] as FunctionIR;
  if (ir.owner === undefined) return { kind: 'function', file, index, ir, scope: moduleScope(machine, file) };
  return methodOf(machine, classAt(machine, { file, index: ir.owner }), file, index);
}

function methodOf(machine: Machine, made: ProjectClass, file: LoadedFile, index: number): Closure {
  const ir = file.ir.functions[index] as FunctionIR;
  const part = made.parts.find((candidate) => candidate.file === file && candidate.index === ir.owner) ?? made.parts[0];
  return methodClosure(
    part as ProjectClass['parts'][number],
    index,
    made,
    ir.static ? shaped(made) : standInFor(machine, made, TRAIT.parameter),
  );
}

/** Runs `work` as a root, then whatever functions it made and did not call, and leaves no trace in the heap. */
function asRoot(run: FileRun, index: number, root: Pick<Root, 'entry'>, work: (start: Checkpoint) => void): void {
  const { machine, file } = run;
  const outer = machine.root;
  run.done.add(index);
  machine.heap.isolate((start) => {
    const created: Root['created'] = [];
    const isFar = root.entry ? undefined : farness(machine, file, index);
    machine.root = { ...root, isFar, functionId: file.functionId(index), models: [], created };
    const stop = machine.bounded(root.entry || index === 0 ? MAX_STEPS_FROM_ENTRY : MAX_STEPS_FROM_FUNCTION, () =>
      work(start),
    );
    const { name, line } = file.facts.functions[index] ?? { name: '', line: 1 };
    if (stop)
      machine.recorder.blindSpot({
        file: file.path,
        line,
        kind: stop.kind,
        reason: `the analysis of ${name || 'this code'} stopped at ${stop.at}`,
      });
    else machine.recorder.finished.add(file.functionId(index));
    for (const made of [...created]) runCreated(run, made);
  });
  machine.root = outer;
}

function farness({ program }: Machine, file: LoadedFile, index: number): Root['isFar'] {
  if (file.isTest && file.facts.sites.every(({ literal }) => literal)) return 'test';
  return program.isNearSink(file, index) ? undefined : 'from sinks';
}

function runCreated(run: FileRun, made: Closure | ProjectClass): void {
  const { machine, file } = run;
  if (made.kind === 'class') {
    for (const part of made.parts.filter((candidate) => candidate.file === file)) {
      for (const index of part.ir.methods) {
        const isSeen = part.scope.parent !== undefined && machine.recorder.ran.has(file.functionId(index));
        if (!isSeen) runAlone(run, index, () => methodOf(machine, made, file, index));
      }
    }
  } else if (made.file === file && !(made.scope.parent && machine.recorder.ran.has(file.functionId(made.index)))) {
    runAlone(run, made.index, () => made);
  }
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

function runEntries(run: FileRun, entries: readonly Entry[]): void {
  for (const [entry, ...twins] of groupBy(entries, ({ work }) => work).values())
    if (!delegates(run, entry, entries)) runEntry(run, entry, twins);
}

/** `twins` are other routes to the same handler, which would do the same. */
function runEntry(run: FileRun, entry: Entry, twins: readonly Entry[]): void {
  const { machine, file } = run;
  for (const twin of twins) machine.recorder.twin(entry.step, twin.step);
  asRoot(run, entry.function, { entry: entry.step }, (start) => {
    const closure = entry.handler.closure(machine);
    const written = closure.wraps ?? closure;
    machine.root.handler = written;
    machine.root.ran = new Set();
    machine.root.self = closure.self;
    if (entry.returns) machine.root.returns = { ir: written.ir, symbol: entry.returns };
    for (const [name, binding] of Object.entries(entry.fields ?? {})) {
      if (closure.self) writeMember(machine, closure.self, name, boundValue(machine, written, { name }, binding));
    }
    // Middleware and handler share one request and one response.
    const shared = new Map<string, Value>();
    machine.root.isInMiddleware = true;
    for (const middleware of entry.middleware)
      machine.maybe(() => invoke(machine, middleware.closure(machine), middleware.bindings, shared));
    machine.root.isInMiddleware = false;
    const id = file.functionId(written.index);
    machine.recorder.ran.delete(id);
    if (written !== closure) machine.maybe(() => invoke(machine, closure, entry.handler.bindings, shared));
    if (!machine.recorder.ran.has(id))
      invoke(machine, { ...written, self: closure.self ?? written.self }, entry.handler.bindings, shared);
    machine.observer.onEntryEnd(
      machine,
      [entry, ...twins].map(({ step }) => step),
    );
    noteLeftInput(run, start);
  });
}

function invoke(machine: Machine, closure: Closure, bindings: readonly Binding[], shared: Map<string, Value>): Value {
  const written = closure.wraps ?? closure;
  if (written.index === 0) return runScript(machine, written.file);
  const args: Value[] = [];
  const named = new Map<string, Value>();
  let rest: Value | undefined;
  for (const [position, parameter] of written.ir.parameters.entries()) {
    const binding = bindings[position] ?? 'declared';
    const type = typeof binding === 'object' && 'type' in binding && !binding.input ? binding.type : undefined;
    const value = shared.get(type ?? '') ?? boundValue(machine, written, parameter, binding);
    if (type) {
      shared.set(type, value);
      machine.root.models.push(value);
    }
    // A wrapper may add arguments in front, so it passes the handler's own on by name, as a framework would.
    const byName = written !== closure && !type && closure.ir.parameters.some((own) => own.rest === 'fields');
    if (parameter.rest) rest = binding === 'declared' ? rest : opaque(deepMarks(value));
    else if (byName || named.size > 0 || written.ir.parameters.slice(0, position).some((earlier) => earlier.rest))
      named.set(parameter.name, value);
    else args.push(value);
  }
  const call: Call = { ...machine.call(written.ir.name, args), named, rest, isRoot: true };
  // An interface may declare the route that its implementation serves.
  if (closure.ir.abstract && closure.self) return callMethod(machine, closure.self, call);
  return callClosures(machine, [closure], call, true);
}

function runScript(machine: Machine, file: LoadedFile): Value {
  machine.recorder.ran.add(file.functionId(0));
  return machine.inFrame(file, 0, machine.heap.scope(file), 0, () => runBody(machine));
}

/** The top-level code is run again, since start-up judged no sink, and so are the initial values of fields. */
function runTopLevel(run: FileRun): void {
  const { machine, file } = run;
  if (run.done.has(0)) return;
  asRoot(run, 0, { entry: undefined }, () => {
    runScript(machine, file);
    machine.live = true;
    const top = moduleScope(machine, file);
    const hasCode = ({ value }: { value?: { kind: string } }): boolean =>
      value !== undefined && !PLAIN_VALUES.has(value.kind);
    if (!file.language.semantics.runsModules)
      for (const definition of file.ir.definitions.filter(hasCode)) definitionValue(machine, top, definition);
    for (const [index, ir] of file.ir.classes.entries()) {
      for (const field of ir.fields.filter(hasCode)) {
        const owner = classAt(machine, { file, index });
        const part = owner.parts.find((candidate) => candidate.ir === ir) as ProjectClass['parts'][number];
        if (field.static && !machine.heap.isShared(owner.statics))
          classMember(machine, owner, field.name, shaped(owner));
        else firstValue(machine, { field, owner, part }, standInFor(machine, owner), true);
      }
    }
  });
}

const PLAIN_VALUES = new Set(['constant', 'symbol', 'import', 'class', 'name']);

function runAlone(run: FileRun, index: number, make: () => Closure): void {
  const { machine, file } = run;
  const ir = file.ir.functions[index] as FunctionIR;
  if (run.done.has(index) || ir.abstract) return;
  const isNested = ir.parent !== 0 && ir.owner === undefined;
  if (isNested && machine.recorder.ran.has(file.functionId(index))) return;
  if (machine.stepsTaken > run.lastStep && !file.facts.sites.some((site) => site.function === index)) {
    machine.recorder.interrupt(file.functionId(index), ir);
    const reason = 'it is costly to analyse, so some functions that hold no sink were left out';
    machine.recorder.blindSpot({ file: file.path, kind: 'bound', reason });
    return;
  }
  const isApi = run.library && ir.exported;
  const entry = isApi
    ? { file: file.path, at: ir.at, note: `${ir.name || 'this function'} is exported`, previous: undefined }
    : undefined;
  asRoot(run, index, { entry }, () => {
    const closure = make();
    if (hasOwnDecorator(machine, closure)) machine.recorder.handedOver.add(file.functionId(index));
    const bindings = isApi
      ? ir.parameters.map((): Binding => 'input')
      : likelyTypes(closure)?.map((type) => ({ type }));
    if (bindings) invoke(machine, closure, bindings, new Map());
    else {
      const call = machine.call(ir.name, unknownParameters(closure, TRAIT.parameter));
      callClosures(machine, [closure], { ...call, isRoot: true }, true);
    }
  });
}

/** A method's decorators are not run, and one of the project's may change what the method is given. */
function hasOwnDecorator(machine: Machine, { ir, file, scope, owner }: Closure): boolean {
  if (!owner || !file.language.semantics.runsModules) return false;
  const isOwn = ({ target }: Annotation): boolean =>
    evaluateIn(machine, scope, target).shapes.some(({ kind }) => kind === 'function' || kind === 'class');
  return ir.annotations?.some(isOwn) ?? false;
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

/** What one request left in a module's variables and containers is there when another request reads them. */
function runWithLeftInput(run: FileRun, entries: readonly Entry[]): void {
  const { machine } = run;
  for (const [{ owner, name }, marks] of run.left) {
    const value = opaque(marks.map((mark) => changeMark(mark, { key: '', traits: mark.traits | TRAIT.guessed })));
    if (owner.kind === 'object' && owner.form !== 'instance') addContent(machine, owner, value);
    else machine.heap.set(owner, name, join(read(owner, name) ?? NULL, value));
  }
  runEntries(run, entries);
  // A worker reads what the requests left, and no entry point calls it.
  const { file } = run;
  for (const [index, { holdsSink }] of file.facts.functions.entries()) {
    if (holdsSink && index > 0)
      runAlone({ ...run, done: new Set(run.done) }, index, () => closureAt(machine, file, index));
  }
}
