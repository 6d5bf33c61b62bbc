// The limits on what the gateway carries beside calls: long results, instructions and roots.
import * as served from '../../dist/gateway/limits.js';
import * as tools from '../../dist/tools/limits.js';
import { count, gatewayOf, hasten, length, many, product, serversOf, serverThat, shows, time } from './wire-rig.mjs';

/** A server that asks for its roots once, and answers each call with its process id. */
const rooted = serverThat({
  'tools/list': `(console.log('{"jsonrpc":"2.0","id":"r","method":"roots/list"}'), { tools: [tool('t')] })`,
  'tools/call': 'said(String(process.pid))',
});

async function processFor(servers, client, root) {
  const roots = async () => [{ uri: `file:///${root}` }];
  return (await servers.invoke(servers.catalogue.get('s__t'), {}, { client, roots })).content[0].text;
}

export const relay = [
  length(
    "A result's text, or its structured content",
    tools.DEFAULT_RESULT_LENGTH,
    'It comes in parts of half that length. `maxResultLength` raises it',
    async (total, scratch) => {
      const s = serverThat({ 'tools/call': `said('a'.repeat(${total}))` }, { permission: 'allow' });
      return (await (await gatewayOf(scratch, { mcpServers: { s } })).say('s__t')).length < total;
    },
    5000,
  ),
  length('Long results kept for reading on', served.MAX_KEPT_LENGTH, 'The least recently read goes', async (total) => {
    const { LongResults } = await product('gateway/long-results');
    const results = new LongResults(1000);
    const [first] = [2000, total - 2000].map((size) =>
      results.shorten({ content: [{ type: 'text', text: 'a'.repeat(size) }] }),
    );
    try {
      return !results.read({ id: /"id":"(\w+)"/.exec(first.content[1].text)[1] });
    } catch (error) {
      return shows(error.message, /No result has that id/, /^$/);
    }
  }),
  length(
    "A server's instructions, beside search results",
    served.MAX_INSTRUCTIONS_SHOWN,
    'Cut, with a pointer to the rest',
    async (total, scratch) => {
      const initialize = `({ protocolVersion: '2025-11-25', serverInfo: { name: 's', version: '1' }, capabilities: { tools: {} }, instructions: 'a'.repeat(${total}) })`;
      const { json } = await gatewayOf(scratch, { mcpServers: { s: serverThat({ initialize }) } });
      return shows((await json('search_tools', { query: 's__t' })).instructions.s, /has the rest/, /^a+$/);
    },
  ),
  time("A client's list of roots", served.CLIENT_ROOTS_WAIT_MS, 'The request is not sent', async (_time, scratch) => {
    const { connect } = await gatewayOf(scratch, { mcpServers: { s: { ...rooted, permission: 'allow' } } });
    const client = await connect({ onRoots: () => new Promise(() => {}) });
    await client.listPrompts();
    hasten(served.CLIENT_ROOTS_WAIT_MS);
    return /did not list its roots/.test((await client.callTool({ name: 's__t' })).content[0].text);
  }),
  time(
    'A server asking for changed roots',
    tools.ROOTS_WAIT_MS,
    'It is restarted with them',
    async (_time, scratch) => {
      const servers = await serversOf(scratch, rooted);
      return (await processFor(servers, 1, 'a')) !== (await processFor(servers, 1, 'b'));
    },
  ),
  count(
    'Further copies of a server, for clients with other roots',
    tools.MAX_SERVER_COPIES,
    'The idlest is ended. If all are busy, the call fails',
    async (total, scratch) => {
      const servers = await serversOf(scratch, rooted);
      const processes = [];
      for (const client of many(total + 1, (index) => index + 1))
        processes.push(await processFor(servers, client, client));
      return (await processFor(servers, 2, 2)) !== processes[1];
    },
  ),
];
