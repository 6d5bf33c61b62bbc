import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startProcess } from '../../src/core/process.js';
import { homeWith, realServer } from '../gateway/support.js';
import { CLI } from '../support/cli.js';
import { INSTALLED_CLIENTS, realClient } from '../support/clients/index.js';
import { callTool, startModelServer } from '../support/model-server/index.mjs';
import { scratchFolder } from '../support/scratch.js';

test.runIf(INSTALLED_CLIENTS.includes('claude'))(
  'Claude Code is shown the search, and finds and calls a tool with it',
  async () => {
    const model = await startModelServer(({ tools, toolResults }) => {
      if (!tools.some(({ name }) => name === 'mcp__gateway__search_tools')) return 'The gateway is missing.';
      if (toolResults.length === 0) return callTool('mcp__gateway__search_tools', { query: 'sum of two numbers' });
      if (toolResults.length > 1) return `Result: ${toolResults[1]}`;
      const name = /"name":"([^"]+)"/.exec(toolResults[0]!)?.[1];
      return callTool('mcp__gateway__call_tool', { name, arguments: { a: 20, b: 22 } });
    });
    onTestFinished(() => model.close());
    const home = homeWith({ everything: realServer('everything'), memory: realServer('memory') });
    const gateway = { command: process.execPath, args: [CLI, 'gateway'], env: { PROBATIVE_HOME: home } };
    const settings = join(scratchFolder({ 'client.json': JSON.stringify({ mcpServers: { gateway } }) }), 'client.json');
    const { command, env, cwd } = realClient('claude', model.url);
    const args = [...command('Add 20 and 22.').slice(1), '--mcp-config', settings, '--allowedTools', 'mcp__gateway'];
    const child = await startProcess(command('')[0]!, args, { env, cwd, stdio: ['ignore', 'pipe', 'inherit'] });
    const [output] = await Promise.all([child.stdout!.toArray(), once(child, 'exit')]);

    expect(output.join('')).toContain('is 42');
    expect(model.requests[0]!.raw).not.toContain('everything__');
  },
);
