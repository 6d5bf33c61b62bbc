// Search quality on labelled sets, and search speed over 10,000 tools.
// Usage: node bench/tool-search.mjs DATA_FOLDER [--embeddings standard|MODEL] [--set NAME]... [--names-only]
// Each set is a folder with tools.json and, if labelled, queries.jsonl of {query, relevant: [names]}.
// --names-only hides descriptions and parameters. On acebench-zh, that leaves Chinese queries against English names.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Store } from '../dist/store/store.js';
import { Catalogue } from '../dist/tools/catalogue.js';
import { openEmbedder } from '../dist/tools/search/embedder.js';
import { routeTask } from '../dist/tools/search/route.js';
import { Vectors } from '../dist/tools/search/vectors.js';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    embeddings: { type: 'string' },
    set: { type: 'string', multiple: true },
    'names-only': { type: 'boolean' },
  },
});
const [folder] = positionals;
if (!folder) throw new Error('Name the folder that holds the sets.');

const readLines = (path) =>
  existsSync(path)
    ? readFileSync(path, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    : [];
const sets = (options.set ?? readdirSync(folder)).map((name) => ({
  name,
  tools: JSON.parse(readFileSync(join(folder, name, 'tools.json'), 'utf8')).map((tool) => ({
    ...tool,
    description: tool.description ?? '',
    ...(options['names-only'] && { description: '', inputSchema: {} }),
  })),
  queries: readLines(join(folder, name, 'queries.jsonl')),
}));
const vectors = options.embeddings && new Vectors(openEmbedder(options.embeddings), new Store().cache);

/** Swaps two letters in every second long word. */
function withSlips(query) {
  let count = 0;
  return query.replace(/[a-z]{6,}/g, (word) =>
    count++ % 2 ? word : word.slice(0, 2) + word[3] + word[2] + word.slice(4),
  );
}

async function score(queries, search) {
  const ranks = [];
  for (const { query, relevant } of queries) {
    ranks.push((await search(query)).findIndex((hit) => relevant.includes(hit.tool.name)));
  }
  const share = (depth) => (ranks.filter((rank) => rank >= 0 && rank < depth).length / ranks.length).toFixed(3);
  return `hit@1 ${share(1)}  hit@5 ${share(5)}`;
}

/** Joins three queries into one task, and counts the needed tools among six from routing and from one search. */
async function scoreRoutes(name, catalogue, queries) {
  const found = { routed: 0, searched: 0, needed: 0 };
  for (let start = 0; start + 3 <= queries.length; start += 3) {
    const steps = queries.slice(start, start + 3);
    const task = steps.map(({ query }) => query).join(' Then ');
    const among = (hits) =>
      steps.filter(({ relevant }) => hits.some(({ tool }) => relevant.includes(tool.name))).length;
    found.routed += among((await routeTask(catalogue, task, 6)).picks);
    found.searched += among(catalogue.searchLexical(task, 6));
    found.needed += steps.length;
  }
  const [routed, searched] = [found.routed, found.searched].map((count) => (count / found.needed).toFixed(3));
  console.log(name.padEnd(12), 'three-step tasks'.padEnd(22), `routed ${routed}  searched ${searched}`);
}

for (const { name, tools, queries } of sets.filter((set) => set.queries.length > 0)) {
  const catalogue = new Catalogue(tools, vectors);
  const report = async (mode, search) => console.log(name.padEnd(12), mode.padEnd(22), await score(queries, search));
  await report('lexical', (query) => catalogue.searchLexical(query));
  await report('lexical, with slips', (query) => catalogue.searchLexical(withSlips(query)));
  if (!vectors) await scoreRoutes(name, catalogue, queries);
  if (!vectors) continue;
  await catalogue.indexVectors();
  await report('hybrid', async (query) => {
    const { hits, mode, note } = await catalogue.search(query);
    if (mode !== 'hybrid') throw new Error(`The search fell back to lexical: ${note}`);
    return hits;
  });
}

if (!options.set) {
  const pool = sets.flatMap((set) => set.tools);
  const tools = Array.from({ length: 10_000 }, (_, index) => pool[index % pool.length]).map((tool, index) => ({
    ...tool,
    name: `${tool.name}_${index}`,
  }));
  const catalogue = new Catalogue(tools);
  const timed = (query) => {
    const start = performance.now();
    catalogue.searchLexical(query);
    return performance.now() - start;
  };
  const indexing = timed('first');
  const times = sets.flatMap((set) => set.queries.map(({ query }) => timed(query))).sort((left, right) => left - right);
  const at = (share) => times[Math.floor(times.length * share)].toFixed(2);
  console.log(`10,000 tools, lexical: index ${indexing.toFixed(0)} ms, median ${at(0.5)} ms, p99 ${at(0.99)} ms`);
}
