// Search quality on plain requests, half of them in Chinese, over real servers. The servers are listed, never called.
// Usage: node bench/plain-requests.mjs [--config FILE] [--embeddings MODEL] [--tuning]
// requests.tsv is held out: try changes with --tuning. A line is a request, a tab, and the tools that would serve it.
// The servers git, time and fetch come from:
//   pip install mcp-server-git==2026.10.19 mcp-server-time==2026.10.19 mcp-server-fetch==2026.10.24
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { openServers } from '../dist/gateway/gateway.js';
import { Store } from '../dist/store/store.js';
import { readMcpConfig } from '../dist/tools/config.js';
import { chosenModel } from '../dist/tools/search/embedder.js';

const pathOf = (name) => fileURLToPath(new URL(`plain-requests/${name}`, import.meta.url));
const { values: options } = parseArgs({
  options: { config: { type: 'string' }, embeddings: { type: 'string' }, tuning: { type: 'boolean' } },
});
const requests = readFileSync(pathOf(options.tuning ? 'tuning.tsv' : 'requests.tsv'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => line.split('\t'))
  .map(([query, tools]) => ({ query, relevant: tools.split(' '), isChinese: /\p{sc=Han}/u.test(query) }));

async function report(mode, search) {
  const ranked = [];
  for (const request of requests) {
    const hits = await search(request.query);
    ranked.push({ ...request, rank: hits.findIndex(({ tool }) => request.relevant.includes(tool.name)) });
  }
  const groups = {
    English: ranked.filter(({ isChinese }) => !isChinese),
    Chinese: ranked.filter(({ isChinese }) => isChinese),
    all: ranked,
  };
  for (const [name, group] of Object.entries(groups)) {
    const within = (depth) => group.filter(({ rank }) => rank >= 0 && rank < depth).length;
    console.log(mode.padEnd(8), name.padEnd(8), `hit@1 ${within(1)}  hit@5 ${within(5)}  of ${group.length}`);
  }
}

const store = new Store();
const embeddings = chosenModel(options.embeddings, store.home);
const servers = openServers(store, { config: readMcpConfig(options.config ?? pathOf('servers.json')), embeddings });
try {
  await servers.discover();
  const { catalogue } = servers;
  const unlisted = servers.upstreams.filter(({ listing }) => !listing);
  if (unlisted.length > 0)
    throw new Error(unlisted.map(({ config, health }) => `${config.name}: ${health.reason}`).join('\n'));
  const unknown = requests.flatMap(({ relevant }) => relevant).filter((name) => !catalogue.get(name));
  if (unknown.length > 0) throw new Error(`No server has these tools: ${unknown.join(', ')}`);
  console.log(`${catalogue.tools.length} tools of ${servers.upstreams.length} servers`);
  await report('lexical', (query) => catalogue.searchLexical(query));
  if (embeddings) {
    const before = process.cpuUsage();
    await catalogue.indexVectors();
    console.log(`indexing took ${(process.cpuUsage(before).user / 1e6).toFixed(1)} s of processor time`);
    await report('hybrid', async (query) => {
      const { hits, mode, note } = await catalogue.search(query);
      if (mode !== 'hybrid') throw new Error(`The search fell back to lexical: ${note}`);
      return hits;
    });
  }
} finally {
  await servers.close();
}
