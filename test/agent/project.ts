import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { runTask, type TaskOptions } from '../../src/app/agent/task.js';
import { callTool, type Script } from '../support/model-server/index.mjs';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchFolder, scratchStore } from '../support/scratch.js';

const FILE_SERVER = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js');

export const fileServer = (folder: string) => ({ command: process.execPath, args: [FILE_SERVER, folder], cwd: folder });
export const through = (name: string, input: object) => callTool('call_tool', { name, arguments: input });

/** `probative run` over a folder, with real MCP servers and a scripted model. */
export async function project(files: Record<string, string>, serversOf?: (root: string) => object) {
  const root = scratchFolder(files);
  const server = await scratchModelServer(() => 'Done.');
  const store = scratchStore();
  const config =
    serversOf && join(scratchFolder({ 'mcp.json': JSON.stringify({ mcpServers: serversOf(root) }) }), 'mcp.json');
  const run = (script: Script, { settings, ...options }: Partial<TaskOptions> = {}) => {
    server.script = script;
    const model = { model: 'openai-compatible/m', baseUrl: server.url };
    return runTask(store, { task: 'Do it.', ...options, settings: { ...model, root, config, ...settings } });
  };
  return { root, server, store, run, read: (path: string) => readFileSync(join(root, path), 'utf8') };
}
