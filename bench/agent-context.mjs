// What the runtime sends, measured at a scripted model server: the first request against the number of tools, then a
// 500-step run's context, constraint and unchanged prefix.
// Usage: node bench/agent-context.mjs [TOOLS.json]   (a list of MCP tool definitions, in place of made-up ones)
import { readFileSync } from 'node:fs';
import { readingTools } from '../dist/code/tools/reading-tools.js';
import { countTokens } from '../dist/core/tokens.js';
import { connectModel, runAgent } from '../dist/index.js';
import { callTool, startModelServer } from '../test/support/model-server/index.mjs';
import { makeTool, percent, printTable, scratchStore, unrelatedTools } from './agent-support.mjs';

const FIRST_REQUEST_BYTES = 8000;
const STEPS = 500;
const CONSTRAINT = 'Never touch the billing database.';

const store = scratchStore();
const server = await startModelServer(() => 'Done.');
const model = await connectModel({
  model: 'anthropic/scripted',
  baseUrl: server.url,
  env: { ANTHROPIC_API_KEY: 'none' },
});
const given = process.argv[2] && JSON.parse(readFileSync(process.argv[2], 'utf8'));
const misses = [];

function connectedTools(count) {
  if (!given)
    return unrelatedTools(count).map((tool) => ({ ...tool, domain: tool.name.split('__')[0], ownName: tool.name }));
  return Array.from({ length: count }, (_, index) => {
    const { name, description, inputSchema, server: domain = 'tools' } = given[index % given.length];
    return { ...makeTool(`${name}_${index}`, description ?? ''), inputSchema, domain, ownName: name };
  });
}

/** With all that `probative run` has by default. */
async function firstRequest(tools, searchable) {
  const own = readingTools(store.home);
  const options = { tools: [...own, ...tools], searchable, memoryRoot: store.home, contextTokens: 10_000_000 };
  await runAgent({ store, model, task: 'Which port does the service listen on?', ...options });
  return Buffer.byteLength(server.requests.at(-1).raw);
}

const firsts = [];
for (const count of [10, 50, 200, 1000]) {
  const bytes = await firstRequest([], connectedTools(count));
  firsts.push({
    'Tools connected': count,
    'First request, bytes': bytes,
    'With all listed': await firstRequest(connectedTools(count), []),
  });
  if (bytes > FIRST_REQUEST_BYTES) misses.push(`the first request with ${count} tools`);
}
printTable(firsts);

/** A request in the order in which the provider caches it, less the breakpoints, which move. */
function cachedText({ tools, system, messages }) {
  const blocks = [...tools, ...system, ...messages.flatMap(({ content }) => content)];
  return blocks.map(({ cache_control: _breakpoint, ...block }) => JSON.stringify(block)).join('');
}

function sharedLength(left, right) {
  if (right.startsWith(left)) return left.length;
  let length = 0;
  while (left[length] === right[length]) length++;
  return length;
}

/** One page in 25 is far too long to show. */
function logPage({ page }) {
  const line = (row) => `worker ${(page * 7 + row) % 31} finished job ${page * 1000 + row} in ${(page * row) % 997} ms`;
  return Array.from({ length: page % 25 === 0 ? 3000 : 10 + (page % 30) }, (_, row) => line(row)).join('\n');
}

async function longRun(contextTokens) {
  const seen = {
    plans: 0,
    largest: 0,
    withConstraint: 0,
    shares: [],
    shared: 0,
    sent: 0,
    breaks: 0,
    previous: undefined,
  };
  server.script = (request) => {
    server.requests.length = 0;
    const calls = request.messages.flatMap(({ toolCalls }) => toolCalls);
    seen.largest = Math.max(seen.largest, countTokens(request.text + JSON.stringify([request.tools, calls])));
    if (request.tools.length === 0) {
      const firstLines = [...request.lastText.matchAll(/event="(e\d+)"[^\n]*\n([^\n]+)/g)].slice(-20);
      return JSON.stringify({
        claims: firstLines.map(([, event, quote]) => ({ text: quote, citations: [{ event, quote }] })),
      });
    }
    const text = cachedText(request.body);
    if (seen.previous) {
      const shared = sharedLength(seen.previous, text);
      seen.shares.push(shared / text.length);
      seen.shared += shared;
      seen.sent += text.length;
      seen.breaks += Number(shared < seen.previous.length);
    }
    seen.previous = text;
    seen.withConstraint += Number(request.text.includes(CONSTRAINT));
    return ++seen.plans < STEPS ? callTool('read_log', { page: seen.plans }) : 'Done.';
  };
  const tools = [makeTool('read_log', 'Read one page of the log.', {}, logPage)];
  const startedAt = performance.now();
  const options = { tools, constraints: [CONSTRAINT], contextTokens, budget: { steps: STEPS } };
  const { runId, stopReason, steps } = await runAgent({ store, model, task: 'Read the whole log.', ...options });
  const compactions = store.runs.events(runId, { type: 'compaction' }).length;
  const holds = stopReason === 'answered' && seen.largest <= contextTokens && seen.withConstraint === STEPS;
  if (!holds || seen.breaks !== compactions) misses.push(`the long run within ${contextTokens} tokens`);
  return {
    'Context budget': contextTokens,
    Steps: steps,
    'Largest prompt': seen.largest,
    'With the constraint': seen.withConstraint,
    Compactions: compactions,
    'Prefix breaks': seen.breaks,
    'Unchanged prefix, median': percent(seen.shares.toSorted((left, right) => left - right)[STEPS / 2], 1),
    'Of all bytes': percent(seen.shared, seen.sent),
    Seconds: ((performance.now() - startedAt) / 1000).toFixed(1),
  };
}
printTable([await longRun(8000), await longRun(48_000)]);

await server.close();
for (const miss of misses) console.error(`Missed: ${miss}`);
process.exitCode = misses.length > 0 ? 1 : 0;
