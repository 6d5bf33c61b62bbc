// Triage decisions that are kept in the store, by audited folder. Every later audit of that folder obeys them.
import { type TriageEntry, triageEntrySchema } from '../../audit/policy/triage.js';
import { ProbativeError } from '../../core/errors.js';
import type { Store } from '../../store/store.js';

const DECISION_FORMAT = 1;
const collectionOf = (root: string): string => `triage:${JSON.stringify(root)}`;

export function decisionsFor(store: Store, root: string): TriageEntry[] {
  return store.records.list<{ entry: TriageEntry }>(collectionOf(root)).map(({ value }) => value.entry);
}

export function saveDecision(store: Store, root: string, decision: unknown): void {
  const { data: entry, error } = triageEntrySchema.safeParse(decision);
  if (!entry) {
    const causes = error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ');
    const fix = 'Choose false_positive or accepted_risk, and say why.';
    throw new ProbativeError('bad_triage', `The decision was not saved (${causes}).`, fix);
  }
  store.records.put(collectionOf(root), entry.id, { format: DECISION_FORMAT, entry });
}

export function withdrawDecision(store: Store, root: string, findingId: string): void {
  if (store.records.delete(collectionOf(root), findingId)) return;
  const fix = 'A decision in the triage file or in a comment is changed there.';
  throw new ProbativeError('decision_not_found', `The store has no decision on ${findingId}.`, fix);
}
