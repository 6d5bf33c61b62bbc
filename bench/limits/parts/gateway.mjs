import { MAX_SETTINGS_DEPTH } from '../../../dist/core/client-settings.js';
import * as served from '../../../dist/gateway/limits.js';
import * as tools from '../../../dist/tools/limits.js';
import { relay } from '../gateway-relay.mjs';
import { search } from '../gateway-search.mjs';
import { isRefused, probative, writeFiles } from '../support.mjs';
import {
  count,
  gatewayOf,
  hasten,
  length,
  levels,
  loopbackServer,
  many,
  nested,
  openStore,
  product,
  readConfig,
  serversOf,
  serverThat,
  shows,
  size,
  time,
  tool,
} from '../wire-rig.mjs';

export const title = 'Gateway';
export const order = 5;
export const notes = `The limits on settings, servers and search also hold for the MCP servers of \`probative run\`. Times of more
than a second are tried with their timer shortened.`;

const stateOf = ({ upstreams: [{ health }] }) => health.reason ?? health.state;
const asking = { permissions: { own__t: 'ask' } };

const settings = [
  size(
    'MCP settings',
    tools.MAX_CONFIG_BYTES,
    'Refused',
    (total, scratch) => {
      const history = '{"display": "an earlier task"},'.repeat(total / 32 - 2);
      return isRefused(/the limit is/, () =>
        readConfig(scratch, `{"mcpServers": {}, "history": [${history}1]}`.padEnd(total)),
      );
    },
    1_000_000,
  ),
  levels('Nesting in MCP settings', MAX_SETTINGS_DEPTH, 'Refused', (depth, scratch) =>
    isRefused(/nested too deeply/, () => readConfig(scratch, `{"mcpServers": {}, "other": ${nested(depth - 1)}}`)),
  ),
  count(
    'Servers',
    tools.MAX_SERVERS,
    'Refused',
    (total, scratch) => {
      const mcpServers = Object.fromEntries(many(total, (index) => [`s${index}`, { command: 'server' }]));
      return isRefused(/servers; the limit/, () => readConfig(scratch, JSON.stringify({ mcpServers })));
    },
    20,
  ),
  size("A server's `envFile`", tools.MAX_ENV_FILE_BYTES, 'That server fails', async (total, scratch) => {
    writeFiles(scratch, { '.env': 'A=1\n'.padEnd(total, '\n') });
    const { servers } = await readConfig(scratch, '{"mcpServers": {"s": {"command": "a", "envFile": ".env"}}}');
    return shows(servers[0].target.reason ?? servers[0].target.kind, /the limit is/, /stdio/);
  }),
  count('`ttlSeconds` and `timeoutSeconds`', tools.MAX_TTL_SECONDS, 'Refused', (ttlSeconds, scratch) =>
    isRefused(/ttlSeconds/, () => readConfig(scratch, JSON.stringify({ mcpServers: {}, gateway: { ttlSeconds } }))),
  ),
  size('The HTTP token file', served.MAX_TOKEN_BYTES, 'Refused', async (total) => {
    const [{ gatewayToken }, store] = [await product('app/gateway'), await openStore()];
    writeFiles(store.home, { 'gateway-token': 'a'.repeat(total) });
    return isRefused(/the limit is/, () => gatewayToken(store));
  }),
];

const servers = [
  count(
    "Entries in one server's list",
    tools.MAX_TOOLS_PER_SERVER,
    'For tools, the server fails. Another list counts as empty',
    async (total, scratch) => {
      const listing = `({ tools: many(${total}, (index) => tool('t' + index, 'Reads one record.')) })`;
      return shows(stateOf(await serversOf(scratch, serverThat({ 'tools/list': listing }))), /more than/, /^ready$/);
    },
    500,
  ),
  count('Pages after the first of one list', tools.MAX_LIST_PAGES, 'The same', async (total, scratch) => {
    const page = `({ tools: [], nextCursor: (params.cursor ?? 0) < ${total} ? String(Number(params.cursor ?? 0) + 1) : undefined })`;
    return shows(stateOf(await serversOf(scratch, serverThat({ 'tools/list': page }))), /more than/, /^ready$/);
  }),
  length(
    "One tool's definition, as JSON",
    tools.MAX_DEFINITION_LENGTH,
    'The tool is left out, with a warning',
    async (total, scratch) => {
      const listing = `({ tools: [tool('t', 'a'.repeat(${total} - JSON.stringify(tool('t', '')).length))] })`;
      return (await serversOf(scratch, serverThat({ 'tools/list': listing }))).upstreams[0].listing.unreadable === 1;
    },
  ),
  length("A tool's name", tools.MAX_NAME_LENGTH, 'Shortened, and ended with a hash', async (total) => {
    const { assignNames } = await product('tools/names');
    return /^s__a+_\w{6}$/.test(assignNames([{ prefix: 's', name: 'a'.repeat(total - 3) }])[0]);
  }),
  size(
    'One message from a stdio server',
    tools.MAX_MESSAGE_BYTES,
    'The call fails, and the server is restarted',
    async (total, scratch) => {
      const { catalogue } = await serversOf(scratch, serverThat({ 'tools/call': `said('a'.repeat(${total}))` }));
      return shows((await catalogue.get('s__t').call({})).content[0].text, /message of more than/, /^aaa/);
    },
    1_000_000,
  ),
  levels('Nesting in a result', tools.MAX_RESULT_DEPTH, 'The call fails', async (depth, scratch) => {
    const result = `({ ...said('done'), structuredContent: JSON.parse('${nested(depth - 1)}') })`;
    const { catalogue } = await serversOf(scratch, serverThat({ 'tools/call': result }));
    return shows((await catalogue.get('s__t').call({})).content[0].text, /levels/, /done/);
  }),
  time(
    "A server's start, and each page of its tools",
    tools.START_TIMEOUT_MS,
    'The server fails, and is tried again later',
    async (_time, scratch) => {
      hasten(tools.START_TIMEOUT_MS);
      return /timed out/i.test(stateOf(await serversOf(scratch, serverThat({ initialize: 'undefined' }))));
    },
  ),
  time(
    "A page of a server's prompts or resources",
    tools.PROBE_TIMEOUT_MS,
    'That list counts as empty',
    async (_time, scratch) => {
      hasten(tools.PROBE_TIMEOUT_MS);
      const initialize = `({ protocolVersion: '2025-11-25', serverInfo: { name: 's', version: '1' }, capabilities: { tools: {}, prompts: {} } })`;
      const { listing } = (await serversOf(scratch, serverThat({ initialize }))).upstreams[0];
      return listing.prompts.length === 0 && listing.tools.length === 1;
    },
  ),
  time(
    'A call with no answer and no progress',
    tools.DEFAULT_TIMEOUT_SECONDS * 1000,
    'The call fails. `timeoutSeconds` raises it',
    async (_time, scratch) => {
      hasten(tools.DEFAULT_TIMEOUT_SECONDS * 1000);
      const { catalogue } = await serversOf(scratch, serverThat({ 'tools/call': 'undefined' }));
      return /no answer for/.test((await catalogue.get('s__t').call({})).content[0].text);
    },
  ),
  count(
    "Rounds of a server's questions in one call",
    tools.MAX_INPUT_ROUNDS,
    'The call fails',
    async (total, scratch) => {
      const answers = {
        'server/discover': `({ resultType: 'complete', supportedVersions: ['2026-07-28'], capabilities: { tools: {} } })`,
        'tools/list': `({ resultType: 'complete', ttlMs: 0, cacheScope: 'private', tools: [tool('t')] })`,
        'tools/call': `(params.requestState ?? 1) < ${total} ? { resultType: 'input_required', requestState: String(Number(params.requestState ?? 1) + 1) } : said('done')`,
      };
      const { catalogue } = await serversOf(scratch, serverThat(answers, { legacy: false }));
      return shows((await catalogue.get('s__t').call({})).content[0].text, /still asked/, /done/);
    },
    2,
  ),
  time('Signing in', tools.SIGN_IN_TIMEOUT_MS, 'It fails, and saved tokens stay', async (_time, scratch) => {
    hasten(tools.SIGN_IN_TIMEOUT_MS, 2000);
    const url = await loopbackServer((_request, response) => response.writeHead(404).end());
    const target = { kind: 'http', url, headers: {}, oauth: { clientId: 'trial' } };
    const { signIn } = await product('tools/upstream/sign-in');
    return isRefused(/nobody signed in/, () => signIn(target, scratch, () => {}));
  }),
];

const call = (text) =>
  JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 't', arguments: { text } } });

const clients = [
  size('A request over HTTP', served.MAX_REQUEST_BYTES, 'Answered with 413', async (total, scratch) => {
    const { post } = await gatewayOf(scratch, {});
    return shows(await (await post(call('a'.repeat(total)))).text(), /bytes at most/, /initialize/);
  }),
  size('A request over stdio', served.MAX_REQUEST_BYTES, 'The gateway says so, and closes', async (total, scratch) => {
    writeFiles(process.env.PROBATIVE_HOME, { 'mcp.json': '{"mcpServers": {}}' });
    const { stderr } = await probative(['gateway'], { input: `${call('a'.repeat(total))}\n`, cwd: scratch });
    return /request of more than/.test(stderr);
  }),
  levels(
    "Nesting in a call's arguments, or in a definition",
    tools.MAX_ARGUMENT_DEPTH,
    'The call is refused, or the entry left out',
    async (depth, scratch) => {
      const { say } = await gatewayOf(scratch, { tools: [tool('t')] });
      return shows(await say('own__t', JSON.parse(nested(depth))), /levels of nesting/, /^{"a"/);
    },
  ),
  time(
    'Checking arguments against a schema',
    tools.MAX_MATCHING_MS,
    'They are left for the server to check',
    async () => {
      const { checkArguments } = await product('tools/validation');
      const twice = (level) => ({ allOf: many(2, () => ({ $ref: `#/$defs/${level + 1}` })) });
      const $defs = { ...many(60, twice), 60: { type: 'object' } };
      return checkArguments({ required: ['path'], $ref: '#/$defs/0', $defs }, {}).length === 0;
    },
  ),
  time("Matching a URI with the servers' templates", tools.MAX_MATCHING_MS, 'No template matches', async () => {
    const { Resources } = await product('gateway/resources');
    const listing = {
      servesResources: true,
      resources: [],
      resourceTemplates: [{ uriTemplate: `${many(30, (index) => `{+p${index}}`).join('')}!` }],
    };
    const upstreams = many(2, () => ({ config: {}, listing }));
    return new Resources({ upstreams, config: { settings: {} } }).ownerOf('a'.repeat(300)) === undefined;
  }),
  count('Problems named in bad arguments', tools.MAX_ARGUMENT_PROBLEMS, 'The first are named', async (total) => {
    const { checkArguments } = await product('tools/validation');
    return checkArguments({ required: many(total, (index) => `p${index}`) }, {}).length === total - 1;
  }),
  count(
    'Tokens of active tools',
    tools.DEFAULT_BUDGET_TOKENS,
    'The least recently used are evicted. `budgetTokens` raises it',
    async (total, scratch) => {
      const { json } = await gatewayOf(scratch, {
        tools: many(2, (index) => tool(`t${index}`, ' word'.repeat(total / 2))),
      });
      await json('activate_tools', { names: ['own__t0'] });
      return (await json('activate_tools', { names: ['own__t1'] })).evicted.includes('own__t0');
    },
  ),
  count('HTTP sessions', served.MAX_SESSIONS, 'The idlest is ended', async (total, scratch) => {
    const { client, connect } = await gatewayOf(scratch, {});
    for (let opened = 1; opened < total; opened++) await connect();
    return client.ping().then(
      () => false,
      (error) => shows(error.message, /session has ended/, /^$/),
    );
  }),
  time('A question to the user', served.ANSWER_WAIT_MS, 'The call is not run', async (_time, scratch) => {
    hasten(served.ANSWER_WAIT_MS);
    const { connect, calls } = await gatewayOf(scratch, { tools: [tool('t')], gateway: asking });
    await (await connect({ onQuestion: () => new Promise(() => {}) })).callTool({ name: 'own__t' });
    return calls()[0].outcome === 'unanswered';
  }),
  count(
    'Calls that wait for an answer, on revision 2026-07-28',
    served.MAX_WAITING_CALLS,
    'The oldest is cancelled',
    async (total) => {
      const { WaitingCalls } = await product('gateway/waiting-calls');
      const [waiting, signals] = [new WaitingCalls(), []];
      const context = { mcpReq: { method: 'tools/call', requestState() {}, signal: new AbortController().signal } };
      for (let index = 0; index < total; index++) {
        await waiting.serve(index, context, ({ ask, signal }) => signals.push(signal) && ask({ approval: {} }));
      }
      return signals[0].aborted && !signals[1].aborted;
    },
  ),
  length(
    'Arguments shown for approval',
    served.MAX_APPROVAL_ARGUMENTS_LENGTH,
    'Each is cut to its share, and the rest counted',
    async (total, scratch) => {
      const { connect } = await gatewayOf(scratch, { tools: [tool('t')], gateway: asking });
      let shown = '';
      const onQuestion = ({ params }) => {
        shown = params.message;
        return { action: 'decline' };
      };
      await (await connect({ onQuestion })).callTool({ name: 'own__t', arguments: { a: 'a'.repeat(total - 5) } });
      return /\(1 more characters/.test(shown);
    },
  ),
  count(
    'Remembered links to resources that no server lists',
    served.MAX_REMEMBERED_LINKS,
    'The oldest is forgotten',
    async (total) => {
      const { Resources } = await product('gateway/resources');
      const upstreams = many(2, () => ({
        config: {},
        listing: { servesResources: true, resources: [], resourceTemplates: [] },
      }));
      const resources = new Resources({ upstreams, config: { settings: {} } });
      resources.rememberLinks(
        upstreams[1],
        many(total, (index) => ({ uri: `page:${index}` })),
      );
      return resources.ownerOf('page:0') === undefined && resources.ownerOf('page:1') === upstreams[1];
    },
  ),
  length(
    "A call's arguments or result in the record",
    served.MAX_RECORDED_LENGTH,
    'Cut there. The client gets all of it',
    async (total, scratch) => {
      const gateway = { maxResultLength: total + 1000 };
      const { say, calls, store } = await gatewayOf(scratch, { tools: [tool('t')], gateway });
      const answer = await say('own__t', { a: 'a'.repeat(total - 8) });
      return answer.length === total && store.blobs.text(calls()[0].argumentsBlob).endsWith('…"');
    },
    50_000,
  ),
  count(
    'Secrets in calls that the record also masks wherever they recur',
    served.MAX_SEEN_SECRETS,
    'Older ones are masked only by their names and shapes',
    async (total, scratch) => {
      const echo = {
        ...tool('t'),
        call: async ({ all }) => ({ content: [{ type: 'text', text: all.map(({ token }) => token).join() }] }),
      };
      const { say, calls } = await gatewayOf(scratch, { tools: [echo] });
      await say('own__t', { all: many(total, (index) => ({ token: `word-${index}-end` })) });
      return calls()[0].result.content[0].text.match(/word-/g)?.length === 1;
    },
  ),
];

export const limits = [...settings, ...servers, ...clients, ...relay, ...search];
