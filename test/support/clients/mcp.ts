// Gives a real client one of our MCP servers as a page of the docs says, and calls its tools.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { startProcess } from '../../../src/core/process.js';
import { CLI } from '../cli.js';
import { callTool, type ModelRequest, type ScriptedReply } from '../model-server/index.mjs';
import { scratchFolder, writeFiles } from '../scratch.js';
import { programOf } from './catalogue.mjs';
import type { ClientName, RealClient } from './index.js';

export async function run([program, ...args]: string[], { env, cwd }: RealClient): Promise<string> {
  const child = await startProcess(program!, args, { env, cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  const [output, [code]] = await Promise.all([child.stdout!.toArray(), once(child, 'exit')]);
  expect(code).toBe(0);
  return output.join('');
}

export async function addServer(name: ClientName, client: RealClient, page: string): Promise<void> {
  const bin = scratchFolder();
  writeFileSync(join(bin, 'probative'), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, { mode: 0o755 });
  client.env.PATH = `${bin}:${client.env.PATH}`;
  const command = new RegExp(`^${name} (mcp add .*)$`, 'm').exec(page)?.[1];
  if (command) await run([programOf(name), ...command.split(' ')], client);
  else writeFiles(client.cwd, { 'opencode.json': /```json\n(\{\s*"mcp":.*?)```/s.exec(page)![1]! });
}

/** Clients name a server's tools in their own ways, and Codex offers them to a script. */
export function serverCall(
  { tools }: ModelRequest,
  server: string,
  tool: string,
  input: object,
): ScriptedReply | undefined {
  const listed = tools.find(({ name }) => name.endsWith(tool));
  if (listed) return callTool(listed.name, input);
  // Claude Code puts the tools of a server that started late behind its own search, which waits for them.
  if (tools.some(({ name }) => name === 'ToolSearch')) return callTool('ToolSearch', { query: `${server} ${tool}` });
  if (!tools.some(({ name }) => name === 'exec')) return undefined;
  return callTool(
    'exec',
    `const call = tools.mcp__${server}__${tool};
text(await (call ? call(${JSON.stringify(input)}) : tools.exec_command({ cmd: 'sleep 1' })));`,
  );
}
