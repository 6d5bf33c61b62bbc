// What a coverage report says of the code that an audit did not see.
import { ARCHIVED_CODE } from '../../code/files/archives.js';
import { COMPILED_CODE } from '../../code/names/source-kinds.js';
import type { CoverageReport } from '../../code/project-map.js';

export type Skip = CoverageReport['skipped'][number];

/** The code behind these was read, although not all of it could be followed. */
const READ = new Set<string>(['dynamic_call', 'bound', 'no_entry_point', 'no_input', 'broken_manifest']);

/** A build puts these beside the code. They are part of a change only if git tracks them. */
export const INSTALLED = /(^|\/)(node_modules|\.?venv|__pycache__)(\/|$)/;

export function wasNotRead({ kind }: { kind: string }): boolean {
  return !READ.has(kind);
}

/** Left out because the user said so. */
export function isExcluded({ reason }: Skip): boolean {
  return /^(excluded|not matched)/.test(reason);
}

export function isCompiledCode({ reason }: Skip): boolean {
  return reason === COMPILED_CODE || reason === ARCHIVED_CODE;
}

export function isLink({ reason }: Skip): boolean {
  return reason.startsWith('symbolic link');
}

/** Where two reports are all there is to go by: the places to which code may have gone between them. */
export function newHidingPlaces(earlier: readonly Skip[], later: readonly Skip[]): Skip[] {
  const before = new Set(earlier.map(({ path }) => path));
  return later.filter(
    ({ path, reason }) => !before.has(path) && !INSTALLED.test(path) && !/^(ignored|generated)/.test(reason),
  );
}

/** Gives the entry for a file, or for the folder or link above it. */
export function skipFinder(skipped: readonly Skip[]): (file: string) => Skip | undefined {
  const byPath = new Map(skipped.map((skip) => [skip.path.replace(/\/$/, ''), skip]));
  return (file) => {
    for (let end = file.length; end > 0; end = file.lastIndexOf('/', end - 1)) {
      const skip = byPath.get(file.slice(0, end));
      if (skip) return skip;
    }
    return undefined;
  };
}
