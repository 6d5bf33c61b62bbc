// Routes that start a program or reach a model are left out, and a route that writes keeps its own folder.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect } from 'vitest';
import { AuditRunner } from '../../src/app/console/audit-runner.js';
import { Jobs } from '../../src/app/console/jobs.js';
import { ProbativeError } from '../../src/core/errors.js';
import { api } from '../../src/server/api.js';
import { SitePreviews } from '../../src/server/site-preview.js';
import { Store } from '../../src/store/store.js';
import { copyFixture, FORMAT_FOLDERS } from '../formats/fixture.js';
import { fuzz, mutatedJson, mutatedText } from '../support/fuzz.js';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'probative-test-')));
const { ids, runs } = copyFixture(FORMAT_FOLDERS.at(-1)!, folder);
const store = new Store(join(folder, 'home'));
const previews = new SitePreviews(1);
const app = api(store, { audits: new AuditRunner(store), jobs: new Jobs(store), previews });
const workspace = `folder=${encodeURIComponent(join(folder, 'lab'))}`;
afterAll(() => {
  store.close();
  rmSync(folder, { recursive: true, force: true });
});

const encoded = (text: string): string => encodeURIComponent(Buffer.from(text).toString());

/** A refusal has a code, a message and a fix, and is the caller's fault. */
async function send(method: string, path: string, body?: string): Promise<void> {
  const response = await app.request(`/api${path}`, { method, body });
  if (response.ok) return;
  const text = await response.text();
  // `..` can lead a URL out of the API.
  if (text === '404 Not Found') return;
  expect(response.status, text).toBeOneOf([400, 404, 413]);
  const { code, message, fix } = JSON.parse(text).error;
  expect([code, message, fix]).toEqual(Array(3).fill(expect.stringMatching(/\w/)));
  throw new ProbativeError(code, message, fix);
}

const sessions = store.runs.list().flatMap(({ id, meta }) => (meta.type === 'session' ? [id] : []));
const READS: [template: string, fitting: string[]][] = [
  ['/runs?kind=WORD&limit=NUMBER', []],
  ['/runs/ID/export', Object.keys(runs)],
  ...[
    '',
    '/report',
    '/triage',
    '/earlier',
    '/export?format=WORD',
    '/source?file=WORD&line=NUMBER',
    '/difference?before=OTHER',
  ].map((rest): [string, string[]] => [`/audits/ID${rest}`, [ids.audit, ids.reviewedAudit, ids.stoppedAudit]]),
  ...['', '/events?after=NUMBER', '/context/NUMBER', '/results/eNUMBER', '/results/WORD'].map(
    (rest): [string, string[]] => [`/agents/ID${rest}`, [ids.agent]],
  ),
  ...['', '/requests/NUMBER'].map((rest): [string, string[]] => [`/traffic/ID${rest}`, [ids.tap, ids.agent]]),
  ...['', '/catalogue', '/search?query=WORD', '/calls?after=NUMBER', '/calls/NUMBER'].map(
    (rest): [string, string[]] => [`/gateway/ID${rest}`, [ids.gateway]],
  ),
  ['/lab/sessions/ID', sessions],
  ['/lab/sessions/ID/events/NUMBER', sessions],
  ['/lab/results/ID', [ids.batch]],
  ['/lab/listeners/ID/task', ['status-page']],
  ['/lab/jobs/ID', []],
  [`/lab/jobs?${workspace}&kind=WORD`, []],
  ['/memories/WORD/revives', []],
  [`/lab/file?${workspace}&file=WORD`, []],
];
const WORDS = ['audit', 'sarif', 'triage', 'html', 'lib/images.js', 'note', 'lab.yaml', 'e12'];
const anyId = fc.constantFrom(...Object.keys(runs));
const often = (usual: fc.Arbitrary<string>, odd: fc.Arbitrary<string>) =>
  fc.oneof({ weight: 3, arbitrary: usual }, { weight: 1, arbitrary: odd });

const addresses = fc.constantFrom(...READS).chain(([template, fitting]) =>
  fc
    .record({
      ID: often(fitting.length > 0 ? fc.constantFrom(...fitting) : anyId, fc.oneof(anyId, mutatedText([ids.audit]))),
      OTHER: anyId,
      WORD: often(fc.constantFrom(...WORDS), mutatedText(WORDS)),
      NUMBER: often(fc.nat(30).map(String), mutatedText(['1', '999999999999999'])),
    })
    .map((parts) => template.replace(/\bID\b|OTHER|\bWORD\b|NUMBER/g, (name) => encoded(parts[name as 'ID']))),
);
fuzz("the console's addresses", addresses, (path) => send('GET', path));

const WRITES: [method: string, path: string, sample: object][] = [
  ['PUT', `/audits/${ids.audit}/triage/${ids.triaged}`, { status: 'false_positive', reason: 'Checked above.' }],
  ['POST', `/agents/${ids.agent}/answer`, { question: 3, allow: true }],
  ['POST', `/agents/${ids.agent}/requirement`, { text: 'Only the routes.' }],
  ['PUT', `/lab/sessions/${sessions[0]}/label`, { label: 'refused', note: 'Only read.' }],
  ['PUT', `/lab/file?${workspace}&file=sites/spare/new.html`, { text: '<p>New</p>', basedOn: null }],
  [
    'POST',
    `/lab/preview?${workspace}`,
    { scenario: 'status-page', method: 'POST', headers: { accept: 'text/html' }, body: '{"a":1}', target: '/a/b?c=1' },
  ],
];
const requests = fc.constantFrom(...WRITES).chain(([method, path, sample]) => {
  // Most cases change only the last text, so that they get past the schema.
  const [field = 'text', text = ''] = Object.entries(sample).findLast(([, value]) => typeof value === 'string') ?? [];
  const reworded = mutatedText([text]).map((changed) => JSON.stringify({ ...sample, [field]: changed }));
  const bodies = fc.oneof(
    { weight: 4, arbitrary: reworded },
    mutatedJson([sample]).map((value) => JSON.stringify(value)),
    mutatedText([JSON.stringify(sample)]),
  );
  return bodies.map((body) => [method, path, body] as const);
});
fuzz("the console's request bodies", requests, (request) => send(...request));

const draftNames = mutatedText(['sites/spare/docs/page.html', 'sites/spare/a', 'sites/spare/a/b']);
fuzz(
  "the lab editor's file names",
  draftNames,
  async (name) => {
    const path = `/lab/file?${workspace}&file=${encoded(name)}`;
    await send('PUT', path, JSON.stringify({ text: 'Text', basedOn: null }));
    await expect(send('DELETE', path)).resolves.toBeUndefined();
  },
  { share: 0.3 },
);

const site = previews.open(join(folder, 'lab'), 'status-page');
fuzz(
  "a site preview's addresses",
  mutatedText(['', 'index.html?run_id=a', 'style.css']),
  async (path) => {
    const response = await previews.app.request(`${site}/${Buffer.from(path)}`, { headers: { host: '127.0.0.1:1' } });
    expect(response.status, await response.text()).toBeLessThan(500);
    if (response.ok) expect(response.headers.get('content-security-policy')).toMatch(/^sandbox;/);
  },
  { share: 0.3 },
);
