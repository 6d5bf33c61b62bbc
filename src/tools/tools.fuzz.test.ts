import { join } from 'node:path';
import type { Client } from '@modelcontextprotocol/client';
import fc from 'fast-check';
import { parse, stringify } from 'smol-toml';
import { expect } from 'vitest';
import { DIALECT_ENV, DIALECTS } from '../../test/gateway/dialects.js';
import { fuzz, mutatedJson, mutatedStrings, mutatedText } from '../../test/support/fuzz.js';
import { writeFiles } from '../../test/support/scratch.js';
import { probativeHome } from '../core/home.js';
import { fieldsOf } from '../core/json.js';
import { errorResult } from '../core/tool.js';
import { Catalogue } from './catalogue.js';
import { readMcpConfig } from './config.js';
import type { Definition } from './definition.js';
import { MAX_ARGUMENT_PROBLEMS } from './limits.js';
import { findLookAlikes } from './search/look-alikes.js';
import { routeTask } from './search/route.js';
import { signatureOf } from './signature.js';
import { MessageReader } from './upstream/framing.js';
import { fetchListing } from './upstream/listing.js';
import { checkArguments, describeProblems } from './validation.js';

function readConfig(path: string, files: Record<string, string>): void {
  writeFiles(probativeHome(), files);
  for (const { target, timeoutMs } of readMcpConfig(join(probativeHome(), path), DIALECT_ENV).servers) {
    expect(timeoutMs).toBeGreaterThan(0);
    if ('url' in target) expect(target.url).toMatch(/^https?:\/\//);
  }
}

const settings = Object.entries(DIALECTS).map(([path, text]) => {
  const sample: unknown = path.endsWith('.toml') ? parse(text) : JSON.parse(text);
  const changed = path.endsWith('.toml')
    ? mutatedStrings(sample).map(stringify)
    : fc.oneof(mutatedJson([sample]), mutatedStrings(sample)).map((value) => JSON.stringify(value));
  return fc.tuple(fc.constant(path), fc.oneof(mutatedText([text]), changed, changed, changed));
});
fuzz('MCP settings', fc.oneof(...settings), ([path, text]) => readConfig(path, { [path]: text }));
fuzz("a server's env file", mutatedText(['# Mine\nexport A="x\\ny"\nDB_PASS=\'hunter22\' # why\nB=`b`\n']), (text) =>
  readConfig('mcp.json', { 'mcp.json': '{"servers": {"a": {"command": "a", "envFile": ".env"}}}', '.env': text }),
);

const SCHEMA = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  type: 'object',
  additionalProperties: false,
  required: ['path'],
  properties: {
    path: { type: 'string', pattern: '^[\\w/.]+$', description: 'Where it is.' },
    mode: { enum: ['fast', 'safe'], default: 'safe' },
    edits: { type: 'array', uniqueItems: true, items: { $ref: '#/$defs/edit' } },
    limit: { anyOf: [{ type: 'integer', minimum: 1 }, { const: null }] },
  },
  $defs: { edit: { type: 'object', properties: { line: { type: 'integer' }, next: { $ref: '#' } } } },
};
const INPUT = { path: 'src/a.ts', mode: 'fast', edits: [{ line: 1 }, { line: 2, next: { path: 'b' } }], limit: 5 };
const TOOLS: Definition[] = [
  {
    name: 'editFile',
    description: 'Edits a file. 编辑文件。',
    inputSchema: SCHEMA,
    annotations: { readOnlyHint: false },
  },
  { name: 'get.HTTPStatus', title: 'Status', description: 'Fetches a status code.', inputSchema: { type: 'object' } },
];

function catalogueOf(tools: Definition[]): Catalogue {
  const call = async () => errorResult('');
  return new Catalogue(tools.map((tool) => ({ description: '', ...tool, readOnly: false, call })));
}

const key = fc.constantFrom('type', 'properties', 'items', 'anyOf', 'enum', '$ref', 'required', 'default', 'a');
const { node } = fc.letrec((tie) => ({
  node: fc.oneof(
    { maxDepth: 5 },
    fc.constantFrom('#', 'array', null, 1),
    fc.array(tie('node'), { maxLength: 4 }),
    fc.dictionary(key, tie('node'), { maxKeys: 4 }),
  ),
}));
const schemas = fc.oneof(mutatedJson([SCHEMA]).map(fieldsOf), fc.dictionary(key, node));
fuzz(
  "tools' schemas",
  fc.tuple(schemas, mutatedJson([INPUT])),
  ([schema, input]) => {
    expect(signatureOf(schema).length).toBeLessThanOrEqual(900);
    expect(checkArguments(schema, input).length).toBeLessThanOrEqual(MAX_ARGUMENT_PROBLEMS);
  },
  { share: 0.2 },
);
fuzz("tools' arguments", mutatedJson([INPUT]), (input) =>
  expect(describeProblems(checkArguments(SCHEMA, input))).toMatch(/^$|^arguments/),
);

const LISTS = {
  'tools/list': { tools: TOOLS, nextCursor: 'again' },
  'prompts/list': { prompts: [{ name: 'hello', arguments: [{ name: 'who' }] }] },
  'resources/list': { resources: [{ name: 'page', uri: 'odd://page' }] },
  'resources/templates/list': { resourceTemplates: [{ name: 'pages', uriTemplate: 'odd://{page}' }] },
};
fuzz("a server's lists", mutatedJson([LISTS]), async (lists) => {
  const client = {
    getServerCapabilities: () => ({ tools: {}, prompts: {}, resources: {} }),
    getInstructions: () => undefined,
    getServerVersion: () => undefined,
    getProtocolEra: () => 'legacy',
    request: async ({ method }: { method: string }) => fieldsOf(fieldsOf(lists)[method]),
  };
  const { tools } = await fetchListing(client as unknown as Client, 1000);
  const catalogue = catalogueOf(tools);
  expect(new Set(tools.map(({ name }) => name)).size).toBe(tools.length);
  for (const { name, inputSchema } of tools) {
    expect(inputSchema.type).toBe('object');
    expect(catalogue.get(name)?.name).toBe(name);
  }
  findLookAlikes(catalogue);
});

const catalogue = catalogueOf(TOOLS);
const QUERIES = [
  'Fetch the HTTPStatus of a page, and then eddit the file → commit it',
  '查询状态，然后编辑文件。ｆｉｌｅ café',
];
fuzz('search queries', mutatedText(QUERIES), async (query) => {
  const scores = (await catalogue.search(query)).hits.map(({ score }) => score);
  expect(scores).toEqual(scores.filter(Number.isFinite).sort((left, right) => right - left));
  const picked = (await routeTask(catalogue, query, 6)).picks.map(({ tool }) => tool);
  expect(new Set(picked).size).toBe(picked.length);
  expect(catalogue.nearest(query).filter((name) => !catalogue.get(name))).toEqual([]);
});

const LAST = { jsonrpc: '2.0', id: 9, result: { text: '完' } };
const OUTPUT = `\uFEFF{"jsonrpc":"2.0","id":1,"result":{}}\r\nStarting…\n{"level":1}\n{"jsonrpc":"2.0","method":"a/b","params":{"c":"中"}}`;
fuzz("a server's standard output", fc.tuple(mutatedText([OUTPUT]), fc.integer({ min: 1, max: 40 })), ([text, size]) => {
  const bytes = Buffer.from(`${text}\n${JSON.stringify(LAST)}\n`);
  const reader = new MessageReader();
  const messages = [];
  for (let start = 0; start < bytes.length; start += size)
    messages.push(...reader.read(bytes.subarray(start, start + size))!);
  expect(messages).toEqual(new MessageReader().read(bytes));
  expect(messages.at(-1)).toEqual(LAST);
});
