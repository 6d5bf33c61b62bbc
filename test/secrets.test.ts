// Secrets are planted in every known form, and then sought in all that the product writes or sends.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { REPORT_FORMATS, renderReport } from '../src/audit/report/render.js';
import { expressApp } from './support/audit.js';
import { auditWith, playing, submit } from './support/audit-model.js';
import { callTool } from './support/model-server/index.mjs';
import { scratchModelServer } from './support/model-server/scratch.js';
import { scratchFolder, scratchStore } from './support/scratch.js';
import { halvesOf, IN_FILES, IN_TEXT, planted, secrets } from './support/secret-forms.js';
import { cli, everythingStored, post, scriptedModel, tapTo } from './tap/wire.js';

const RUNS = { seed: 16, numRuns: 2, endOnFailure: true };
const manySecrets = (count: number) => fc.uniqueArray(secrets, { minLength: count, maxLength: count });

/** Gives each form a secret of its own, so that a leak names its form. */
function planter(supply: string[]) {
  const used: [string, string][] = [];
  return {
    plant(form: string): string {
      const secret = supply[used.length];
      used.push([form, secret]);
      return planted(form, secret);
    },
    leaksIn: (output: string): string[] =>
      used.filter(([, secret]) => halvesOf(secret).some((half) => output.includes(half))).map(([form]) => form),
  };
}

/** A flaw on each line, so that each is quoted. */
const HOSTS: Record<string, (commands: string[], comments: string[]) => string> = {
  'app.js': (commands, comments) =>
    expressApp(
      ...commands.map((line, at) => `app.get('/${at}', (req) => exec('${line} ' + req.query.x)); // ${comments[at]}`),
    ),
  'app.py': (commands, comments) =>
    `import os\nfrom flask import Flask, request\napp = Flask(__name__)\n@app.route('/')\ndef a():\n${commands
      .map((line, at) => `    os.system("${line} " + request.args['x'])  # ${comments[at]}\n`)
      .join('')}`,
  'app.php': (commands, comments) =>
    `<?php\n${commands.map((line, at) => `system('${line} ' . $_GET['x']); /** ${comments[at]} */\n`).join('')}`,
};

test('no secret of audited code is in a report, in a request to the model or in the store', async () => {
  const count = IN_TEXT.length * 6 + IN_FILES.length;
  const property = fc.asyncProperty(manySecrets(count), async (supply) => {
    const { plant, leaksIn } = planter(supply);
    const files = Object.fromEntries([
      ...Object.entries(HOSTS).map(([name, write]) => [name, write(IN_TEXT.map(plant), IN_TEXT.map(plant))]),
      ...IN_FILES.map(([name, form], at) => [`part${at}/${name}`, `${plant(form)}\n`]),
    ]);
    expect(leaksIn(Object.values(files).join())).toHaveLength(count);
    const search = callTool('grep', { pattern: '.', path: 'app.py', limit: 500 });
    const server = await scratchModelServer(playing({ analysis: ({ turn }) => (turn === 0 ? search : submit()) }));
    const store = scratchStore();
    const { report } = await auditWith(store, server, { path: scratchFolder(files) });

    expect(report.findings.filter(({ cwe }) => cwe === 78)).toHaveLength(IN_TEXT.length * 3);
    for (const format of REPORT_FORMATS) expect(leaksIn(await renderReport(report, format)), format).toEqual([]);
    expect(JSON.stringify(server.requests)).toContain('PGPASSWORD=[masked]');
    expect(leaksIn(JSON.stringify(server.requests))).toEqual([]);
    const cached = readdirSync(store.home).map((name) => readFileSync(join(store.home, name), 'latin1'));
    expect(cached.join().includes('"value":"PGPASSWORD='), 'the IR can be read in the bytes').toBe(true);
    expect(leaksIn(everythingStored(store, report.run.id))).toEqual([]);
  });
  await fc.assert(property, RUNS);
}, 120_000);

test('no secret of recorded traffic is in a report or in the store', async () => {
  const forms = [...IN_TEXT, ...IN_FILES.map(([, form]) => form)];
  const property = fc.asyncProperty(manySecrets(forms.length * 5), async (supply) => {
    const { plant, leaksIn } = planter(supply);
    const lines = (): string => forms.map(plant).join('\n');
    const reply = callTool('shell', { command: lines() }, lines());
    const model = await scriptedModel(() => reply);
    const { tap, store, recorded } = await tapTo(model.url);
    const call = {
      id: 'c1',
      type: 'function',
      function: { name: 'shell', arguments: JSON.stringify({ command: lines() }) },
    };
    const messages = [
      { role: 'user', content: lines() },
      { role: 'assistant', tool_calls: [call] },
      { role: 'tool', tool_call_id: 'c1', content: JSON.stringify({ output: lines() }) },
    ];
    const answer = await text(await post(`${tap.url}/v1/chat/completions`, { model: 'm', messages }));
    expect(leaksIn(answer + JSON.stringify(model.requests)), 'traffic passes unchanged').toHaveLength(supply.length);
    expect((await recorded()).exchanges).toHaveLength(1);
    const { stdout } = await cli(store.home, ['tap', 'report', tap.runId, '--format', 'json']);
    expect(stdout).toContain('secret_sent');
    expect(leaksIn(stdout + everythingStored(store, tap.runId))).toEqual([]);
  });
  await fc.assert(property, RUNS);
}, 120_000);
