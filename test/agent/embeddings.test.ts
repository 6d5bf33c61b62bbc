import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { listenOn, stopListening } from '../../src/core/listening.js';
import { probative } from '../support/cli.js';
import { callTool } from '../support/model-server/index.mjs';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

const FILE_SERVER = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js');
/** It shares no word with any tool, so only the vectors can place it. */
const QUERY = 'verschieben';

test('run --embeddings finds a tool by meaning, keeps the choice on a resume, and warns when the model fails', async () => {
  const embedded: string[] = [];
  let isDown = false;
  const endpoint = createServer(async (request, response) => {
    const { input } = (await json(request)) as { input: string[] };
    embedded.push(...input);
    const data = input.map((text) => ({ embedding: text === QUERY || /move or rename/i.test(text) ? [1, 0] : [0, 1] }));
    response.writeHead(isDown ? 503 : 200).end(isDown ? '' : JSON.stringify({ data }));
  });
  const embeddings = `http://127.0.0.1:${await listenOn(endpoint, 0)}/v1#two-axes`;
  onTestFinished(() => stopListening(endpoint));
  const server = await scratchModelServer(() => callTool('search_tools', { query: QUERY, limit: 1 }));
  const cwd = scratchFolder();
  const files = { command: process.execPath, args: [FILE_SERVER, cwd] };
  writeFiles(cwd, { 'mcp.json': JSON.stringify({ mcpServers: { files } }) });
  const flags = [
    '--model',
    'openai-compatible/m',
    '--base-url',
    server.url,
    '--config',
    'mcp.json',
    '--max-steps',
    '2',
  ];

  const first = await probative(['run', 'Tidy up.', ...flags, '--embeddings', embeddings], { cwd });
  expect(server.requests[1]?.lastText).toContain('files__move_file');
  expect(first.stderr).not.toContain('warning');

  [isDown, embedded.length] = [true, 0];
  const runId = /agent-\w+/.exec(first.stderr)?.[0] ?? '';
  const resumed = await probative(['run', '--resume', runId, '--max-steps', '4'], { cwd });
  expect(resumed.stderr).toMatch(/warning: .*embedding model failed: .*503/);
  expect(server.requests.at(-1)?.lastText).toContain('{"tools":[]}');
  // The tools' vectors came from the cache.
  expect(new Set(embedded)).toEqual(new Set([QUERY]));
});
