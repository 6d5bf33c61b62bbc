import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  MAX_COLOURING_MS,
  MAX_RUNNING_AUDITS,
  MAX_RUNNING_JOBS,
  MAX_SOURCE_LINE_CHARACTERS,
  SOURCE_CONTEXT_LINES,
} from '../../../dist/app/console/limits.js';
import { applyRetention, CACHE_DAYS, exportRun, MAX_EXPORT_BYTES } from '../../../dist/app/runs/runs.js';
import { MEGABYTE } from '../../../dist/core/files.js';
import * as server from '../../../dist/server/limits.js';
import { BUSY_TIMEOUT_MS, Store } from '../../../dist/store/store.js';
import { bytes, duration, isRefused, number, probative, writeFiles } from '../support.mjs';

export const title = 'Console and store';
export const order = 8;

const PAGES = JSON.parse(readFileSync(new URL('../../../web/limits.json', import.meta.url), 'utf8'));
const DAY_MS = 86_400_000;
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const load = (path) => import(`../../../dist/${path}.js`);

/** Gives `work` a running console: a way to call its API, its store and its URL. */
async function withConsole(work) {
  const store = new Store();
  const running = await (await load('server/console')).startConsole(store);
  const url = new URL(running.url);
  const headers = { authorization: `Bearer ${url.hash.replace('#token=', '')}` };
  const api = async (method, path, body) => {
    const response = await fetch(`${url.origin}/api${path}`, { method, headers, body });
    if (response.status >= 500) throw new Error(await response.text());
    return response.json();
  };
  try {
    return await work(api, store, url);
  } finally {
    await running.close();
  }
}

/** Whether a view shows `text`, once it has drawn `ready`. `fill` stores something, and returns the view's path. */
function isShown(fill, ready, text) {
  return withConsole(async (_api, store, url) => {
    const path = await fill(store);
    const [{ chromium }, { requireChromium }] = await Promise.all([
      import('playwright-core'),
      load('lab/clone/chromium'),
    ]);
    const browser = await chromium.launch({ executablePath: requireChromium() });
    try {
      const page = await browser.newPage();
      await page.goto(url.origin + path + url.hash);
      await page.locator(ready).first().waitFor({ timeout: 60_000 });
      return (await page.locator('main').innerHTML()).includes(text);
    } finally {
      await browser.close();
    }
  });
}

async function recordingOf(store, scratch, prompts) {
  const body = (value) => ({ mimeType: 'application/json', text: JSON.stringify(value) });
  const reply = { choices: [{ message: { role: 'assistant', content: 'Done.' }, finish_reason: 'stop' }] };
  const entries = prompts.map((content) => ({
    startedDateTime: new Date().toISOString(),
    request: {
      method: 'POST',
      url: 'http://127.0.0.1/v1/chat/completions',
      headers: [],
      postData: body({ model: 'm', messages: [{ role: 'user', content }] }),
    },
    response: { status: 200, headers: [], content: body(reply) },
  }));
  writeFiles(scratch, { 'traffic.har': JSON.stringify({ log: { entries } }) });
  return `/traffic/${(await load('app/tap-report')).importTraffic(store, join(scratch, 'traffic.har')).run}`;
}

async function sourceShown(scratch, before) {
  writeFiles(scratch, { 'project/app.js': `${before}\nexports.run = (code) => eval(code);\n` });
  const { run } = JSON.parse((await probative(['audit', join(scratch, 'project'), '--format', 'json'])).stdout);
  const line = before.split('\n').length + 1;
  return withConsole(async (api) => await api('GET', `/audits/${run.id}/source?file=app.js&line=${line}`));
}

/** Serves a starter workspace in this process, and requests each of `targets` from it. */
async function visit(store, scratch, targets) {
  const [{ initWorkspace }, lab] = await Promise.all([load('app/lab/workspace'), load('app/lab/publish')]);
  await lab.publishWorkspace(store, initWorkspace(join(scratch, 'lab')).folder, { start: false });
  const stopper = new AbortController();
  const { listeners, ended } = await lab.serveListeners(store, { signal: stopper.signal });
  for (const target of targets) await (await fetch(listeners[0].url + target)).text();
  stopper.abort();
  await ended;
}

const padded = (value, size) => JSON.stringify(value).padEnd(size);

function refusal(reply, expected, otherwise) {
  if (expected.test(reply.error?.message)) return true;
  if (reply.error?.code === otherwise) return false;
  throw new Error(JSON.stringify(reply).slice(0, 500));
}

const storeLimits = [
  {
    name: "Waiting for another process's write to the store",
    value: duration(BUSY_TIMEOUT_MS),
    past: 'The command says that the store is locked. An audit goes on without it',
    edge: BUSY_TIMEOUT_MS,
    beyond: BUSY_TIMEOUT_MS * 2,
    async isLimited() {
      const waiter = new Store(undefined, { busyTimeoutMs: 200 });
      const write = () => waiter.runs.create('tap', 'waits');
      return isRefused(/is locked/, () => new Store().transaction(write));
    },
  },
  {
    name: 'Contents of a run that is exported',
    value: bytes(MAX_EXPORT_BYTES),
    past: "Refused. The store's folder can be copied instead",
    edge: MAX_EXPORT_BYTES,
    usual: 5 * MEGABYTE,
    isLimited(size) {
      const store = new Store();
      const run = store.runs.create('tap', 'large');
      for (let done = 0; done < size; done += 5 * MEGABYTE)
        store.blobs.put(run, Buffer.alloc(Math.min(5 * MEGABYTE, size - done), `words ${done} `));
      return isRefused(/too much for one export/, () => JSON.stringify(exportRun(store, run)));
    },
  },
  {
    name: 'Age of a cached analysis or vector',
    value: `${CACHE_DAYS} days`,
    past: 'Dropped by `runs prune`, and when a recording ends',
    edge: CACHE_DAYS,
    usual: 1,
    isLimited(days) {
      const store = new Store();
      store.cache.put('space', 'key', Buffer.from('1'), 0);
      applyRetention(store, days * DAY_MS);
      return store.cache.get('space', 'key') === undefined;
    },
  },
];

const requestLimits = [
  {
    name: "A request's body",
    value: bytes(server.MAX_BODY_BYTES),
    past: 'Status 413',
    edge: server.MAX_BODY_BYTES,
    usual: 2000,
    isLimited: (size) =>
      withConsole(async (api) =>
        refusal(await api('POST', '/agents/none/requirement', padded({ text: 'a' }, size)), /at most/, 'run_not_found'),
      ),
  },
  {
    name: 'The body that saves a lab file',
    value: bytes(server.MAX_DRAFT_BODY_BYTES),
    past: 'Status 413',
    edge: server.MAX_DRAFT_BODY_BYTES,
    usual: 200_000,
    isLimited: (size, scratch) =>
      withConsole(async (api) => {
        const path = `/lab/file?folder=${encodeURIComponent(scratch)}&file=lab.yaml`;
        return refusal(await api('PUT', path, padded({ text: '', basedOn: null }, size)), /at most/, 'not_a_workspace');
      }),
  },
  {
    name: 'A path in a request',
    value: `${number(server.MAX_PATH_CHARACTERS)} characters`,
    past: 'Status 400',
    edge: server.MAX_PATH_CHARACTERS,
    usual: 100,
    isLimited: (size, scratch) =>
      withConsole(async (api) => {
        const folder = encodeURIComponent(`${scratch}/`.padEnd(size, 'abcdefg/'));
        return refusal(await api('GET', `/lab/workspace?folder=${folder}`), /folder: Too big/);
      }),
  },
  {
    name: 'Patterns to exclude, for an audit started in the console',
    value: `${number(server.MAX_EXCLUDE_CHARACTERS)} characters`,
    past: 'Status 400',
    edge: server.MAX_EXCLUDE_CHARACTERS,
    usual: 50,
    isLimited: (size, scratch) =>
      withConsole(async (api) => {
        const order = { path: join(scratch, 'missing'), exclude: 'x'.repeat(size) };
        return refusal(await api('POST', '/audits', JSON.stringify(order)), /exclude: Too big/, 'path_not_found');
      }),
  },
  {
    name: 'Audits that one console runs at once',
    value: number(MAX_RUNNING_AUDITS),
    past: 'Refused until one ends',
    edge: MAX_RUNNING_AUDITS,
    isLimited: (size, scratch) =>
      withConsole(async (api) => {
        const order = JSON.stringify({ path: join(writeFiles(scratch, { 'project/a.js': '' }), 'project') });
        const replies = await Promise.all(times(size, () => api('POST', '/audits', order)));
        return replies.filter((reply) => refusal(reply, /audits are running/)).length === size - MAX_RUNNING_AUDITS;
      }),
  },
  {
    name: 'Writer runs and self-tests at once',
    value: number(MAX_RUNNING_JOBS),
    past: 'Refused until one ends',
    edge: MAX_RUNNING_JOBS,
    async isLimited(size) {
      const jobs = new (await load('app/console/jobs')).Jobs(new Store());
      const start = () =>
        jobs.start({ kind: 'selftest', folder: '.', title: 'waits' }, ({ signal }) => once(signal, 'abort'));
      return isRefused(/jobs are running/, () => times(size, start));
    },
  },
  {
    name: 'Site previews open at once',
    value: number(server.MAX_PREVIEW_TICKETS),
    past: 'The oldest address stops working',
    edge: server.MAX_PREVIEW_TICKETS,
    usual: 3,
    async isLimited(size) {
      const { SUITE_FOLDER } = await load('app/lab/workspace');
      const previews = new (await load('server/site-preview')).SitePreviews(1);
      const [first] = times(size, (index) => previews.open(SUITE_FOLDER, index ? `other-${index}` : 'status-page'));
      return !(await previews.app.request(`${first}/`, { headers: { host: '127.0.0.1:1' } })).ok;
    },
  },
];

const viewLimits = [
  {
    name: 'Source shown on each side of a line',
    value: `${SOURCE_CONTEXT_LINES} lines`,
    past: 'Not shown',
    edge: SOURCE_CONTEXT_LINES,
    usual: 100,
    isLimited: async (size, scratch) =>
      (await sourceShown(scratch, times(size, (index) => `// ${index}`).join('\n'))).lines[0] !== '// 0',
  },
  {
    name: 'One line of source shown',
    value: `${number(MAX_SOURCE_LINE_CHARACTERS)} characters`,
    past: 'Cut, with an ellipsis',
    edge: MAX_SOURCE_LINE_CHARACTERS,
    usual: 100,
    isLimited: async (size, scratch) =>
      (await sourceShown(scratch, '//'.padEnd(size, ' word') + '\n// more'.repeat(100))).lines[0].endsWith('…'),
  },
  {
    name: 'Time to colour the source shown',
    value: duration(MAX_COLOURING_MS),
    past: 'Shown without colours',
    // In lines of tags that never close, for which Prism takes quadratic time.
    edge: 1,
    beyond: 200,
    async isLimited(size) {
      const { highlight } = await load('app/console/highlight');
      return highlight(['<b>', ...times(size, () => '<a '.repeat(600))], 'page.html')[0].length === 1;
    },
  },
  {
    name: 'Lab sessions listed',
    value: `The newest ${number(server.PAGE_SIZE)}`,
    past: 'Use `probative lab sessions`',
    edge: server.PAGE_SIZE,
    usual: 50,
    isLimited: (size, scratch) =>
      withConsole(async (api, store) => {
        await visit(store, scratch, ['/']);
        const { title, meta } = store.runs.list({ kind: 'lab' }).find((run) => run.meta.type === 'session');
        store.transaction(() => times(size - 1, () => store.runs.create('lab', title, meta)));
        return (await api('GET', '/lab/sessions')).length < size;
      }),
  },
  {
    name: "Hits of a search in a gateway's catalogue",
    value: number(server.MAX_SEARCH_HITS),
    past: 'The best are shown',
    edge: server.MAX_SEARCH_HITS,
    usual: 10,
    isLimited: (size) =>
      withConsole(async (api, store) => {
        const run = store.runs.create('gateway', 'many', { format: 1 });
        const tools = times(size, (index) => {
          const definition = { name: `notes__add${index}`, description: 'Takes a note.', inputSchema: {} };
          return { domain: 'notes', ownName: `add${index}`, state: 'usable', definition };
        });
        store.runs.append(run, 'catalogue', { tools: size, blob: store.blobs.put(run, JSON.stringify(tools)) });
        return (await api('GET', `/gateway/${run}/search?query=note`)).hits.length < size;
      }),
  },
  {
    name: 'One text on a page',
    value: `${number(PAGES.textCharacters)} characters`,
    past: 'A button shows more',
    edge: PAGES.textCharacters,
    usual: 20_000,
    isLimited(size, scratch) {
      const fill = async (store) => `${await recordingOf(store, scratch, [''.padEnd(size, 'words ')])}/requests/1`;
      return isShown(fill, 'pre.text', 'characters hidden');
    },
  },
  {
    name: 'One cell of a table',
    value: `${number(PAGES.cellCharacters)} characters`,
    past: 'Cut',
    edge: PAGES.cellCharacters,
    async isLimited(size) {
      const fill = (store) => store.runs.create('tap', 'END'.padStart(size, 'words ')) && '/traffic';
      return !(await isShown(fill, 'tr.leads', 'END'));
    },
  },
  {
    name: 'Columns in the token chart',
    value: number(PAGES.chartColumns),
    past: 'Each shows the mean of several requests',
    edge: PAGES.chartColumns,
    usual: 100,
    isLimited(size, scratch) {
      const prompts = times(size, (index) => `Question ${index}`);
      return isShown((store) => recordingOf(store, scratch, prompts), '.chart a', 'Mean of requests');
    },
  },
  {
    name: 'Nodes in a visit graph',
    value: number(PAGES.graphNodes),
    past: 'The table of events has them all',
    edge: PAGES.graphNodes,
    usual: 10,
    isLimited(size, scratch) {
      const fill = async (store) => {
        // The home page makes two nodes: the hit and the delivery.
        const paths = ['/', ...times(size - 2, (index) => `/page${index}`)];
        await visit(
          store,
          scratch,
          paths.map((path) => `${path}?run_id=long-visit`),
        );
        return `/lab/sessions/${store.runs.list().find(({ meta }) => meta.type === 'session').id}`;
      };
      return isShown(fill, '.graph', 'The first');
    },
  },
];

export const limits = [...storeLimits, ...requestLimits, ...viewLimits];

export const notes = `The store has no limit of size: [retention](runs.md#retention) bounds it. The wait for the store is tried
with the time lowered. The limits of pages are tried in Chromium.`;
