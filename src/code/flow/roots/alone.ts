import type { Binding } from '../../contract/language.js';
import type { LoadedFile } from '../../index/program.js';
import type { Annotation, FunctionIR } from '../../ir/ir.js';
import { MAX_STEPS_FROM_ENTRY, MAX_STEPS_FROM_FUNCTION } from '../../limits.js';
import { callClosures } from '../calls/calls.js';
import { classAt, methodClosure, standInFor } from '../calls/classes.js';
import { evaluateIn, moduleScope } from '../resolution/names.js';
import { likelyTypes, unknownParameters } from '../resolution/types.js';
import type { Cell, Checkpoint } from '../state/heap.js';
import type { Machine, Stop } from '../state/machine.js';
import type { Root } from '../state/root.js';
import { type Mark, type Step, TRAIT } from '../values/marks.js';
import { type Closure, type ProjectClass, shaped } from '../values/values.js';
import { invoke } from './invoke.js';
import { keptFunctions } from './kept-functions.js';

export interface FileRun {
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

/** Runs `work` as a root, and leaves no trace in the heap. */
export function asRoot(run: FileRun, index: number, entry: Step | undefined, work: () => void): void {
  const { machine, file } = run;
  const outer = machine.root;
  run.done.add(index);
  machine.heap.isolate((start) => {
    const isFar = entry ? undefined : farness(machine, file, index);
    machine.root = { entry, isFar, functionId: file.functionId(index), models: [], created: [] };
    const stop = machine.bounded(entry || index === 0 ? MAX_STEPS_FROM_ENTRY : MAX_STEPS_FROM_FUNCTION, work);
    endRoot(run, index, stop, start);
  });
  machine.root = outer;
}

/** Records how the root ended, and runs whatever functions it made and did not call, or kept for others to call. */
export function endRoot(run: FileRun, index: number, stop: Stop | undefined, start: Checkpoint): void {
  const { machine, file } = run;
  const { name, line } = file.facts.functions[index] ?? { name: '', line: 1 };
  if (stop)
    machine.recorder.blindSpot({
      file: file.path,
      line,
      kind: stop.kind,
      reason: `the analysis of ${name || 'this code'} stopped at ${stop.at}`,
    });
  else machine.recorder.finished.add(file.functionId(index));
  const kept = keptFunctions(machine, start);
  for (const closure of kept) machine.recorder.handedOver.add(closure.file.functionId(closure.index));
  for (const closure of kept)
    if (closure.file === file && closure.scope.parent) runAlone(run, closure.index, () => closure);
  for (const made of [...machine.root.created]) runCreated(run, made);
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

export function runAlone(run: FileRun, index: number, make: () => Closure): void {
  const { machine, file } = run;
  const ir = file.ir.functions[index] as FunctionIR;
  if (run.done.has(index) || ir.abstract) return;
  const isNested = ir.parent !== 0 && ir.owner === undefined;
  const { ran, handedOver } = machine.recorder;
  const id = file.functionId(index);
  if (isNested && ran.has(id) && !handedOver.has(id)) return;
  if (machine.stepsTaken > run.lastStep && !file.facts.sites.some((site) => site.function === index)) {
    machine.recorder.interrupt(id, ir);
    const reason = 'it is costly to analyse, so some functions that hold no sink were left out';
    machine.recorder.blindSpot({ file: file.path, kind: 'bound', reason });
    return;
  }
  const isApi = run.library && ir.exported;
  const entry = isApi
    ? { file: file.path, at: ir.at, note: `${ir.name || 'this function'} is exported`, previous: undefined }
    : undefined;
  asRoot(run, index, entry, () => {
    const closure = make();
    if (hasOwnDecorator(machine, closure)) handedOver.add(id);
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
