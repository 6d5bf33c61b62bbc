// Triage decisions that are kept in the store, by audited folder. Every later audit of that folder obeys them.
import { type Reopened, type TriageEntry, triageEntrySchema } from '../../audit/policy/triage.js';
import { ProbativeError } from '../../core/errors.js';
import { sha256 } from '../../core/hash.js';
import type { Store } from '../../store/store.js';

const DECISION_FORMAT = 1;
const decisionsOf = (root: string): string => `triage:${JSON.stringify(root)}`;
const withdrawalsOf = (root: string): string => `triage-withdrawn:${JSON.stringify(root)}`;

interface StoredDecision {
  entry: TriageEntry;
  /** When it was made or withdrawn. Decisions from before this was recorded have none. */
  at?: number;
  /** For a withdrawal: what else set the finding aside at the time, which is taken back with it. */
  reopened?: Reopened[];
}

export interface Decision extends StoredDecision {
  /** A withdrawn decision is kept, so that its finding reopens in the reports that obeyed it, and its reason is not lost. */
  isWithdrawn: boolean;
  revision: string;
}

/** The revision that the user saw, or null if they saw no decision. Without it, whatever is there is replaced. */
export type BasedOn = string | null | undefined;

export function decisionsFor(store: Store, root: string): TriageEntry[] {
  return store.records.list<StoredDecision>(decisionsOf(root)).map(({ value }) => value.entry);
}

export function reopenedIn(store: Store, root: string): Reopened[] {
  return store.records.list<StoredDecision>(withdrawalsOf(root)).flatMap(({ value }) => value.reopened ?? []);
}

/** The last word on each finding. */
export function triageOf(store: Store, root: string): Map<string, Decision> {
  const read = (collection: string, isWithdrawn: boolean): [string, Decision][] =>
    store.records.list<StoredDecision>(collection).map(({ key, value: { entry, at } }) => {
      const revision = sha256(JSON.stringify([entry, at, isWithdrawn])).slice(0, 12);
      return [key, { entry, at, isWithdrawn, revision }];
    });
  return new Map([...read(withdrawalsOf(root), true), ...read(decisionsOf(root), false)]);
}

function refuseStale(current: Decision | undefined, basedOn: BasedOn): void {
  if (basedOn === undefined || basedOn === (current?.revision ?? null)) return;
  const now = current && !current.isWithdrawn ? `now set aside, because: "${current.entry.reason}"` : 'now open';
  const message = `Nothing was changed: this finding was triaged elsewhere in the meantime. It is ${now}.`;
  throw new ProbativeError('decision_changed', message, 'Send yours again if it should take the place of that.');
}

export function saveDecision(store: Store, root: string, decision: unknown, basedOn?: BasedOn): void {
  const { data: entry, error } = triageEntrySchema.safeParse(decision);
  if (!entry) {
    const causes = error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ');
    const fix = 'Choose false_positive or accepted_risk, and say why.';
    throw new ProbativeError('bad_triage', `The decision was not saved (${causes}).`, fix);
  }
  store.transaction(() => {
    refuseStale(triageOf(store, root).get(entry.id), basedOn);
    store.records.delete(withdrawalsOf(root), entry.id);
    store.records.put(decisionsOf(root), entry.id, { format: DECISION_FORMAT, entry, at: Date.now() });
  });
}

/** `otherReasons` are those that a triage file gives for the same finding. */
export function withdrawDecision(
  store: Store,
  root: string,
  findingId: string,
  otherReasons: readonly string[],
  basedOn?: BasedOn,
): void {
  store.transaction(() => {
    const current = triageOf(store, root).get(findingId);
    refuseStale(current, basedOn);
    if (!current || !store.records.delete(decisionsOf(root), findingId)) {
      const fix = 'A decision in the triage file or in a comment is changed there.';
      throw new ProbativeError('decision_not_found', `The store has no decision on ${findingId}.`, fix);
    }
    // The decision itself may have been exported to a triage file.
    const reopened = [current.entry.reason, ...otherReasons].map((reason) => ({ id: findingId, reason }));
    const withdrawal = { format: DECISION_FORMAT, entry: current.entry, at: Date.now(), reopened };
    store.records.put(withdrawalsOf(root), findingId, withdrawal);
  });
}
