// A review that an earlier version began must go on. When this fails, mend the product, never the fixture.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Change, Checked } from '../../src/audit/model/ledger.js';
import { pathOf } from '../faults/rig.mjs';
import { scratchFolder } from '../support/scratch.js';
import { copyStored } from './fixture.js';
import { versionsIn } from './versions.mjs';

const built = (name: string) => import(new URL(`../../dist/${name}.js`, import.meta.url).href);
const review = (await built('app/review/review')) as typeof import('../../src/app/review/review.js');
const { Store } = (await built('store/store')) as typeof import('../../src/store/store.js');

const FIXTURES = pathOf('../fixtures/reviews');
const FORMATS = readdirSync(FIXTURES);
/** A new kind does not compile until it is named here, and then fails until a fixture holds it. */
const CHANGES: Record<Change['change'], 0> = { engine: 0, queued: 0, taken: 0, released: 0, answered: 0 };
const ENTRIES: Record<Checked['type'], 0> = {
  refused: 0,
  finding: 0,
  dispute: 0,
  safe_sink: 0,
  entry_point: 0,
  sink: 0,
  rule: 0,
};

function opened(format: string) {
  const [fixture, folder] = [join(FIXTURES, format), scratchFolder()];
  const { place, run } = JSON.parse(readFileSync(join(fixture, 'contents.json'), 'utf8'));
  copyStored(fixture, place, folder);
  const store = new Store(join(folder, 'home'));
  onTestFinished(() => store.close());
  return { store, run: run as string };
}

test.each(FORMATS)('a review of format %s can be finished, and keeps all that was said', async (format) => {
  const { store, run } = opened(format);
  let { item } = await review.nextItem(store, run);
  expect(item?.code).toContain('/health');
  for (; item; { item } = await review.nextItem(store, run)) await review.submitAnswer(store, run, item.id, {});
  const { report } = await review.reportReview(store, run);

  expect(report.run.stop_reason).toBe('completed');
  expect(report.review?.claims?.map(({ kind, status }) => `${kind} ${status}`)).toEqual([
    ...['finding kept', 'finding rejected', 'dispute kept', 'safe_sink kept'],
    ...['entry_point kept', 'sink kept', 'rule kept'],
  ]);
  expect(report.findings.toSorted((left, right) => left.line - right.line)).toMatchObject([
    { line: 3, title: 'Any order', verified: true, severity: 'medium' },
    { line: 4, disputed: { reason: 'It is dead code.', verified: false } },
    { line: 6, rests_on: ['sinks: acme.run'] },
  ]);
  expect(report.sinks.filter(({ verdict }) => verdict === 'undecided')).toMatchObject([
    { line: 5, opinion: { reason: 'Ours.' } },
    { line: 7, category: 'command' },
  ]);
  expect(report.project_map.entry_points.map(({ path }) => path)).toContain('/hook');
});

test("the ledger's present format has a fixture with every kind of event and entry: if not, run make-review-fixture.mjs", () => {
  const { store, run } = opened(String(versionsIn(pathOf('../../src/app/review'))['run.ts: FORMAT']));
  const changes = store.runs.events<Change>(run, { type: 'ledger' }).map(({ data }) => data);
  const entries = changes.flatMap((data): Checked[] =>
    data.change === 'answered' ? JSON.parse(store.blobs.text(data.blob)).checked : [],
  );
  expect(new Set(changes.map(({ change }) => change))).toEqual(new Set(Object.keys(CHANGES)));
  expect(new Set(entries.map(({ type }) => type))).toEqual(new Set(Object.keys(ENTRIES)));
});
