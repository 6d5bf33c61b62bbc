import { randomBytes } from 'node:crypto';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolder, scratchStore } from '../../test/support/scratch.js';
import { Database } from './database.js';
import { STORE_FORMAT } from './migrations.js';
import { Store } from './store.js';

test('any text comes back unchanged from events, titles and records, NUL included', () => {
  const store = scratchStore();
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      const value = `${text}\0tail`;
      const run = store.runs.create('tap', value);
      store.runs.append(run, 'note', { value });
      store.records.put('notes', value, value);
      expect(store.runs.require(run).title).toBe(value);
      expect(store.runs.events(run)[0].data).toEqual({ value });
      expect(store.records.get('notes', value)).toBe(value);
    }),
  );
});

test('any bytes come back unchanged from a blob', () => {
  const store = scratchStore();
  const run = store.runs.create('tap', 'bytes');
  const roundTrip = (bytes) => {
    expect(store.blobs.get(store.blobs.put(run, bytes))).toEqual(Buffer.from(bytes));
  };
  fc.assert(fc.property(fc.uint8Array({ maxLength: 600, size: 'max' }), roundTrip));
  roundTrip(new Uint8Array());
  roundTrip(Buffer.alloc(5000, 'a'));
});

test('two connections number the events of one run without a gap', () => {
  const first = scratchStore();
  const second = scratchStore(first.home);
  const run = first.runs.create('agent', 'shared');
  expect([first, second, first].map((store) => store.runs.append(run, 'step'))).toEqual([1, 2, 3]);
  expect(second.runs.events(run, { after: 1 }).map((event) => event.seq)).toEqual([2, 3]);
});

test('a failed transaction leaves nothing', () => {
  const store = scratchStore();
  const work = () => {
    store.runs.create('lab', 'half');
    throw new Error('stop');
  };
  expect(() => store.transaction(work)).toThrow('stop');
  expect(store.runs.list()).toEqual([]);
});

test('deleting a run frees its own blobs and keeps shared ones', () => {
  const store = scratchStore();
  const [doomed, kept] = [store.runs.create('tap', 'a'), store.runs.create('tap', 'b')];
  const own = store.blobs.put(doomed, randomBytes(2_000_000));
  store.blobs.put(doomed, 'shared');
  const shared = store.blobs.put(kept, 'shared');
  store.runs.delete(doomed);
  store.reclaim();
  expect(store.blobs.text(shared)).toBe('shared');
  expect(() => store.blobs.get(own)).toThrow('no blob');
  expect(statSync(join(store.home, 'store.db')).size).toBeLessThan(200_000);
});

test('a store from a newer version is refused', () => {
  const home = scratchFolder();
  const database = new Database(join(home, 'store.db'), 0);
  database.exec(`PRAGMA user_version = ${STORE_FORMAT + 1}`);
  database.close();
  expect(() => new Store(home)).toThrow(`has format ${STORE_FORMAT + 1}`);
});

test('a damaged store is named and left as it is', () => {
  const path = join(scratchFolder(), 'store.db');
  writeFileSync(path, 'not a database'.repeat(100));
  expect(() => new Store(join(path, '..'))).toThrow('is damaged');
  expect(readFileSync(path, 'utf8')).toBe('not a database'.repeat(100));
});

test.skipIf(process.platform === 'win32')('the store is private to its user', () => {
  expect(statSync(join(scratchStore().home, 'store.db')).mode & 0o077).toBe(0);
});

test('a check gives the format and size of a sound store, and the problems of a damaged one', () => {
  const first = scratchStore();
  for (let run = 0; run < 200; run++) first.runs.create('tap', 'a title'.repeat(20));
  expect(first.check()).toEqual({ format: STORE_FORMAT, bytes: first.bytes(), problems: [] });
  first.reclaim();
  const bytes = readFileSync(join(first.home, 'store.db'));
  expect(first.bytes()).toBe(bytes.length);
  const copy = scratchFolder({ 'store.db': bytes.fill(0xff, bytes.length - 4096) });
  expect(scratchStore(copy).check().problems[0]).toMatch(/page|malformed/i);
});

test('writing to a run that was deleted meanwhile says so', () => {
  const store = scratchStore();
  const run = store.runs.create('audit', 'doomed');
  store.runs.delete(run);
  expect(() => store.runs.append(run, 'step')).toThrow('deleted while it went on');
});

test('what an older version cached is erased from the disk at the next opening, and nothing else is', () => {
  const first = scratchStore();
  const run = first.runs.create('audit', 'kept');
  first.cache.putJson('engine', 'new', 'kept');
  const older = new Database(join(first.home, 'store.db'), 1000);
  for (const length of [1, 5000]) {
    const bytes = Buffer.from('--password=Summer2024 '.repeat(length));
    older.run('INSERT INTO cache VALUES (?, ?, ?, ?)', 'engine 0a1b', `ir ${length}`, Date.now(), bytes);
  }
  older.close();
  const onDisk = () =>
    ['store.db', 'store.db-wal'].map((name) => readFileSync(join(first.home, name), 'latin1')).join();
  expect(onDisk()).toContain('Summer2024');
  const second = scratchStore(first.home);
  expect(onDisk().includes('Summer2024')).toBe(false);
  expect([second.runs.require(run).title, second.cache.getJson('engine', 'new')]).toEqual(['kept', 'kept']);
});
