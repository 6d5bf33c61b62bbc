// Claims on their way to a verifier. Neighbours share a context, so that their code is paid for once. Code picks what
// the verifier sees, the guards and the set-up included, so the analyst cannot hide them.
import type { EntryPoint, ProjectMap } from '../../code/project-map.js';
import { sha256 } from '../../core/hash.js';
import type { Evidence, Finding } from '../finding.js';
import type { LineRange } from '../report/review.js';
import type { EntryOf } from './ledger.js';
import { MAX_CLAIMS_PER_BATCH, MAX_SETUP_TOKENS, MAX_SLICE_TOKENS } from './limits.js';
import type { Neighbours } from './queue/neighbours.js';
import { protections } from './queue/setup.js';
import { Slice } from './queue/slice.js';
import { holds } from './queue/source.js';

export type Verifiable = EntryOf<'finding' | 'dispute'>;

export interface Batch {
  id: string;
  stage: 'verification';
  entries: Verifiable[];
  /** The entry points that their paths run through. */
  routes: EntryPoint[];
  slice: LineRange[];
}

export function stepsOf(entry: Verifiable, findings: readonly Finding[]): Evidence[] {
  if (entry.type === 'finding') return entry.claim.evidence;
  const path = [entry.findingId, entry.dispute.repeats].flatMap(
    (named) => findings.find(({ id }) => id === named)?.evidence ?? [],
  );
  return entry.dispute.guard ? [...path, entry.dispute.guard] : path;
}

export function* batchesOf(
  open: readonly Verifiable[],
  findings: readonly Finding[],
  map: ProjectMap,
  near: Neighbours,
): Generator<Batch> {
  const routesOf = (steps: readonly Evidence[]): EntryPoint[] =>
    map.entry_points.filter(({ handler }) => handler && steps.some((step) => holds(handler, step)));
  const needsOf = (steps: readonly Evidence[]): LineRange[][] => [
    [...steps, ...routesOf(steps)].map(({ file, line }) => near.source.range(file, line, line)),
    ...steps.map(({ file, line }) => near.around(file, line)),
    ...routesOf(steps).flatMap((entry) => near.middlewareOf(entry).map((guard) => [near.spanOf(guard)])),
  ];

  for (let next = 0; next < open.length; ) {
    const slice = new Slice(near.source);
    const entries: Verifiable[] = [];
    for (const entry of open.slice(next, next + MAX_CLAIMS_PER_BATCH)) {
      const needs = needsOf(stepsOf(entry, findings));
      if (entries.length > 0 && slice.tokens + slice.costOf(needs.flat()) > MAX_SLICE_TOKENS) break;
      for (const ranges of needs) slice.add(ranges);
      entries.push(entry);
    }
    next += entries.length;

    const steps = entries.flatMap((entry) => stepsOf(entry, findings));
    const holders = steps.flatMap(({ file, line }) => near.holderOf(file, line) ?? []);
    // A path that starts inside the project says nothing of who gets there.
    const starts = entries
      .flatMap((entry) => stepsOf(entry, findings)[0] ?? [])
      .filter((step) => routesOf([step]).length === 0);
    const callers = starts.flatMap(({ file, line }) => near.above(file, line));
    for (const { range } of [...callers, ...near.usedBy(holders, 1).filter(({ isMarkup }) => !isMarkup)])
      slice.add([range]);
    slice.limit = slice.tokens + MAX_SETUP_TOKENS;
    for (const range of protections(near, map.entry_points, steps[0]?.file ?? '')) slice.add([range]);
    const id = `v-${sha256(entries.map((entry) => entry.id).join()).slice(0, 12)}`;
    yield { id, stage: 'verification', entries, routes: routesOf(steps), slice: slice.ranges() };
  }
}
