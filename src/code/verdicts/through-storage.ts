// Joins each read of a stored field that gets to a sink with a write of input to that field.
import { compareText } from '../../core/hash.js';
import { groupBy } from '../../core/lists.js';
import { ANY_FIELD, type StoredRead, type StoredWrite } from '../flow/libraries/storage.js';
import { addHit, type Observation } from '../flow/recorder.js';

/** A stored address that the server calls or links to is more often a feature than a flaw. */
const COMMONLY_MEANT = new Set(['request', 'redirect']);

export function joinThroughStorage(observations: Iterable<Observation>, given: readonly StoredWrite[]): void {
  const placeOf = ({ steps }: StoredWrite): string => `${steps.at(-1)?.file}:${steps.at(-1)?.at}`;
  const writes = given.toSorted(
    (left, right) => left.steps.length - right.steps.length || compareText(placeOf(left), placeOf(right)),
  );
  const byField = groupBy(writes, ({ field }) => field);
  const writeFor = ({ store, fields }: StoredRead): { write: StoredWrite; isSure: boolean } | undefined => {
    const isOfStore = (write: StoredWrite): boolean => write.store.some((word) => store.includes(word));
    const named = fields.flatMap((field) => byField.get(field) ?? []);
    const sure = named.find(isOfStore);
    const write =
      sure ??
      named.find(
        (each) => (each.store.length === 0 || store.length === 0) && ![...each.store, ...store].includes('session'),
      ) ??
      byField.get(ANY_FIELD)?.find(isOfStore);
    return write && { write, isSure: sure !== undefined };
  };
  for (const seen of observations) {
    for (const read of Object.values(seen.reads ?? {})) {
      const { write, isSure } = writeFor(read) ?? {};
      if (!write) continue;
      const steps = [...write.steps, ...read.hit.steps];
      const written = isSure && !COMMONLY_MEANT.has(seen.category) ? 'surely' : 'perhaps';
      addHit(seen, {
        ...read.hit,
        origin: 'stored',
        steps,
        fromEntry: true,
        guessed: false,
        written,
        writtenFrom: write.source,
      });
    }
  }
}
