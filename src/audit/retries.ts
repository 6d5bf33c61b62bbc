// What the Orchestrator can send back for another pass, and how each pass is made.
import { posix } from 'node:path';
import type { Codebase } from '../code/codebase.js';
import type { Snapshot } from '../code/files/snapshot.js';
import type { BlindSpot, CoverageReport } from '../code/project-map.js';
import type { Survey } from './recon.js';

export interface Retry {
  /** `text_search` looks for sinks in a file's text. `add_file` takes in a skipped file that the project imports. */
  action: 'text_search' | 'add_file';
  file: string;
  because: string;
}

const INSTALLED = /(^|\/)(node_modules|\.?venv|site-packages)\/$/;
const MODULE_FILE = /\.[cm]?[jt]sx?$/;
/** A match in a comment does no harm: it only brings one more file into the audit. */
const RELATIVE_IMPORT = /\b(?:require|import|from)[\s(]{0,20}["'`](\.\.?\/[^"'`\n]{1,300})["'`]/g;
const MODULE_ENDINGS = ['', '.js', '.ts', '.mjs', '.cjs', '.jsx', '.tsx', '/index.js', '/index.ts'];

export function possibleRetries(coverage: CoverageReport, snapshot: Snapshot): Retry[] {
  const searches = coverage.blind_spots
    .filter(({ kind, line }) => kind === 'parse_error' || (kind === 'engine_fault' && line === 1))
    .map(({ file, kind }): Retry => ({ action: 'text_search', file, because: kind }));
  return [...searches, ...importedButSkipped(coverage, snapshot)];
}

/** A folder's name must not hide code that the project runs as its own, by a relative import. */
function importedButSkipped(coverage: CoverageReport, snapshot: Snapshot): Retry[] {
  const folders = coverage.skipped
    .filter(({ path, reason }) => reason === 'vendored' && path.endsWith('/') && !INSTALLED.test(path))
    .map(({ path }) => path);
  if (folders.length === 0) return [];
  return snapshot.files
    .filter(({ path }) => MODULE_FILE.test(path))
    .flatMap(({ path }) =>
      [...snapshot.text(path).matchAll(RELATIVE_IMPORT)].flatMap(([, name = '']): Retry[] => {
        const stem = posix.join(posix.dirname(path), name);
        if (!folders.some((folder) => `${stem}/`.startsWith(folder))) return [];
        const file = MODULE_ENDINGS.map((ending) => stem + ending).find((candidate) => snapshot.couldAdd(candidate));
        return file ? [{ action: 'add_file', file, because: `imported by ${path}` }] : [];
      }),
    );
}

/** Adds what the retries find to the survey. Sinks that are already listed are never listed again. */
export async function retry(
  retries: readonly Retry[],
  found: Survey,
  snapshot: Snapshot,
  codebase: Codebase,
): Promise<Survey> {
  const filesFor = (action: Retry['action']): string[] =>
    retries.filter((item) => item.action === action).map(({ file }) => file);
  const listed = new Set(found.sinks.map(({ file, line, category }) => `${file}\0${line}\0${category}`));
  const byText = filesFor('text_search')
    .flatMap((file) => codebase.searchText(file))
    .filter(({ file, line, category }) => !listed.has(`${file}\0${line}\0${category}`));
  const survey = { ...found, sinks: [...found.sinks, ...byText] };

  const added = snapshot.add(filesFor('add_file'));
  if (added.length === 0) return survey;
  await codebase.add(added);
  const paths = new Set(added.map(({ path }) => path));
  const { sinks, blindSpots } = codebase.inventory();
  return {
    ...survey,
    sinks: [...survey.sinks, ...sinks.filter(({ file }) => paths.has(file))],
    blindSpots: [...survey.blindSpots, ...blindSpots.filter(({ file }) => paths.has(file))],
  };
}

/** The survey, with a blind spot for each file that the bound on rounds kept out. */
export function withUndone(found: Survey, left: readonly Retry[]): Survey {
  const spots = left
    .filter(({ action }) => action === 'add_file')
    .map(({ file, because }): BlindSpot => ({ file, kind: 'bound', reason: `not read, although it is ${because}` }));
  return { ...found, blindSpots: [...found.blindSpots, ...spots] };
}
