// What the gateway costs a client: its tool list, the tokens of a search-then-call task, and the time added to a call.
// Usage: node bench/gateway.mjs DATA_FOLDER
// Every tools.json in the folder's sets is served by a real stdio server, which is this file run with --serve.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { countTokens } from '../dist/core/tokens.js';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const [first, second] = process.argv.slice(2);
if (!first) throw new Error('Name the folder that holds the sets.');
if (first === '--serve') serveSet(second);
else await measure(first);

function serveSet(file) {
  const tools = JSON.parse(readFileSync(file, 'utf8'));
  serveStdio(() => {
    const server = new Server({ name: 'set', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({ tools }));
    return server;
  });
}

async function connect(server, mode = 'legacy') {
  const client = new Client({ name: 'bench', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport({ command: process.execPath, ...server }));
  return client;
}

async function measure(folder) {
  const home = mkdtempSync(join(tmpdir(), 'probative-bench-'));
  const setServer = (name) => [
    name,
    { command: process.execPath, args: [pathOf('gateway.mjs'), '--serve', join(folder, name, 'tools.json')] },
  ];
  const gateway = (servers, profile = 'search') => {
    writeFileSync(join(home, 'mcp.json'), JSON.stringify({ mcpServers: Object.fromEntries(servers) }));
    return { args: [pathOf('../dist/cli/main.js'), 'gateway', '--profile', profile], env: { PROBATIVE_HOME: home } };
  };
  const listOf = async (client) => JSON.stringify(await client.listTools(undefined, { cacheMode: 'bypass' }));
  const search = async (client, query) =>
    (await client.callTool({ name: 'search_tools', arguments: { query } })).content[0].text;
  const queries = readFileSync(join(folder, 'bfcl-live', 'queries.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

  for (const [sets, mode] of [
    [[], 'legacy'],
    [readdirSync(folder), 'legacy'],
    [readdirSync(folder), 'auto'],
  ]) {
    const start = performance.now();
    const client = await connect(gateway(sets.map(setServer)), mode);
    const opening = await listOf(client);
    const opened = performance.now() - start;
    let notifications = 0;
    client.setNotificationHandler('notifications/tools/list_changed', () => notifications++);
    for (const { query } of queries.slice(0, 100)) await search(client, query);
    const { tools } = JSON.parse((await client.callTool({ name: 'coverage_report' })).content[0].text);
    const same = (await listOf(client)) === opening;
    console.log(
      `${tools} tools, ${client.getNegotiatedProtocolVersion()}: tools/list ${Buffer.byteLength(opening)} bytes after ${opened.toFixed(0)} ms;`,
      `after 100 searches ${same ? 'the same' : 'CHANGED'}, ${notifications} notifications`,
    );
    await client.close();
  }

  // Input tokens over a whole task. Searching takes three requests (search, call, answer) and `full` takes two.
  // The tool's own arguments and result are the same both ways, and are left out.
  const searching = await connect(gateway([setServer('bfcl-live')]));
  const opening = countTokens(await listOf(searching)) + countTokens(searching.getInstructions());
  const full = await connect(gateway([setServer('bfcl-live')], 'full'));
  const fullList = countTokens(await listOf(full));
  const totals = { search: 0, full: 0, reply: 0, signed: 0 };
  for (const { query, relevant } of queries) {
    const reply = await search(searching, query);
    const wanted = relevant.map((name) => `bfcl-live__${name.replace(/[^\w-]/g, '_')}`);
    totals.signed += Number(JSON.parse(reply).tools.some((tool) => tool.arguments && wanted.includes(tool.name)));
    totals.reply += countTokens(reply);
    totals.search += 3 * (opening + countTokens(query)) + 2 * (countTokens(query) + countTokens(reply));
    totals.full += 2 * (fullList + countTokens(query));
  }
  const mean = (total) => Math.round(total / queries.length);
  console.log(
    `search-then-call on bfcl-live: ${mean(totals.search)} tokens against ${mean(totals.full)} for full;`,
    `a search reply has ${mean(totals.reply)}, and carries the right signature in ${mean(100 * totals.signed)}% of tasks`,
  );
  await Promise.all([searching.close(), full.close()]);

  const everything = {
    command: process.execPath,
    args: [pathOf('../node_modules/@modelcontextprotocol/server-everything/dist/index.js')],
  };
  const [direct, through] = [
    await connect({ ...everything, stderr: 'ignore' }),
    await connect(gateway([['all', everything]])),
  ];
  const times = { direct: [], through: [] };
  const timed = async (client, call, into) => {
    const start = performance.now();
    const result = await client.callTool(call);
    into.push(performance.now() - start);
    if (result.isError) throw new Error(JSON.stringify(result));
  };
  for (let round = 0; round < 2000; round++) {
    const echo = { name: 'echo', arguments: { message: `round ${round}` } };
    await timed(direct, echo, times.direct);
    await timed(through, { name: 'call_tool', arguments: { ...echo, name: 'all__echo' } }, times.through);
  }
  const median = (values) => values.sort((left, right) => left - right)[values.length / 2];
  const [plain, wrapped] = [median(times.direct), median(times.through)];
  console.log(
    `median call: ${plain.toFixed(2)} ms direct, ${wrapped.toFixed(2)} ms through, ${(wrapped - plain).toFixed(2)} ms added`,
  );
  await Promise.all([direct.close(), through.close()]);
  rmSync(home, { recursive: true });
}
