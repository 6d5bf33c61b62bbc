// One audit as a comparison sees it, whether it has just run, lies in the store, or was read from a saved report.
import { isProse } from '../../code/names/paths.js';
import type { SinkVerdict } from '../../code/results.js';
import type { AccessRow } from '../access/rows.js';
import { type Finding, ownStep } from '../finding.js';
import type { KnownFinding } from '../report/comparison.js';
import type { KnownSetting, Scope, TaughtRecord } from '../report/report.js';
import { placeOf } from '../report/wording.js';

export const SECRET_RULE = 'hard-coded-credential';

export type KnownSink = Omit<SinkVerdict, 'reason'> & { reason?: string };

export interface Side {
  findings: readonly KnownFinding[];
  sinks: readonly KnownSink[];
  /** Each as `entryName` gives it. */
  entries: ReadonlySet<string>;
  scope?: Scope;
  /** As the report's `unmodelled_calls`. */
  unmodelled?: Record<string, string[]>;
  settings?: readonly KnownSetting[];
  taught?: TaughtRecord;
  access?: readonly AccessRow[];
}

/** A file's masked lines as they are after the change. Nothing if the file is gone or was not read. */
export type LinesOf = (file: string) => readonly string[] | undefined;

/** The masked lines of each file that may have changed since the earlier audit. Nothing if they are not at hand. */
export type ChangedFiles = () => ReadonlyMap<string, readonly string[]> | undefined;

export const COMMENT_LINE = /^\s*(?:#|\/\/)/;

export function firstPlace(
  files: Iterable<readonly [string, readonly string[]]>,
  holds: (text: string, place: string) => boolean,
): string | undefined {
  for (const [file, lines] of files) {
    const at = lines.findIndex((text, index) => holds(text, placeOf({ file, line: index + 1 })));
    if (at >= 0) return placeOf({ file, line: at + 1 });
  }
  return undefined;
}

/** As `firstPlace`, with prose and comments left out. */
export const firstInCode: typeof firstPlace = (files, holds) =>
  firstPlace(
    [...files].filter(([file]) => !isProse(file)),
    (text, place) => !COMMENT_LINE.test(text) && holds(text, place),
  );

/** Its own line, and those that repeat its flaw. */
export function placesOf(finding: KnownFinding): Pick<KnownFinding, 'file' | 'line' | 'quote'>[] {
  return [finding, ...(finding.paths ?? []).flatMap(({ repeat }) => repeat ?? [])];
}

type Quoted = Omit<KnownFinding, 'quote'> &
  Pick<Finding, 'entry_points'> & { evidence: readonly { file: string; line: number; quote: string }[] };

export function known(finding: Quoted): KnownFinding {
  const { id, rule, file, line, severity, origin, sink_id, paths, evidence, entry_points: entries = [] } = finding;
  const through = [...new Set([...evidence, ...entries].map((step) => step.file))].filter((other) => other !== file);
  const quote = ownStep(finding)?.quote ?? '';
  return {
    id,
    rule,
    file,
    line,
    quote,
    severity,
    confidence: finding.confidence,
    origin,
    function: finding.function,
    sink_id,
    paths,
    through,
    ...(finding.rests_on && { rests_on: finding.rests_on }),
  };
}
