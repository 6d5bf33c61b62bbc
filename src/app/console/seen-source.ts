// What an audit keeps of the files that it read, so that later edits to them falsify no view and no comparison.
import { randomBytes } from 'node:crypto';
import type { Audit } from '../../audit/audit.js';
import { known } from '../../audit/policy/known.js';
import { isNamedIn } from '../../audit/policy/matching.js';
import type { Skip } from '../../audit/policy/out-of-sight.js';
import { linesQuotedAs } from '../../audit/quotes.js';
import type { KnownFinding } from '../../audit/report/comparison.js';
import { sha256 } from '../../core/hash.js';
import { groupBy } from '../../core/lists.js';
import type { Store } from '../../store/store.js';

export interface SeenSource {
  digests: [file: string, digest: string][];
  /** The line of each finding that this folder has ever had, and where it stood in this audit. */
  quotes: { file: string; quote: string; lines: readonly number[] }[];
  /** The functions that held those findings, and whether each file still had the name. */
  functions: { file: string; name: string; isWritten: boolean }[];
  /** The files with such a line that became something other than source. */
  moved: (Skip & { from: string })[];
  /** Findings that the settings kept out of the report. They are still there, so they are not fixed. */
  leftOut?: KnownFinding[];
}

const SALT = ['settings', 'source-salt'] as const;

/** Salted by the store, because a run can be exported, and a file's plain hash would confirm a guess of its secret. */
export function digesterOf(store: Store): (hash: string) => string {
  const saltOf = (): string | undefined => store.records.get<string>(...SALT);
  if (!saltOf()) store.transaction(() => store.records.put(...SALT, saltOf() ?? randomBytes(16).toString('hex')));
  const salt = saltOf();
  return (hash) => sha256(`${salt}${hash}`).slice(0, 12);
}

/** Nothing for a run that was stored without it. */
export function seenBy(
  store: Store,
  runId: string,
  report = store.runs.lastEvent<{ source?: string }>(runId, 'report'),
): SeenSource | undefined {
  const blob = report?.data.source;
  return blob === undefined ? undefined : JSON.parse(store.blobs.text(blob));
}

function lastSeen(store: Store, root: string): SeenSource | undefined {
  for (const { id, meta } of store.runs.list({ kind: 'audit' })) {
    const seen = meta.root === root && seenBy(store, id);
    if (seen) return seen;
  }
  return undefined;
}

export async function noteSource(store: Store, root: string, audit: Audit): Promise<SeenSource> {
  const { report, snapshot } = audit;
  const earlier = lastSeen(store, root);
  const own = [...[...report.findings, ...report.suppressed].map(known), ...(report.comparison?.known ?? [])];
  const quoted = groupBy([...(earlier?.quotes ?? []), ...own], ({ file }) => file);
  const holders = own.flatMap(({ file, function: name }) => (name ? [{ file, name }] : []));
  const functions = new Map(
    [...(earlier?.functions ?? []), ...holders].map((each) => [`${each.file}\0${each.name}`, each]),
  );
  const digestOf = digesterOf(store);
  return {
    digests: snapshot.files.map(({ path, hash }) => [path, digestOf(hash)]),
    quotes: [...quoted].flatMap(([file, places]) =>
      [...new Set(places.map(({ quote }) => quote))].map((quote) => ({
        file,
        quote,
        lines: linesQuotedAs(quote, snapshot.lines(file) ?? []),
      })),
    ),
    functions: [...functions.values()].map(({ file, name }) => ({
      file,
      name,
      isWritten: isNamedIn(snapshot.lines(file) ?? [], name),
    })),
    moved: earlier ? await movedSince(earlier, audit) : [],
    leftOut: audit.leftOut?.map(known),
  };
}

async function movedSince(earlier: SeenSource, { report, snapshot, codebase }: Audit): Promise<SeenSource['moved']> {
  const lasting = earlier.moved.filter(({ from, path }) => snapshot.has(path) && !snapshot.has(from));
  const before = new Map(earlier.digests);
  const gone = earlier.quotes.filter(({ file }) => before.has(file) && !snapshot.has(file));
  // The search reads every file, so it is made only where a file has come and one has gone.
  if (gone.length === 0 || codebase.scanned().every(({ path, language }) => language || before.has(path)))
    return lasting;
  const { movedOutOfSource } = await import('../../audit/policy/unread.js');
  const tree = { snapshot, codebase, coverage: report.project_map.coverage_report };
  const moved = [...groupBy(gone, ({ file }) => file)].flatMap(([from, quotes]) =>
    movedOutOfSource(quotes, tree).map((skip) => ({ ...skip, from })),
  );
  return [...lasting, ...moved];
}
