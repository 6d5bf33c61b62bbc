import { ProbativeError } from '../core/errors.js';
import type { Run } from '../store/runs.js';
import type { Store } from '../store/store.js';

/** The version of all that the lab stores. */
export const LAB_FORMAT = 1;

/** Each of these is a run of kind `lab`, told apart by `meta.type`. The value is the command that lists them. */
const LISTED_BY = {
  release: 'releases',
  listener: 'releases',
  session: 'sessions',
  batch: 'report --list',
  change: 'changes',
  job: 'changes',
} as const;
type LabRunType = keyof typeof LISTED_BY;

interface LabMeta {
  format: number;
  type: LabRunType;
}

export function requireLabRun<Meta extends LabMeta>(store: Store, id: string, type: Meta['type']): Run<Meta> {
  const run = store.runs.find<Meta>(id);
  if (run?.kind !== 'lab' || run.meta.type !== type) {
    const fix = `See \`probative lab ${LISTED_BY[type]}\` for the ids.`;
    throw new ProbativeError('run_not_found', `The store has no ${id} among its lab ${type}s.`, fix);
  }
  if (run.meta.format > LAB_FORMAT) {
    const message = `${id} has format ${run.meta.format}; this version of Probative reads up to ${LAB_FORMAT}.`;
    throw new ProbativeError('run_too_new', message, 'Upgrade Probative.');
  }
  return run;
}

/** Retention spares a run that is open and has had an event within a day. */
export function keepInUse(store: Store, id: string): void {
  if (!store.runs.find(id)) return;
  store.runs.reopen(id);
  store.runs.append(id, 'in_use');
}

/** Newest first. */
export function listLabRuns<Meta extends LabMeta>(store: Store, type: Meta['type']): Run<Meta>[] {
  return store.runs.list<Meta>({ kind: 'lab' }).filter(({ meta }) => meta.type === type && meta.format <= LAB_FORMAT);
}
