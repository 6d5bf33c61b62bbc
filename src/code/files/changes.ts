// What git says belongs to a working tree, including the parts that the audit does not enter.
import { git } from './git.js';

const SUBMODULE_ROW = /^:\d+ 160000 /;

function fieldsOf(root: string, args: string[]): string[] {
  return git(root, args).toString().split('\0').slice(0, -1);
}

export function trackedFiles(root: string): string[] {
  return fieldsOf(root, ['ls-files', '-z', '--cached']);
}

/** Those that `git add` would take. */
export function untrackedFiles(root: string): string[] {
  return fieldsOf(root, ['ls-files', '-z', '--others', '--exclude-standard']);
}

/** The submodules that were added or moved to another commit since `commit`. */
export function changedSubmodules(root: string, commit: string): string[] {
  const options = ['--cached', '--raw', '-z', '--relative', '--no-renames', '--ignore-submodules=none'];
  const fields = fieldsOf(root, ['diff-index', ...options, commit, '--']);
  return fields.filter((_path, at) => at % 2 === 1 && SUBMODULE_ROW.test(fields[at - 1] ?? ''));
}
