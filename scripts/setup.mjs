// Installs and builds, each only when its inputs changed. Writes to standard error alone, so that
// `npm start --silent -- audit PATH --format json` prints nothing but the report.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf, root, sourceDigest, stampFile } from './sources.mjs';

const isCurrent = (file, digest) => existsSync(file) && readFileSync(file, 'utf8') === digest;

function run(title, command, args) {
  console.error(`${title}…`);
  const shell = process.platform === 'win32' && command === 'npm';
  const { status } = spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], shell });
  if (status !== 0) {
    console.error(`${title} failed. Mend the error above and run the command again.`);
    process.exit(status ?? 1);
  }
}

const installStamp = join(root, 'node_modules', '.installed-from');
const lockDigest = digestOf(['package-lock.json']);
if (!isCurrent(installStamp, lockDigest)) {
  run('Installing dependencies', 'npm', ['ci', '--include=dev', '--ignore-scripts']);
  writeFileSync(installStamp, lockDigest);
}
if (!isCurrent(stampFile, sourceDigest())) run('Building', process.execPath, ['scripts/build.mjs']);
