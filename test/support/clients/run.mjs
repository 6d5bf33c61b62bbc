// `npm run test:clients [-- CLIENT... VITEST_ARGUMENTS...]` installs real agent clients and runs test/clients/ with
// an empty environment, in a network namespace that has only loopback.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CATALOGUE, CLIENTS_FOLDER, programOf, ROOT } from './catalogue.mjs';

/** Machine-wide settings would reach a client whatever its home, so their folders are covered. */
const ISOLATE = `set -e
ip link set lo up 2>/dev/null || python3 -c 'import fcntl, socket, struct; fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 1))'
for folder in /etc/claude-code /etc/codex /etc/gemini-cli /etc/qwen-code /etc/opencode; do
  if [ -d "$folder" ]; then mount -t tmpfs none "$folder"; fi
done
exec "$@"`;

function stop(message) {
  console.error(message);
  process.exit(1);
}

function install(name) {
  const folder = join(CLIENTS_FOLDER, name);
  const [, packageName, version] = /^(.+)@(.+)$/.exec(CATALOGUE[name]);
  const manifest = join(folder, 'node_modules', packageName, 'package.json');
  if (existsSync(programOf(name)) && JSON.parse(readFileSync(manifest, 'utf8')).version === version) return;
  console.error(`Installing ${CATALOGUE[name]}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{"private": true}\n');
  const flags = ['--prefix', folder, '--no-audit', '--no-fund', '--loglevel=error'];
  if (spawnSync('npm', ['install', ...flags, CATALOGUE[name]], { stdio: 'inherit' }).status !== 0) {
    stop(`Could not install ${CATALOGUE[name]}.`);
  }
}

const given = process.argv.slice(2);
const chosen = given.filter((word) => Object.hasOwn(CATALOGUE, word));
const names = chosen.length > 0 ? chosen : Object.keys(CATALOGUE);
const namespaces = ['--map-root-user', '--net', '--mount'];
if (spawnSync('unshare', [...namespaces, 'true']).status !== 0) {
  stop('Real clients run only in a network namespace. That needs Linux, `unshare` and user namespaces.');
}
for (const name of names) install(name);

const vitest = [
  process.execPath,
  join(ROOT, 'node_modules/vitest/vitest.mjs'),
  'run',
  '--config',
  'test/clients/vitest.config.ts',
];
const env = {
  PATH: `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin`,
  NO_COLOR: '1',
  PROBATIVE_CLIENTS: names.join(','),
  PROBATIVE_CLIENTS_FOLDER: CLIENTS_FOLDER,
};
const command = [
  ...namespaces,
  'sh',
  '-c',
  ISOLATE,
  'sh',
  ...vitest,
  ...given.filter((word) => !chosen.includes(word)),
];
process.exit(spawnSync('unshare', command, { cwd: ROOT, env, stdio: 'inherit' }).status ?? 1);
