// How fast the console opens and scrolls its two largest views, in Chromium. Run `npm run build` first.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { importTraffic } from '../dist/app/tap-report.js';
import { requireChromium } from '../dist/lab/clone/chromium.js';
import { startConsole } from '../dist/server/console.js';
import { Store } from '../dist/store/store.js';

const [FILES, SINKS_IN_A_FILE, MESSAGES] = [400, 50, 1871];
const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'probative-bench-'));
const store = new Store(join(folder, 'home'));
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

function makeAudit() {
  const project = join(folder, 'project');
  mkdirSync(project);
  const functions = times(SINKS_IN_A_FILE, (n) => `exports.read${n} = (name) => fs.readFileSync(name);`);
  for (let file = 0; file < FILES; file++) {
    writeFileSync(join(project, `part${file}.js`), [`const fs = require('fs'); // ${file}`, ...functions].join('\n'));
  }
  const env = { ...process.env, PROBATIVE_HOME: store.home };
  execFileSync(process.execPath, [CLI, 'audit', project], { env, stdio: 'ignore' });
  return store.runs.list({ kind: 'audit' })[0].id;
}

function makeRecording() {
  const messages = times(MESSAGES, (n) => ({
    role: n % 2 ? 'assistant' : 'user',
    content: times(12, (line) => `Message ${n}, line ${line}: the build of part ${n * line} passed.`).join('\n'),
  }));
  const reply = { choices: [{ message: { role: 'assistant', content: 'Done.' }, finish_reason: 'stop' }] };
  const body = (value) => ({ mimeType: 'application/json', text: JSON.stringify(value) });
  const entry = {
    startedDateTime: new Date().toISOString(),
    request: {
      method: 'POST',
      url: 'http://127.0.0.1/v1/chat/completions',
      headers: [],
      postData: body({ model: 'm', messages }),
    },
    response: { status: 200, headers: [], content: body(reply) },
  };
  writeFileSync(join(folder, 'long.har'), JSON.stringify({ log: { entries: [entry] } }));
  return importTraffic(store, join(folder, 'long.har')).run;
}

/** Scrolls ten rows in each frame, and returns the frames' lengths. */
async function scrollFrames(table) {
  const lengths = [];
  let last = await new Promise(requestAnimationFrame);
  while (lengths.length < 120) {
    table.scrollTop += 300;
    const now = await new Promise(requestAnimationFrame);
    lengths.push(now - last);
    last = now;
  }
  return lengths.sort((left, right) => left - right);
}

const views = { sinks: `/audits/${makeAudit()}/sinks`, request: `/traffic/${makeRecording()}/requests/1` };
const running = await startConsole(store);
const browser = await chromium.launch({ executablePath: requireChromium() });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  await page.goto(running.url);
  for (const [name, path] of Object.entries(views)) {
    const started = performance.now();
    await page.goto(new URL(path, running.url).href);
    await page.locator('tr.leads').first().waitFor();
    const opened = Math.round(performance.now() - started);
    const rows = Number(await page.locator('table').getAttribute('aria-rowcount')) - 1;
    const frames = await page.locator('.table').evaluate(scrollFrames);
    console.log(
      `${name}: ${rows} rows, first opened in ${opened} ms; frames ${frames[60].toFixed(0)} ms median, ${frames[114].toFixed(0)} ms p95`,
    );
  }
} finally {
  await browser.close();
  await running.close();
  store.close();
  rmSync(folder, { recursive: true, force: true });
}
