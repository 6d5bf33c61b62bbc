import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect } from 'vitest';
import { fuzz, mutatedJson, mutatedText } from '../../../test/support/fuzz.js';
import { sha256 } from '../../core/hash.js';
import { Store } from '../../store/store.js';
import { importTraffic, recordingOfRun, reportOn } from '../tap-report.js';
import { exportRun } from './runs.js';

const SAMPLE = JSON.parse(
  readFileSync(new URL('../../../test/fixtures/formats/1/export.json', import.meta.url), 'utf8'),
);
const folder = mkdtempSync(join(tmpdir(), 'probative-test-'));
const store = new Store(folder);
afterAll(() => {
  store.close();
  rmSync(folder, { recursive: true, force: true });
});

const contents = fc.oneof(
  fc.uint8Array(),
  mutatedText(['Some text, 中文']).map((text) => Buffer.from(text)),
);
fuzz('runs to export', fc.tuple(mutatedJson(SAMPLE.events), contents), ([data, bytes]) => {
  const run = store.runs.create('agent', 'any');
  store.runs.append(run, 'any', data);
  store.blobs.put(run, bytes);
  const { events, blobs } = JSON.parse(JSON.stringify(exportRun(store, run)));
  const { text, base64 } = blobs[sha256(bytes)];
  expect([events[0].data, base64 ? Buffer.from(base64, 'base64') : Buffer.from(text)]).toEqual([
    data,
    Buffer.from(bytes),
  ]);
});

/** An export whose first blob has other words, which its schema lets through. */
const [[hash, blob]] = Object.entries<{ text: string }>(SAMPLE.blobs);
const reworded = mutatedText([JSON.parse(blob.text).text]).map((text) => ({
  ...SAMPLE,
  blobs: { ...SAMPLE.blobs, [hash]: { text: JSON.stringify({ ...JSON.parse(blob.text), text }) } },
}));

fuzz(
  'run exports, through the store to a report',
  fc.oneof(reworded, mutatedJson([SAMPLE])),
  (document) => {
    const file = join(folder, 'export.json');
    writeFileSync(file, JSON.stringify(document));
    const first = importTraffic(store, file);
    const { totals } = reportOn(recordingOfRun(store, first.run));
    writeFileSync(file, JSON.stringify(exportRun(store, first.run)));
    expect(reportOn(recordingOfRun(store, importTraffic(store, file).run)).totals).toEqual(totals);
  },
  { share: 0.3 },
);
