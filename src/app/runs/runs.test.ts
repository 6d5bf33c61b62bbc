import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { probative } from '../../../test/support/cli.js';
import { scratchStore } from '../../../test/support/scratch.js';
import { parseExactJson } from '../../core/exact-json.js';
import { applyRetention, deleteRuns, listRuns, setRetention } from './runs.js';

test("an audit's child runs are not listed, push out no run of the user's, and go with the audit", () => {
  const store = scratchStore();
  const own = store.runs.create('agent', 'my task');
  const audit = store.runs.create('audit', 'shop');
  const child = store.runs.create('agent', 'item', { parent: audit });
  for (const id of [own, audit, child]) store.runs.finish(id, 'done');
  setRetention(store, { count: 1 });
  expect(applyRetention(store).deleted).toEqual([]);
  expect(listRuns(store).map(({ id }) => id)).toEqual([audit, own]);
  deleteRuns(store, [audit]);
  expect(store.runs.list().map(({ id }) => id)).toEqual([own]);
});

test('pruning drops cache entries after thirty days', () => {
  const store = scratchStore();
  const day = 86_400_000;
  store.cache.putJson('space', 'key', 1);
  applyRetention(store, Date.now() + 29 * day);
  expect(store.cache.getJson('space', 'key')).toBe(1);
  applyRetention(store, Date.now() + 31 * day);
  expect(store.cache.getJson('space', 'key')).toBeUndefined();
});

test('`runs prune` drops old cache entries too, with no retention setting', async () => {
  const store = scratchStore();
  store.cache.put('space', 'old', Buffer.from('1'), 0);
  store.cache.putJson('space', 'new', 2);
  await probative(['runs', 'prune'], { env: { PROBATIVE_HOME: store.home } });
  expect(['old', 'new'].map((key) => store.cache.getJson('space', key))).toEqual([undefined, 2]);
});

test("nothing of a deleted run stays in the store's file", () => {
  const store = scratchStore();
  const [doomed, kept] = [store.runs.create('tap', 'private title'), store.runs.create('tap', 'kept title')];
  for (const id of [doomed, kept]) store.runs.append(id, 'note', id === doomed ? 'private words' : 'other words');
  deleteRuns(store, [doomed]);
  const text = readFileSync(join(store.home, 'store.db'), 'latin1');
  expect(text.match(/(private|other) words|private title/g)).toEqual(['other words']);
});

test('a number is stored and exported as it was written', async () => {
  const store = scratchStore();
  const run = store.runs.create('agent', 'task');
  store.runs.append(run, 'call', parseExactJson('{"id":1234567890123456789,"ratio":1.0}'));
  const { stdout } = await probative(['runs', 'export', run], { env: { PROBATIVE_HOME: store.home } });
  expect(stdout).toMatch(/"id": 1234567890123456789,\s+"ratio": 1\.0\s/);
});
