import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { Codebase } from '../src/code/codebase.js';
import { entryKey } from '../src/code/project/project.js';
import { loadRules } from '../src/code/rules/load.js';

const SHOP = join(import.meta.dirname, '../examples/shop');

test('another thread gives the same record of each file, in whatever order it takes them', async () => {
  const sources = readdirSync(SHOP, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => ({ path: relative(SHOP, path), hash: path, read: () => readFileSync(path, 'utf8') }));
  const codebase = await Codebase.open(sources, { rules: loadRules([]) });
  const { project } = codebase;
  const entryKeys = codebase.entryPoints().map(entryKey);
  const paths = [...project.files.keys()];
  const analyse = project.analyser(entryKeys, false);
  const here = new Map(paths.map((path) => [path, analyse(path).record]));

  const next = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { ...project.order(entryKeys, false), paths: paths.toReversed(), next };
  const worker = new Worker(new URL('../dist/code/project/worker.js', import.meta.url), { workerData });
  const there = new Map();
  worker.on('message', ([path, { record }]) => there.set(path, record));
  await once(worker, 'exit');

  expect([...here.values()].flatMap(({ observations }) => observations).some(({ hit }) => hit)).toBe(true);
  expect(there).toEqual(here);
});
