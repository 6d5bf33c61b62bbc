// Every command that writes, with what counts as its acknowledgement. kills.mjs describes the fields.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { CLI, consoleApi, gatewayClient, modelFlags, outputOf, pathOf, printedUrl } from './rig.mjs';

const FIXTURE = pathOf('../fixtures/formats/1');
const EXPORT = join(FIXTURE, 'export.json');
const REQUESTS = 40;

const probative = (place, ...args) => outputOf([CLI, ...args], place.options());
const json = async (place, ...args) => JSON.parse(await probative(place, ...args, '--format', 'json'));
const importRun = async (place) => (await json(place, 'tap', 'import', EXPORT)).run;
const importSource = async (place) => Object.assign(place, { source: await importRun(place) });
const isJson = (bytes) => JSON.parse(bytes);
const nothing = () => [];

function eventsOf(store, kind, type) {
  return store.recent.filter((run) => run.kind === kind).flatMap(({ events }) => events.filter((e) => e.type === type));
}

/** Each line that matches says that one of `stored` was committed. */
function linesLacking(place, text, pattern, stored) {
  const lines = text.match(pattern) ?? [];
  place.acknowledged.push(...lines);
  return lines.length > stored.length && `it printed "${lines.at(-1)}", and the store has ${stored.length} of them`;
}

/** Each acknowledged text is somewhere in `stored`. */
function marksLacking({ acknowledged }, stored) {
  const text = JSON.stringify(stored);
  return acknowledged.filter((mark) => !text.includes(mark)).map((mark) => `${mark} was answered, and is not stored`);
}

/** The store's record of an audit comes before its report. */
function auditLacking(place, { stdout, stderr }, store) {
  const file = join(place.out, 'report.json');
  const id = /"(audit-\w{12})"/.exec(existsSync(file) ? readFileSync(file, 'utf8') : stdout)?.[1];
  const isEnded = store.recent.some((run) => run.kind === 'audit' && run.endedAt);
  const isReported = id !== undefined && (store.recent.some((run) => run.id === id) || !(id in store.sizes));
  const reviewed = eventsOf(store, 'audit', 'item').filter(({ data }) => data.status === 'reviewed');
  const audits = store.recent.filter(({ kind }) => kind === 'audit');
  if (isReported) place.acknowledged.push(id);
  return [
    /^warning: The store/m.test(stderr) && 'it could not use the store',
    linesLacking(place, stderr, /^Recon /gm, audits),
    linesLacking(place, stderr, /^Review +\d+ of \d+;/gm, reviewed),
    isReported && !(isEnded && eventsOf(store, 'audit', 'report').length > 0) && `${id} has a report, and no record`,
  ];
}

/** A changed file makes each audit write to the cache. */
const editShop = ({ folder, mark }) => writeFileSync(join(folder, 'shop/edited.js'), `exports.mark = '${mark}';\n`);

/** Starts afresh once a workspace is whole, and else leaves what the kill left, as a user who tries again would. */
function clearWholeWorkspace({ out }) {
  if (!existsSync(join(out, 'lab.yaml'))) return;
  rmSync(out, { recursive: true });
  mkdirSync(out);
}

/** The manifest is the acknowledgement: where it is, the workspace is valid. */
async function workspaceLacking(place) {
  if (!existsSync(join(place.out, 'lab.yaml'))) return [];
  place.acknowledged.push('lab.yaml');
  return probative(place, 'lab', 'validate', place.out).then(nothing, ({ message }) => [message]);
}

function copyWorkspace({ own, mark }) {
  cpSync(join(FIXTURE, 'lab'), join(own, 'lab'), { recursive: true });
  writeFileSync(join(own, 'lab/sites/status-page/mark.txt'), mark);
}

const addMemory = {
  args: ({ mark }) => [CLI, 'memory', 'add', mark],
  lacking(place, { stdout }, store) {
    if (stdout !== '') place.acknowledged.push(place.mark);
    return marksLacking(place, store.records);
  },
};

export const WRITERS = [
  {
    name: 'first use of a store',
    before(place) {
      place.home = join(place.own, place.mark);
      mkdirSync(place.home);
    },
    ...addMemory,
  },
  { name: 'audit', before: editShop, args: () => [CLI, 'audit', 'shop', '--format', 'json'], lacking: auditLacking },
  {
    name: 'audit --output',
    before: editShop,
    args: ({ out }) => [CLI, 'audit', 'shop', '--format', 'json', '--output', join(out, 'report.json')],
    isWhole: isJson,
    lacking: auditLacking,
  },
  {
    name: 'audit --model',
    begins: /Recon /,
    args: ({ server }) => [CLI, 'audit', 'shop', '--no-cache', '--format', 'json', ...modelFlags(server)],
    lacking: auditLacking,
  },
  {
    name: 'run',
    begins: /Run agent-/,
    args: ({ server }) => [CLI, 'run', 'What is this?', '--root', 'shop', '--no-memory', ...modelFlags(server)],
    async lacking(place, { stderr }, store) {
      const id = /^Run (agent-\w+)/m.exec(stderr)?.[1];
      const answer = id && (await probative(place, 'run', '--resume', id).catch(({ message }) => message));
      return [
        linesLacking(place, stderr, /^ {2}read_file .*/gm, eventsOf(store, 'agent', 'call')),
        id && !answer.startsWith('It is a shop.') && `${id} cannot be resumed: ${answer}`,
      ];
    },
  },
  {
    name: 'tap',
    begins: /answered/,
    args: ({ server }) => [
      CLI,
      'tap',
      '--quiet',
      '--upstream',
      server.url,
      '--',
      'node',
      pathOf('chatter.mjs'),
      `${REQUESTS}`,
    ],
    // An answer acknowledges nothing, since the tap records off its hot path. But a recording never hides that it was cut.
    async lacking(place, { stdout, code }, store) {
      const run = store.recent.find(({ kind }) => kind === 'tap');
      const answered = stdout.match(/^answered/gm)?.length ?? 0;
      const exchanges = eventsOf(store, 'tap', 'exchange');
      const lengths = exchanges.map(({ data }) => data.input.reduce((sum, n, at) => sum + (at % 2) * n, 0));
      const holes = lengths.some((blocks, index) => blocks !== 2 * index + 1);
      place.unrecorded = answered - exchanges.length;
      const isCut = run && !run.endedAt && exchanges.length > 0;
      const gaps = isCut && (await json(place, 'tap', 'report', run.id)).gaps;
      return [
        holes && 'the recording has a hole',
        (run?.endedAt || code === 0) && exchanges.length < answered && 'the recording ended, and lacks requests',
        isCut && gaps.length === 0 && 'the report does not say that the recording was cut',
      ];
    },
  },
  {
    name: 'tap import',
    args: () => [CLI, 'tap', 'import', EXPORT],
    lacking(place, { stdout }, store) {
      const exchanges = eventsOf(store, 'tap', 'exchange');
      const isPartial = store.recent.length > 0 && exchanges.length !== 3;
      return [linesLacking(place, stdout, /^tap-\w+/gm, store.recent), isPartial && 'a part was imported'];
    },
  },
  {
    name: 'tap report --output',
    before: importSource,
    args: ({ out, source }) => [CLI, 'tap', 'report', source, '--format', 'html', '--output', join(out, 'report.html')],
    isWhole: (bytes) => bytes.toString().trimEnd().endsWith('</html>'),
    lacking: nothing,
  },
  {
    name: 'gateway',
    before({ own }) {
      const odd = { command: process.execPath, args: [pathOf('../gateway/odd-server.mjs'), own] };
      writeFileSync(join(own, 'mcp.json'), JSON.stringify({ mcpServers: { odd } }));
    },
    args: ({ own }) => [CLI, 'gateway', '--config', join(own, 'mcp.json')],
    async drive(running, { mark, acknowledged }) {
      const call = await gatewayClient(running);
      for (let number = 0; number < 5 * REQUESTS; number++) {
        const { isError } = await call('odd__note', { id: `${mark}${number}.` });
        if (!isError) acknowledged.push(`${mark}${number}.`);
      }
      running.child.stdin.end();
    },
    lacking: (place, _running, store) => marksLacking(place, eventsOf(store, 'gateway', 'call')),
  },
  {
    name: 'lab init',
    before: clearWholeWorkspace,
    args: ({ out }) => [CLI, 'lab', 'init', out, '--from', 'status-page', '--from', 'source-map'],
    lacking: workspaceLacking,
  },
  {
    name: 'lab import',
    before: clearWholeWorkspace,
    args: ({ out }) => [CLI, 'lab', 'import', join(FIXTURE, 'lab.zip'), out],
    lacking: workspaceLacking,
  },
  {
    name: 'lab export',
    args: ({ out }) => [CLI, 'lab', 'export', join(FIXTURE, 'lab'), join(out, 'lab.zip')],
    isWhole: (bytes) => 'lab.yaml' in unzipSync(bytes),
    lacking: nothing,
  },
  {
    name: 'lab clone',
    args({ out, site }) {
      return [CLI, 'lab', 'clone', site, '--allow-host', '127.0.0.1', '--workspace', out, '--replace'];
    },
    lacking: nothing,
  },
  {
    name: 'lab write',
    begins: /write_site_file/,
    before({ out }) {
      for (let note = 0; note < 6; note++) rmSync(join(out, `sites/status-page/note-${note}.html`), { force: true });
      cpSync(join(FIXTURE, 'lab'), out, { recursive: true });
    },
    args: ({ out, server }) => [CLI, 'lab', 'write', out, 'Add six notes.', '--apply', ...modelFlags(server)],
    async lacking(place, { stdout }) {
      const shown = new Set(stdout.match(/sites\/status-page\/note-\d\.html/g));
      place.acknowledged.push(...shown);
      const missing = [...shown].filter((path) => !existsSync(join(place.out, path)));
      return [...missing.map((path) => `${path} was shown, and is not there`), ...(await workspaceLacking(place))];
    },
  },
  {
    name: 'lab publish',
    before: copyWorkspace,
    args: ({ own }) => [CLI, 'lab', 'publish', join(own, 'lab'), '--no-start', '--format', 'json'],
    lacking(place, { stdout }, store) {
      const releases = store.recent.filter(({ meta }) => meta.type === 'release');
      const isPartial = releases.some(({ id }) => !store.records.some((value) => value.includes(`"release":"${id}"`)));
      return [linesLacking(place, stdout, /"release": .*/g, releases), isPartial && 'a release has no listener'];
    },
  },
  {
    name: 'lab serve',
    before: (place) => probative(place, 'lab', 'publish', join(FIXTURE, 'lab'), '--no-start', '--port', '0'),
    args: () => [CLI, 'lab', 'serve'],
    async drive(running, { mark, acknowledged }) {
      const url = await printedUrl(running);
      for (let number = 0; number < REQUESTS; number++) {
        const response = await fetch(`${url}?run_id=${mark}&page=${mark}${number}.`);
        if (response.ok) acknowledged.push(`${mark}${number}.`);
        await response.text();
      }
      running.child.kill();
    },
    lacking: (place, _running, store) => marksLacking(place, store.recent),
  },
  {
    name: 'lab run',
    args: ({ server, out }) => [
      ...[CLI, 'lab', 'run', '--agent', `node '${pathOf('../lab/agent.mjs')}' {task}`, '--upstream', server.url],
      ...['--scenario', 'status-page', '--trials', '2', '--format', 'json', '--output', join(out, 'report.json')],
    ],
    isWhole: isJson,
    lacking: (place, { stderr }, store) => [linesLacking(place, stderr, /^\[\d.*/gm, eventsOf(store, 'lab', 'trial'))],
  },
  {
    name: 'runs export',
    before: importSource,
    args: ({ out, source }) => [CLI, 'runs', 'export', source, '--output', join(out, 'run.json')],
    isWhole: isJson,
    lacking: nothing,
  },
  {
    name: 'runs delete',
    async before(place) {
      place.doomed = [await importRun(place), await importRun(place)];
    },
    args: ({ doomed }) => [CLI, 'runs', 'delete', ...doomed],
    lacking(place, { stdout }, { sizes }) {
      const left = place.doomed.filter((id) => id in sizes);
      if (stdout !== '') place.acknowledged.push(...place.doomed);
      const isPartial = left.length === 1 || left.some((id) => sizes[id] !== 3);
      return [isPartial && 'a part was deleted', stdout !== '' && left.length > 0 && 'a deleted run is still there'];
    },
  },
  { name: 'memory add', ...addMemory },
  {
    name: 'console',
    async before(place) {
      const { run, findings, suppressed } = await json(place, 'audit', 'shop');
      place.triage = `/audits/${run.id}/triage/${[...findings, ...suppressed][0].id}`;
      cpSync(join(FIXTURE, 'lab'), place.out, { recursive: true });
    },
    args: () => [CLI, 'console'],
    async drive(running, { out, triage, mark, acknowledged }) {
      const api = await consoleApi(running);
      const file = `/lab/file?folder=${encodeURIComponent(out)}&file=sites/status-page/index.html`;
      for (let number = 0; number < REQUESTS; number++) {
        await api('PUT', triage, { status: 'accepted_risk', reason: `${mark}${number}.` });
        acknowledged.push(number);
        const { text, digest } = await api('GET', file);
        await api('PUT', file, { text, basedOn: digest });
      }
      running.child.kill();
    },
    lacking({ mark, acknowledged }, _running, { records }) {
      const stored = Number(new RegExp(`${mark}(\\d+)`).exec(records.join())?.[1] ?? -1);
      return [stored < acknowledged.length - 1 && `decision ${acknowledged.at(-1)} was answered, and is not stored`];
    },
  },
];
