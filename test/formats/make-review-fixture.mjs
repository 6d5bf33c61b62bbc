// Makes test/fixtures/reviews/NUMBER: a review that is half done, with every kind of event and entry in its ledger.
// Run it once when FORMAT in src/app/review/run.ts rises, and never change a folder that exists:
//
//   unshare -ru sh -c 'hostname sample && node test/formats/make-review-fixture.mjs NUMBER'
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as review from '../../dist/app/review/review.js';
import { Store } from '../../dist/store/store.js';
import { pathOf } from '../faults/rig.mjs';

const PLACE = '/tmp/probative-sample-review';
const FILES = {
  'a/app.js': [
    "const app = require('express')();",
    "const acme = require('acme');",
    "app.get('/order', (req, res) => res.json(acme.orders.find(req.query.id)));",
    "app.get('/sum', (req) => eval(req.query.sum));",
    "app.get('/tool', () => eval(acme.script()));",
    "app.get('/run', (req) => acme.run(req.query.text));",
    "acme.on('/hook', (body) => acme.shell(body));",
  ],
  'b/app.js': ["const app = require('express')();", "app.get('/health', (req, res) => res.end());"],
};
const [number] = process.argv.slice(2);
const target = pathOf(`../fixtures/reviews/${number}`);
if (!/^\d+$/.test(number) || existsSync(target)) throw new Error('Name a number that has no folder yet.');

async function reviewHalf(store) {
  const at = (line) => ({ file: 'a/app.js', line, quote: FILES['a/app.js'][line - 1] });
  const { run } = await review.startReview(store, { path: 'app', cache: false });
  const { item } = await review.nextItem(store, run.id, { reviewer: 'first' });
  const finding = {
    cwe: 639,
    severity: 'high',
    title: 'Any order',
    message: 'No owner is checked.',
    evidence: [at(3)],
  };
  await review.submitAnswer(store, run.id, item.id, {
    findings: [finding, { ...finding, evidence: [{ ...at(3), quote: 'Not there.' }] }],
    disputes: [{ finding_id: /f-\w+/.exec(item.known.join())[0], reason: 'It is dead code.' }],
    safe_sinks: [
      { sink_id: item.subjects.find(({ kind }) => kind === 'sink').sink_id, reason: 'Ours.', evidence: [at(5)] },
    ],
    entry_points: [{ ...at(7), method: 'POST', path: '/hook' }],
    sinks: [{ ...at(7), category: 'command', symbol: 'acme.shell' }],
    rules: { sinks: [{ symbol: 'acme.run', category: 'sql' }] },
  });
  const batch = (await review.nextItem(store, run.id, { verify: true, reviewer: 'second' })).item;
  const verdicts = [{ claim: 1, verdict: 'upheld', reason: 'Only ids leak.', severity: 'medium' }];
  await review.submitAnswer(store, run.id, batch.id, { verdicts });
  await review.releaseItem(store, run.id, (await review.nextItem(store, run.id)).item.id);
  return run.id;
}

mkdirSync(PLACE);
try {
  process.chdir(PLACE);
  for (const [name, lines] of Object.entries(FILES)) {
    mkdirSync(dirname(join('app', name)), { recursive: true });
    writeFileSync(join('app', name), `${lines.join('\n')}\n`);
  }
  const store = new Store(join(PLACE, 'home'));
  const run = await reviewHalf(store);
  store.reclaim();
  store.close();
  writeFileSync('contents.json', `${JSON.stringify({ place: PLACE, run }, null, 2)}\n`);
  for (const name of ['contents.json', 'home/store.db', 'app']) cpSync(name, join(target, name), { recursive: true });
} finally {
  rmSync(PLACE, { recursive: true });
}
