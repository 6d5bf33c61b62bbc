import type { LoadedFile } from '../../index/program.js';
import { MAX_STEPS_FROM_FUNCTION, MAX_STEPS_OF_ASSET, MAX_STEPS_RUN_AGAIN } from '../../limits.js';
import { isAsset } from '../../names/paths.js';
import { classAt, classMember, firstValue, standInFor } from '../calls/classes.js';
import { Repeats } from '../calls/repeats.js';
import { type FileRecord, Recorder } from '../recorder.js';
import { definitionValue, moduleScope } from '../resolution/names.js';
import { read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { addContent } from '../values/containers.js';
import { changeMark, TRAIT } from '../values/marks.js';
import { join, NULL, opaque, type ProjectClass, shaped } from '../values/values.js';
import { asRoot, closureAt, type FileRun, runAlone } from './alone.js';
import { type Entry, runEntries } from './entries.js';
import { runScript } from './invoke.js';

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

/** The top-level code is run again, since start-up judged no sink, and so are the initial values of fields. */
function runTopLevel(run: FileRun): void {
  const { machine, file } = run;
  if (run.done.has(0)) return;
  asRoot(run, 0, undefined, () => {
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
