// The audited code as it is on disk now, and whether that is what the audit saw.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { concealed, quoteHolds, quoteOf } from '../../audit/quotes.js';
import type { AuditReport } from '../../audit/report/report.js';
import { readInside, splitLines } from '../../code/files/reading.js';
import { maskSource } from '../../code/secrets/mask.js';
import { ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { sha256 } from '../../core/hash.js';
import { MASK } from '../../core/redact.js';
import type { Store } from '../../store/store.js';
import type { AuditMeta } from '../audit-reports.js';
import { highlight, type Piece } from './highlight.js';
import { MAX_SOURCE_LINE_CHARACTERS, SOURCE_CONTEXT_LINES } from './limits.js';
import { digesterOf, seenBy } from './seen-source.js';
import { allFindings, writtenReport } from './triaged-report.js';

export interface SourceExcerpt {
  firstLine: number;
  lines: string[];
  /** The same lines, cut up for colouring. */
  pieces: Piece[][];
  hasChanged: boolean;
  /** Whether the line asked for is shown to be the one that the audit meant. */
  holds: boolean;
}

export interface PresentFile {
  /** With secrets masked. */
  lines: string[];
  hasChanged: boolean;
}

/** Reads the files of an audit's folder. Of a run that kept no digests, a file has changed if it was written since. */
export function fileReader(store: Store, runId: string): (file: string) => PresentFile {
  const { meta, startedAt } = store.runs.require<AuditMeta>(runId, 'audit');
  const digests = new Map(seenBy(store, runId)?.digests);
  return (file) => {
    const text = readInside(meta.root, file);
    const hasChanged = digests.has(file)
      ? digests.get(file) !== digesterOf(store)(sha256(text))
      : statSync(join(meta.root, file)).mtimeMs > startedAt;
    return { lines: splitLines(maskSource(file, text)), hasChanged };
  };
}

function quotesIn(report: AuditReport, file: string): { line: number; quote: string }[] {
  const paths = allFindings(report).map(({ evidence, disputed }) =>
    disputed?.guard ? [...evidence, disputed.guard] : evidence,
  );
  const guards = report.access?.map(({ evidence }) => evidence) ?? [];
  return [...paths, ...guards].flatMap((steps) => steps.filter((step) => step.file === file));
}

/** The lines around one. Only a file that the report names is read. */
export function readSource(store: Store, runId: string, file: string, line: number): SourceExcerpt {
  const report = writtenReport(store, runId);
  const { sink_inventory, entry_points, coverage_report } = report.project_map;
  const quotes = quotesIn(report, file);
  const reviewed = report.review?.items.flatMap(({ subjects }) => subjects) ?? [];
  const handlers = entry_points.flatMap(({ handler }) => handler ?? []);
  const places = [reviewed, handlers, sink_inventory, entry_points, coverage_report.blind_spots];
  if (quotes.length === 0 && !places.some((list) => list.some((place) => place.file === file))) {
    throw new ProbativeError('path_not_found', `The report names no file ${file}.`, 'Follow a link in the report.');
  }
  const { lines, hasChanged } = fileReader(store, runId)(file);
  // Another scanner saw a secret that our own masking does not know. Its line may have moved, so match by its name.
  const hidden = quotes.filter(({ quote, line: at }) => quote.endsWith(MASK) && quote !== quoteOf(lines[at - 1] ?? ''));
  const hiddenQuotes = new Set(hidden.map(({ quote }) => quote));
  const shown = lines.slice(0, line + SOURCE_CONTEXT_LINES).map((text) => {
    const covered = concealed(quoteOf(text));
    return text.trim() !== '' && hiddenQuotes.has(covered) ? covered : truncate(text, MAX_SOURCE_LINE_CHARACTERS);
  });
  const firstLine = Math.max(1, Math.min(line, lines.length) - SOURCE_CONTEXT_LINES);
  return {
    firstLine,
    lines: shown.slice(firstLine - 1),
    pieces: highlight(shown, file).slice(firstLine - 1),
    hasChanged,
    holds: !hasChanged || quotes.some((step) => step.line === line && quoteHolds(step.quote, lines[line - 1] ?? '')),
  };
}
