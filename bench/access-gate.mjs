// Deletes one guard at a time in real applications, then renames and moves guards, and sees which changes fail the gate.
// The places come from patterns in bench/access-labels.json, and not from the map.
// Usage: node bench/access-gate.mjs FOLDER_OF_CHECKOUTS [NAME]...
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { applications, draw, mapOf } from './access-support.mjs';
import { fail } from './audit-support.mjs';

const [folder, ...only] = process.argv.slice(2);
if (!folder) fail('Name the folder that holds the checkouts which bench/access-labels.json lists.');
const tally = { deletions: 0, caught: 0, doubted: 0, refactorings: 0, 'false alarms': 0, 'false doubts': 0 };

for (const [name, { sources, guards, deletions, refactorings }] of applications(only)) {
  if (!guards) continue;
  const root = mkdtempSync(join(tmpdir(), 'probative-access-'));
  cpSync(realpathSync(join(folder, name)), root, { recursive: true, filter: (path) => !path.endsWith('/.git') });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@localhost', ...args], {
      cwd: root,
      encoding: 'utf8',
    });
  git('init', '-q');
  git('add', '-A');
  git('commit', '-qm', 'base');
  const files = git('ls-files')
    .split('\n')
    .filter((path) => new RegExp(sources).test(path));
  const read = (path) => readFileSync(join(root, path), 'utf8');
  const weakened = async (edit) => {
    edit();
    const { report } = await mapOf(root, { diff: 'HEAD' });
    if (git('status', '--porcelain') === '') fail(`An edit of ${name} changed nothing.`);
    git('checkout', '-q', '.');
    git('clean', '-qfd');
    return report.comparison;
  };

  const places = files.flatMap((path) =>
    guards.flatMap((pattern) =>
      [...read(path).matchAll(new RegExp(pattern, 'gm'))].map(({ 0: text, index }) => ({ path, text, index })),
    ),
  );
  for (const { path, text, index } of draw(places, deletions, (place) => `${place.path} ${place.index}`)) {
    const before = read(path);
    const { weaker, doubtful } = await weakened(() =>
      writeFileSync(join(root, path), before.slice(0, index) + before.slice(index + text.length)),
    );
    tally.deletions++;
    tally.caught += Number(weaker.length > 0);
    tally.doubted += Number(weaker.length === 0 && doubtful.length > 0);
    const line = before.slice(0, index).split('\n').length;
    console.log(
      `${name} ${path}:${line} without ${text.trim().split('\n')[0]}: ${weaker.length > 0 ? 'fails' : doubtful.length > 0 ? 'is doubted' : 'PASSES'}`,
    );
  }
  for (const { replace = {}, move = {} } of refactorings) {
    const { weaker, doubtful } = await weakened(() => {
      for (const [pattern, text] of Object.entries(replace))
        for (const path of files) writeFileSync(join(root, path), read(path).replace(new RegExp(pattern, 'gm'), text));
      for (const [from, to] of Object.entries(move)) {
        mkdirSync(dirname(join(root, to)), { recursive: true });
        renameSync(join(root, from), join(root, to));
      }
    });
    tally.refactorings++;
    tally['false doubts'] += Number(doubtful.length > 0);
    tally['false alarms'] += Number(weaker.length > 0);
    console.log(
      `${name} with ${[...Object.keys(replace), ...Object.keys(move)].join(', ')} changed: ${weaker.length > 0 ? `FAILS, as ${weaker[0].path} ${weaker[0].reason}` : 'passes'}`,
    );
  }
  rmSync(root, { recursive: true, force: true });
}
console.log(tally);
