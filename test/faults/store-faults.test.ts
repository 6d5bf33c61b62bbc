import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/store/database.js';
import { STORE_FORMAT } from '../../src/store/migrations.js';
import { Store } from '../../src/store/store.js';
import { contentsOf, FORMAT_FOLDERS } from '../formats/fixture.js';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchFolder, scratchStore, writeFiles } from '../support/scratch.js';
import { CLI, consoleApi, everyRole, modelFlags, pathOf, start } from './rig.mjs';

const FORMAT = FORMAT_FOLDERS.at(-1)!;
const FIXTURE = pathOf(`../fixtures/formats/${FORMAT}`);
const SHOP = join(FIXTURE, 'shop');
const PAGE_BYTES = 4096;

/** Opened once already, since the first opening erases an older version's cache. */
function soundStore(): Buffer {
  const home = scratchFolder({ 'store.db': readFileSync(join(FIXTURE, 'home/store.db')) });
  new Store(home).close();
  return readFileSync(join(home, 'store.db'));
}

/** The mounts are made in a namespace of the command's own, and end with it. */
const inNamespace = (script: string): string[] => ['unshare', '--map-root-user', '--mount', 'sh', '-ec', script, 'sh'];
const [unshare, ...probe] = inNamespace('mount -t tmpfs none /mnt');
const mountTest = test.skipIf(spawnSync(unshare!, probe).status !== 0);

const READ_ONLY = inNamespace('mount --bind -o ro home home; exec "$@"');
/** `home` becomes a disk with so many KB free. Afterwards, its store is copied back. */
const withRoom = (kilobytes: number): string[] =>
  inNamespace(`mv home kept; mkdir home; mount -t tmpfs -o size=${Math.ceil(soundStore().length / 1024) + kilobytes}k none home
    cp kept/* home; code=0; "$@" || code=$?; cp home/store.db* kept; umount home; rmdir home; mv kept home; exit $code`);

async function probativeOn(store: Buffer, args: string[], wrapper?: string[]) {
  const cwd = scratchFolder({ 'home/store.db': store, 'mcp.json': '{ "mcpServers": { "a": { "command": "true" } } }' });
  const running = start([CLI, ...args], { cwd, env: { PROBATIVE_HOME: 'home' }, wrapper });
  onTestFinished(() => void running.child.kill());
  running.child.stdin.end();
  const { code, stdout, stderr } = await running.ended;
  return { cwd, code, stdout, stderr, isUntouched: readFileSync(join(cwd, 'home/store.db')).equals(store) };
}

function edited(sql: string): Buffer {
  const path = join(scratchFolder({ 'store.db': soundStore() }), 'store.db');
  const database = new Database(path, 0);
  database.exec(sql);
  database.close();
  return readFileSync(path);
}

/** An audit and a tapped agent do their work and warn. Every other command says why it cannot. */
async function expectEveryCommandToSay(message: RegExp, code: number, store: Buffer, wrapper?: string[]) {
  const server = await scratchModelServer(everyRole);
  const commands: [args: string[], code: number, stdout: RegExp][] = [
    [['audit', SHOP, '--fail-on', 'high'], 1, /4 findings/],
    [['tap', '--upstream', server.url, '--', 'node', pathOf('chatter.mjs'), '2'], 0, /answered 2/],
    [['run', 'What is this?', ...modelFlags(server)], code, /^$/],
    [['gateway', '--config', 'mcp.json'], code, /^$/],
    [['lab', 'publish', join(FIXTURE, 'lab'), '--no-start'], code, /^$/],
    [['memory', 'add', 'A fact.'], code, /^$/],
    [['runs'], code, /^$/],
    [['console'], code, /^$/],
  ];
  const results = await Promise.all(commands.map(([args]) => probativeOn(store, args, wrapper)));
  for (const [index, [[name], code, stdout]] of commands.entries()) {
    const expected = { code, stdout: expect.stringMatching(stdout), stderr: expect.stringMatching(message) };
    expect({ name, ...results[index] }).toMatchObject({ name, ...expected, isUntouched: true });
    expect(results[index]!.stderr).not.toMatch(/bug in Probative|\n +at /);
  }
}

test.each([
  ['whose header is overwritten', () => soundStore().fill('x', 0, 100)],
  ['whose pages after the first are zeroed', () => soundStore().fill(0, PAGE_BYTES)],
  ['that is cut short', () => soundStore().subarray(0, 20 * PAGE_BYTES + 100)],
])('a store %s is called damaged, and left as it is', (_name, damage) =>
  expectEveryCommandToSay(/The store \S+ is damaged/, 3, damage()),
);

test('a store from a newer version is refused, and left as it is', () =>
  expectEveryCommandToSay(/has format \d+; this version/, 2, edited(`PRAGMA user_version = ${STORE_FORMAT + 1}`)));

mountTest('a read-only home is named', () =>
  expectEveryCommandToSay(/The store \S+ cannot be written/, 3, soundStore(), READ_ONLY),
);

mountTest('a full disk is named, and costs the store nothing', () =>
  expectEveryCommandToSay(/the disk is full/, 3, soundStore(), withRoom(0)),
);

mountTest('a disk that fills during an audit costs its record, but not its report or the older runs', async () => {
  const { cwd, code, stdout, stderr } = await probativeOn(soundStore(), ['audit', SHOP], withRoom(100));
  expect([code, stdout, stderr]).toEqual([0, expect.stringMatching('4 findings'), expect.stringMatching('is full')]);
  const database = new Database(join(cwd, 'home/store.db'), 0);
  expect(database.all('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  const begun = Object.keys(contentsOf(FORMAT).runs).length + 1;
  expect(database.all('SELECT id FROM runs')).toHaveLength(begun);
  database.close();
});

mountTest('an output that does not fit leaves the earlier one, and nothing else', async () => {
  const wrapper = inNamespace(`mkdir out; mount -t tmpfs -o size=8k none out; echo earlier > out/report.json
    "$@" || echo "exit $?"; ls -A out; cat out/report.json`);
  const args = ['audit', SHOP, '--format', 'json', '--output', 'out/report.json'];
  const { stdout, stderr } = await probativeOn(soundStore(), args, wrapper);
  expect(stdout).toBe('exit 3\nreport.json\nearlier\n');
  expect(stderr).toContain('Cannot write out/report.json: there is no room for it.');
});

test('an audit with a model also goes on without its store', async () => {
  const server = await scratchModelServer(everyRole);
  const args = ['audit', SHOP, '--format', 'json', ...modelFlags(server)];
  const { code, stdout } = await probativeOn(soundStore().fill('x', 0, 100), args);
  expect([code, JSON.parse(stdout).review.items.map(({ status }: any) => status)]).toEqual([
    0,
    ['reviewed', 'reviewed'],
  ]);
});

test('an audit whose store fails after its model has answered stops, and pays for nothing twice', async () => {
  const store = scratchStore();
  const server = await scratchModelServer((request) => {
    if (request.index === 1) store.runs.delete(store.runs.list({ kind: 'audit' })[0]!.id);
    return everyRole(request);
  });
  const args = [CLI, 'audit', SHOP, '--concurrency', '1', ...modelFlags(server)];
  const { code, stderr } = await start(args, { env: { PROBATIVE_HOME: store.home } }).ended;
  expect([code, server.requests.length, stderr]).toEqual([3, 2, expect.stringMatching(/^error: The store/m)]);
});

test.each([
  ['no longer unpacks', "UPDATE blobs SET bytes = x'ffff', compressed = 1"],
  ['has other contents', "UPDATE blobs SET bytes = CAST('{}' AS BLOB), compressed = 0"],
])('a blob that %s is called damaged, and never shown', async (_name, sql) => {
  const { ids } = contentsOf(FORMAT);
  const store = edited(sql);
  const commands = [
    ['runs', 'export', ids.agent],
    ['tap', 'report', ids.tap],
    ['verify', ids.audit],
  ];
  for (const result of await Promise.all(commands.map((args) => probativeOn(store, args)))) {
    expect(result).toMatchObject({ stdout: '', stderr: expect.stringMatching('is damaged'), isUntouched: true });
  }
});

test('the console reports a damaged blob, and goes on', async () => {
  const home = scratchFolder({ 'store.db': edited("UPDATE blobs SET bytes = x'ffff'") });
  const running = start([CLI, 'console'], { env: { PROBATIVE_HOME: home } });
  onTestFinished(async () => void (running.child.kill() && (await running.ended)));
  const api = await consoleApi(running);
  await expect(api('GET', `/audits/${contentsOf(FORMAT).ids.audit}/report`)).rejects.toThrow(/503.*store_damaged/);
  expect(await api('GET', '/runs?limit=2')).toHaveLength(2);
});

test.skipIf(process.platform === 'win32')('all that the home holds is private, whatever the umask', async () => {
  const cwd = scratchFolder();
  writeFiles(cwd, { 'mcp.json': '{ "mcpServers": { "a": { "command": "true" } } }' });
  const wrapper = ['sh', '-c', 'umask 0; exec "$@"', 'sh'];
  const args = [CLI, 'gateway', '--config', 'mcp.json', '--port', '0'];
  const running = start(args, { cwd, env: { PROBATIVE_HOME: 'data/home' }, wrapper });
  onTestFinished(async () => void (running.child.kill() && (await running.ended)));
  await expect.poll(() => running.stderr, { timeout: 60_000 }).toContain('Listening');
  const home = join(cwd, 'data/home');
  const modes = ['.', ...readdirSync(home).sort()].map((name) => [name, statSync(join(home, name)).mode & 0o077]);
  expect(modes).toEqual(['.', 'gateway-token', 'store.db', 'store.db-shm', 'store.db-wal'].map((name) => [name, 0]));
});
