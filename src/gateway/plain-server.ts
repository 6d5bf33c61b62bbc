// A fixed list of our own tools as an MCP server, with none of the gateway's search, sessions or approvals.
import { type CallToolResult, type ListToolsResult, Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { unseal } from '../core/exact-json.js';
import { errorResult, type Tool } from '../core/tool.js';
import { VERSION } from '../core/version.js';
import { StandardStreams } from './stdio.js';

/** Serves one client on this process's standard streams. Settles once it has gone, and its last call has ended. */
export async function serveTools(
  tools: readonly Tool[],
  instructions: string,
  warn: (message: string) => void,
): Promise<void> {
  const listed = tools.map(({ name, description, inputSchema, readOnly }) => ({
    name,
    description,
    inputSchema,
    annotations: { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false },
  }));
  const calls = new Set<Promise<unknown>>();
  const connect = (): Server => {
    const server = new Server({ name: 'probative', version: VERSION }, { capabilities: { tools: {} }, instructions });
    server.setRequestHandler('tools/list', () => ({ tools: listed }) as ListToolsResult);
    server.setRequestHandler('tools/call', async ({ params }) => {
      const tool = tools.find(({ name }) => name === params.name);
      if (!tool)
        return errorResult(
          `There is no such tool. Use one of: ${listed.map(({ name }) => name).join(', ')}.`,
        ) as CallToolResult;
      const call = tool.call(unseal(params.arguments));
      calls.add(call);
      return (await call.finally(() => calls.delete(call))) as CallToolResult;
    });
    return server;
  };
  const transport = new StandardStreams(warn);
  serveStdio(connect, { transport });
  const { onclose } = transport;
  await new Promise<void>((resolve) => {
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
  await Promise.allSettled(calls);
}
