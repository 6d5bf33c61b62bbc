// Time to first byte through the tap against a bare Node pipe, and the size of the store.
// The load is one streamed conversation of 100 turns that grows to 1 MB a request, against a loopback upstream.
// Usage: node bench/tap-proxy.mjs [ROUNDS]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { Agent, createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { CLI, median, messagesOf } from './tap-load.mjs';

const TURNS = 100;
const event = (data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;
const STREAM = [
  { type: 'message_start', message: { model: 'claude-sonnet-4-5', usage: { input_tokens: 10 } } },
  { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
  ...Array(20).fill({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'word ' } }),
  { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 20 } },
].map(event);

const SERVERS = {
  upstream: () => (incoming, response) => {
    incoming.resume().on('end', () => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      for (const piece of STREAM) response.write(piece);
      response.end();
    });
  },
  pipe: (upstream) => (incoming, response) => {
    const options = { method: incoming.method, headers: incoming.headers };
    incoming.pipe(
      request(upstream + incoming.url, options, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      ),
    );
  },
};

async function start(args, env = {}) {
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
  const url = String((await once(child.stdout, 'data'))[0]).trim();
  const stop = () => child.kill('SIGINT') && once(child, 'exit');
  return { url, stop, agent: new Agent({ keepAlive: true }) };
}

async function firstByte({ url, agent }, body) {
  const startedAt = performance.now();
  const outgoing = request(`${url}/v1/messages`, { method: 'POST', agent }).end(body);
  const [reply] = await once(outgoing, 'response');
  let time;
  reply.on('data', () => {
    time ??= performance.now() - startedAt;
  });
  await once(reply, 'end');
  return time;
}

async function measure(upstream, bodies, pauseMs) {
  const home = mkdtempSync(join(tmpdir(), 'probative-bench-'));
  const pipe = await start([fileURLToPath(import.meta.url), 'pipe', upstream.url]);
  const tap = await start([CLI, 'tap', '--quiet', '--upstream', upstream.url], { PROBATIVE_HOME: home });
  await sleep(1000);
  // One after the other, so that the recorder's work cannot slow the pipe and flatter the ratio.
  const times = [];
  for (const proxy of [pipe, tap]) {
    const samples = [];
    for (const body of bodies) {
      samples.push(await firstByte(proxy, body));
      if (pauseMs > 0) await sleep(pauseMs);
    }
    times.push(median(samples));
    await proxy.stop();
  }
  const stored = readdirSync(home).reduce((sum, name) => sum + statSync(join(home, name)).size, 0);
  rmSync(home, { recursive: true });
  return { pipe: times[0], tap: times[1], stored };
}

const [role = '5', target] = process.argv.slice(2);
if (SERVERS[role]) {
  const server = createServer(SERVERS[role](target));
  server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
} else {
  const messages = messagesOf(2 * TURNS + 1, 1_040_000);
  const bodies = Array.from({ length: TURNS }, (_, turn) =>
    Buffer.from(
      JSON.stringify({ model: 'claude-sonnet-4-5', stream: true, messages: messages.slice(0, 2 * turn + 3) }),
    ),
  );
  const gzipped = gzipSync(bodies.at(-1)).length;
  const total = bodies.reduce((sum, { length }) => sum + length, 0);
  console.log(
    `${TURNS} turns, ${(total / 1e6).toFixed(0)} MB in all; the last gzips to ${Math.round(gzipped / 1000)} KB`,
  );
  const upstream = await start([fileURLToPath(import.meta.url), 'upstream']);
  for (const pauseMs of [0, 25]) {
    const rounds = [];
    for (let round = 0; round < Number(role); round++) rounds.push(await measure(upstream, bodies, pauseMs));
    const of = (pick) => median(rounds.map(pick));
    const ratios = rounds.map(({ pipe, tap }) => (tap / pipe).toFixed(2)).join(' ');
    console.log(
      `${pauseMs} ms between turns: pipe ${of(({ pipe }) => pipe).toFixed(2)} ms, tap ${of(({ tap }) => tap).toFixed(2)} ms, ` +
        `${of(({ pipe, tap }) => tap / pipe).toFixed(2)}x (target 1.5; rounds ${ratios}); ` +
        `store ${Math.round(of(({ stored }) => stored) / 1000)} KB, ${(of(({ stored }) => stored) / gzipped).toFixed(2)}x (target 3)`,
    );
  }
  await upstream.stop();
}
