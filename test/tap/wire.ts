import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type RequestListener, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { exportRun } from '../../src/app/runs/runs.js';
import type { Store } from '../../src/store/store.js';
import { loadRecording } from '../../src/tap/record/load.js';
import { startTap, type TapOptions } from '../../src/tap/tap.js';
import { CLI } from '../support/cli.js';
import { type Script, startModelServer } from '../support/model-server/index.mjs';
import { scratchStore } from '../support/scratch.js';

export async function scriptedModel(script: Script) {
  const model = await startModelServer(script);
  onTestFinished(() => model.close());
  return model;
}

export async function plainServer(listener?: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

export async function tapTo(upstream: string, options: Partial<TapOptions> = {}, store = scratchStore()) {
  const tap = await startTap({ home: store.home, upstream, ...options });
  onTestFinished(async () => void (await tap.stop()));
  const recorded = async () => {
    await tap.stop();
    return loadRecording(store, tap.runId);
  };
  return { tap, store, recorded };
}

/** Resolves when the reply's headers are in. Nothing is decoded. */
export async function post(url: string, body: object | Buffer, headers = {}): Promise<IncomingMessage> {
  const outgoing = request(url, { method: 'POST', headers, agent: false });
  outgoing.end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
  return (await once(outgoing, 'response'))[0];
}

/** Node 20 has no zstd encoder, and a frame of one stored block needs none. */
export function zstdFrame(bytes: Buffer): Buffer {
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0xa0, 0, 0, 0, 0, 0, 0, 0]);
  head.writeUInt32LE(bytes.length, 5);
  head.writeUIntLE((bytes.length << 3) | 1, 9, 3);
  return Buffer.concat([head, bytes]);
}

/** The run with its blobs unpacked, and the store's files as they are. */
export function everythingStored(store: Store, runId: string): string {
  const files = readdirSync(store.home).map((name) => readFileSync(join(store.home, name), 'latin1'));
  return [JSON.stringify(exportRun(store, runId)), ...files].join('\n');
}

/** The command line with nothing of the caller's environment, so that no real key or base URL can reach it. */
export function startCli(home: string, args: string[], env: object = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd: home,
    env: { PROBATIVE_HOME: home, HOME: home, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  onTestFinished(() => void child.kill());
  return child;
}

export async function cli(home: string, args: string[], env: object = {}) {
  const child = startCli(home, args, env);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}
