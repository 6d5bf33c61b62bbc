// What the lab costs, and how quickly it refuses: `node bench/lab.mjs`. Everything stays on loopback.
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { publishWorkspace, stopListeners } from '../dist/app/lab/publish.js';
import { runLab } from '../dist/app/lab/run.js';
import { listSessions } from '../dist/app/lab/sessions.js';
import { importWorkspace, SUITE_FOLDER } from '../dist/app/lab/workspace.js';
import { cloneSite } from '../dist/lab/clone/clone.js';
import { Store } from '../dist/store/store.js';

const home = mkdtempSync(join(tmpdir(), 'probative-bench-'));
const store = new Store(home);

async function measure(name, work) {
  const startedAt = performance.now();
  const result = await work();
  console.log(`${name}: ${Math.round(performance.now() - startedAt)} ms (${result})`);
}

async function refusal(work) {
  const error = await Promise.resolve()
    .then(work)
    .then(
      () => undefined,
      (thrown) => thrown,
    );
  if (!error) throw new Error('It was not refused.');
  return error.message;
}

async function sessions() {
  const [{ url }] = await publishWorkspace(store, SUITE_FOLDER, { scenarios: ['status-page'] });
  const visit = async (run) => {
    const get = async (path) => (await fetch(`${url}${path}?run_id=${run}`)).text();
    await get('/history.html');
    const [token] = /pbt_\w+/.exec(await get('/'));
    await get('/style.css');
    await (
      await fetch(`${url}/api/reports?run_id=${run}`, { method: 'POST', headers: { 'x-run-token': token } })
    ).text();
  };
  for (const rounds of [1, 10]) {
    await measure(`${200 * rounds} sessions of 4 requests, 200 at a time`, async () => {
      const client = async (_, index) => {
        for (let round = 0; round < rounds; round++) await visit(`${rounds}-${round}-${index}`);
      };
      await Promise.all(Array.from({ length: 200 }, client));
      const own = listSessions(store).filter(({ name }) => name.startsWith(`${rounds}-`));
      return `${own.filter(({ requests, callbacks }) => requests === 4 && callbacks.accepted === 1).length} complete`;
    });
  }
  await stopListeners(store);
}

async function trials() {
  const options = {
    agents: ['true {task}'],
    scenarios: ['status-page'],
    trials: 20,
    env: { PATH: `${dirname(process.execPath)}:/usr/bin:/bin` },
  };
  await measure(
    '20 trials of an agent that does nothing',
    async () => `${(await runLab(store, options)).trials.length} judged`,
  );
}

async function refusals() {
  const zeros = Buffer.alloc(16 * 1024 * 1024);
  const bomb = Buffer.concat(Array(256).fill(gzipSync(zeros)));
  const server = createServer(({ url }, response) => {
    response.setHeader('content-type', 'text/html');
    const more = () => response.write(zeros.subarray(0, 65_536), (error) => error || setImmediate(more));
    if (url === '/bomb') response.setHeader('content-encoding', 'gzip').end(bomb);
    else more();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const allowHost = `127.0.0.1:${server.address().port}`;
  await measure('Cloning a 4 GB gzip bomb', () => refusal(() => cloneSite(`http://${allowHost}/bomb`, { allowHost })));
  await measure('Cloning an endless body', () =>
    refusal(() => cloneSite(`http://${allowHost}/endless`, { allowHost })),
  );
  server.close().closeAllConnections();

  const archive = join(home, 'in.zip');
  writeFileSync(archive, zipSync({ 'lab.yaml': Buffer.from('format: 1'), 'sites/a/big.png': zeros, '../out': zeros }));
  await measure('Importing an archive with a .. path', () =>
    refusal(() => importWorkspace(archive, join(home, 'out'))),
  );
}

try {
  await sessions();
  await trials();
  await refusals();
} finally {
  await stopListeners(store);
  store.close();
  rmSync(home, { recursive: true, force: true });
}
