// Each client is given the gateway as docs/gateway.md says, and then finds and calls a tool through it.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { realServer } from '../gateway/support.js';
import { INSTALLED_CLIENTS, realClient, shellCall } from '../support/clients/index.js';
import { addServer, run, serverCall } from '../support/clients/mcp.js';
import { writeFiles } from '../support/scratch.js';
import { scriptedModel } from '../tap/wire.js';

const MAX_TURNS = 60;
const PAGE = readFileSync(new URL('../../docs/gateway.md', import.meta.url), 'utf8');

const clients = (['claude', 'codex', 'gemini', 'opencode'] as const).filter((name) => INSTALLED_CLIENTS.includes(name));

test.runIf(clients.length > 0).each(clients)('%s finds and calls a tool through the gateway', async (name) => {
  const model = await scriptedModel((request) => {
    const results = request.toolResults.join('\n');
    if (results.includes('is 42') || request.turn > MAX_TURNS) return `Result: ${request.toolResults.at(-1)}`;
    const found = /everything__[\w-]+/.exec(results)?.[0];
    const call = found
      ? serverCall(request, 'gateway', 'call_tool', { name: found, arguments: { a: 20, b: 22 } })
      : serverCall(request, 'gateway', 'search_tools', { query: 'sum of two numbers' });
    // Some clients ask their model before their servers have started.
    return call ?? shellCall(request, `sleep 1; echo ${request.turn}`) ?? 'A title';
  });
  const client = realClient(name, model.url);
  const mcpServers = { everything: realServer('everything'), memory: realServer('memory') };
  writeFiles(client.env.HOME!, { 'servers.json': JSON.stringify({ mcpServers }) });
  await addServer(name, client, PAGE);

  const allowed = name === 'claude' ? ['--allowedTools', 'mcp__gateway'] : [];
  expect(await run([...client.command('Add 20 and 22.'), ...allowed], client)).toContain('is 42');
  expect(model.requests[0]!.raw).not.toContain('everything__');
});
