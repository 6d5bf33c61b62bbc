// How long `probative tap report` takes, from process start to exit, on one "hello" in a long resumed conversation.
// Usage: node bench/tap-report.mjs
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startTap } from '../dist/tap/tap.js';
import { CLI, median, messagesOf } from './tap-load.mjs';

const REPLY = JSON.stringify({ content: [{ type: 'text', text: 'Hello.' }], usage: { input_tokens: 829_000 } });
const upstream = createServer((incoming, response) => incoming.resume().on('end', () => response.end(REPLY)));
await once(upstream.listen(0, '127.0.0.1'), 'listening');

for (const scale of [1, 10]) {
  const home = mkdtempSync(join(tmpdir(), 'probative-bench-'));
  const messages = [...messagesOf(1870 * scale, 3_400_000 * scale), { role: 'user', content: 'hello' }];
  const body = JSON.stringify({ model: 'claude-sonnet-4-5', messages });
  const tap = await startTap({ home, upstream: `http://127.0.0.1:${upstream.address().port}` });
  await (await fetch(`${tap.url}/v1/messages`, { method: 'POST', body })).text();
  await tap.stop();
  const times = ['text', 'json', 'html'].map((format) => {
    const samples = [1, 2, 3].map(() => {
      const startedAt = performance.now();
      const options = { env: { PROBATIVE_HOME: home }, maxBuffer: 2 ** 30, encoding: 'utf8' };
      const output = execFileSync(process.execPath, [CLI, 'tap', 'report', '--format', format], options);
      if (!output.includes('resumed a conversation')) throw new Error('The report lacks its diagnosis.');
      return (performance.now() - startedAt) / 1000;
    });
    return `${format} ${median(samples).toFixed(2)} s`;
  });
  console.log(`${(body.length / 1e6).toFixed(1)} MB, ${messages.length} messages: ${times.join(', ')}`);
  rmSync(home, { recursive: true });
}
upstream.close().closeAllConnections();
