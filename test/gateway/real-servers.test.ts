import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { probative } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { allListed, ERAS, gatewayAt, gatewayCommand, homeWith, realServer } from './support.js';

function threeServers(folder: string) {
  const memory = { ...realServer('memory'), env: { MEMORY_FILE_PATH: join(folder, 'memory.jsonl') } };
  return { everything: realServer('everything'), files: realServer('filesystem', folder), memory };
}

test.each(ERAS)('a %s client finds and calls tools over stdio, and its list stays small', async (era) => {
  const folder = scratchFolder({ 'a.txt': '你好' });
  const gateway = await gatewayCommand(homeWith(threeServers(folder)), era);
  const { client, json, say, call, direct, heard } = gateway;
  const opening = JSON.stringify((await client.listTools()).tools);
  expect(JSON.parse(opening)).toHaveLength(8);
  expect(Buffer.byteLength(opening)).toBeLessThan(2800);
  await allListed(gateway);

  const found = await json('search_tools', { query: 'sum of two numbres' });
  expect(found.mode).toBe('lexical');
  expect(found.tools[0]).toMatchObject({
    name: 'everything__get-sum',
    arguments: expect.stringMatching(/a: number.*b: number/),
  });
  expect(await say('everything__get-sum', { a: 2, b: 3 })).toContain('5');
  expect(await say('files__read_text_file', JSON.stringify({ path: join(folder, 'a.txt') }))).toBe('你好');
  await call('memory__create_entities', { entities: [{ name: 'Ada', entityType: 'person', observations: [] }] });
  expect(readFileSync(join(folder, 'memory.jsonl'), 'utf8')).toContain('Ada');

  const within = await json('search_tools', { query: 'read', domain: 'memory' });
  expect(within.tools.map((tool: any) => tool.name)).toEqual(['memory__read_graph', 'memory__open_nodes']);
  const route = await json('route_tool', {
    task: 'List the directory, then create entities in the knowledge graph and add two numbers',
  });
  expect(route.tools.filter((tool: any) => tool.arguments).map((tool: any) => tool.name)).toEqual([
    'files__list_directory',
    'memory__create_entities',
    'everything__get-sum',
  ]);
  expect((await json('describe_tool', { name: 'files__edit_file' })).inputSchema.required).toEqual(['path', 'edits']);
  expect((await json('coverage_report')).domains[2]).toMatchObject({
    name: 'memory',
    topics: expect.stringContaining('entities'),
  });

  expect(await say('files__read_txt_file')).toMatch(/nearest are: files__read_text_file/);
  await expect(direct('made_up')).rejects.toMatchObject({ code: -32602 });
  expect(await say('everything__get-sum', { a: 'two', b: 3 })).toContain('arguments.a: expected number, found string');
  expect(JSON.stringify((await client.listTools(undefined, { cacheMode: 'bypass' })).tools)).toBe(opening);
  expect(heard).not.toContain('notifications/tools/list_changed');
});

test.each(ERAS)('results, progress, questions, prompts and resources reach a %s client intact', async (era) => {
  const plain = new Client({ name: 'test', version: '1' });
  await plain.connect(new StdioClientTransport({ ...realServer('everything'), stderr: 'ignore' }));
  onTestFinished(() => plain.close());
  const gateway = await gatewayAt(homeWith({ all: realServer('everything'), memory: realServer('memory') }));
  const connection = await gateway.connect(era, () => ({ action: 'accept', content: { name: 'Ada' } }));
  const { client, call, say } = connection;
  await allListed(connection);
  const bare = ({ _meta, ttlMs, cacheScope, ...result }: any) => result;

  for (const [name, input] of Object.entries({
    'get-tiny-image': {},
    'get-structured-content': { location: 'Chicago' },
    'get-annotated-message': { messageType: 'error', includeImage: true },
    'get-resource-links': { count: 2 },
    'get-resource-reference': { resourceId: 0 },
  })) {
    expect(bare(await call(`all__${name}`, input))).toEqual(await plain.callTool({ name, arguments: input }));
  }
  const steps: number[] = [];
  const onprogress = ({ progress }: { progress: number }) => steps.push(progress);
  await call('all__trigger-long-running-operation', { duration: 0.3, steps: 3 }, { onprogress });
  // The official client drops the last step if it arrives together with the result.
  expect(steps.slice(0, 2)).toEqual([1, 2]);
  expect(await say('all__trigger-elicitation-request')).toContain('Ada');

  const prompt = { name: 'args-prompt', arguments: { city: 'Oslo' } };
  expect(bare(await client.getPrompt({ ...prompt, name: 'all__args-prompt' }))).toEqual(await plain.getPrompt(prompt));
  const { resources } = await plain.listResources();
  expect((await client.listResources()).resources).toEqual(expect.arrayContaining(resources));
  const { uri } = resources[0]!;
  expect(bare(await client.readResource({ uri }))).toEqual(await plain.readResource({ uri }));
  expect((await client.readResource({ uri: 'demo://resource/dynamic/text/77' })).contents[0]).toMatchObject({
    text: expect.stringContaining('77'),
  });
  const ref = { type: 'ref/prompt', name: 'all__completable-prompt' } as const;
  expect((await client.complete({ ref, argument: { name: 'department', value: 'Eng' } })).completion.values).toEqual([
    'Engineering',
  ]);
});

test('inspect reports what each profile costs, look-alikes, and rules that match nothing', async () => {
  const memory = realServer('memory');
  const home = homeWith(
    { a: memory, b: { ...memory, permissions: { 'delete_*': 'deny', raed_graph: 'ask' } } },
    { workflow: ['a'] },
  );
  const { code, stdout } = await probative(['gateway', 'inspect', '--format', 'json'], {
    env: { PROBATIVE_HOME: home },
  });
  const report = JSON.parse(stdout);
  expect(code).toBe(0);
  expect(report.profiles.map((profile: any) => profile.tools.length)).toEqual([8, 17, 23]);
  expect(report.look_alikes).toContainEqual({
    tools: ['a__read_graph', 'b__read_graph'],
    similarity: 1,
    sameName: true,
  });
  expect(report.unmatched_rules).toEqual(['b.permissions: raed_graph']);

  const { client } = await (await gatewayAt(home, { profile: 'full' })).connect();
  expect(Buffer.byteLength(JSON.stringify(await client.listTools()))).toBe(report.profiles[2].bytes);
});

test('--audit offers a project as a domain, with no config file', async () => {
  const project = scratchFolder({
    'package.json': '{"dependencies": {"express": "4"}}',
    'app.js': 'const marker = 1;\n',
  });
  const { json, say, call } = await gatewayCommand(scratchFolder(), 'legacy', ['--audit', project]);
  const { tools } = await json('search_tools', { query: 'list security vulnerabilities' });
  expect(tools[0].name).toBe('audit__list_findings');
  expect(await say('audit__read_file', { path: 'app.js' })).toContain('const marker');
  expect((await call('audit__read_file', { path: '../outside.js' })).isError).toBe(true);
});
