import { isUnder } from '../code/files/reading.js';
import type { BlindSpot, EntryPoint, FunctionSpan } from '../code/project-map.js';
import type { SinkVerdict } from '../code/results.js';
import { ProbativeError } from '../core/errors.js';
import type { Audit } from './audit.js';
import type { Finding, SuppressedFinding } from './finding.js';
import { quoteOf } from './quotes.js';

export type ExplainedSink = SinkVerdict & { sink_symbol: string };

/** Why a line was or was not reported. */
export interface Explanation {
  file: string;
  line: number;
  status: 'reported' | 'suppressed' | 'undecided' | 'cleared' | 'on_path' | 'blind_spot' | 'skipped' | 'no_sink';
  summary: string;
  quote?: string;
  findings: Finding[];
  suppressed: SuppressedFinding[];
  /** Findings elsewhere whose path runs through this line. */
  passing_through: Finding[];
  sinks: ExplainedSink[];
  /** A call that spans lines is listed on one of them. */
  nearby_sinks: ExplainedSink[];
  blind_spots: BlindSpot[];
  function?: FunctionSpan;
  /** The entry points from which calls lead to this function. */
  entry_points: EntryPoint[];
}

const NEARBY_LINES = 5;

export function explain(audit: Audit, file: string, line: number): Explanation {
  const { report, snapshot, codebase } = audit;
  const { coverage_report: coverage, sink_inventory: inventory } = report.project_map;
  const lines = snapshot.lines(file);
  const skip = coverage.skipped.find(({ path }) => path === file || (!lines && isUnder(path.replace(/\/$/, ''), file)));
  if (!lines && !skip) throw new ProbativeError('path_not_found', `The root has no file ${file}.`, 'Check the path.');
  const text = lines?.[line - 1];
  if (lines && text === undefined) {
    throw new ProbativeError('bad_line', `${file} has no line ${line}.`, `It has ${lines.length} lines.`);
  }

  const isHere = (place: { file: string; line?: number }): boolean =>
    place.file === file && (place.line ?? line) === line;
  const symbols = new Map(inventory.filter((sink) => sink.file === file).map((sink) => [sink.id, sink.sink_symbol]));
  const near = report.sinks
    .filter((sink) => sink.file === file && Math.abs(sink.line - line) <= NEARBY_LINES)
    .map((sink) => ({ ...sink, sink_symbol: symbols.get(sink.id) ?? '' }));
  const owner = lines && codebase.callGraph().functionAt(file, line);
  const facts = {
    ...(text !== undefined && { quote: quoteOf(text) }),
    findings: report.findings.filter(isHere),
    suppressed: report.suppressed.filter(isHere),
    passing_through: report.findings.filter((finding) => !isHere(finding) && finding.evidence.some(isHere)),
    sinks: near.filter(isHere),
    nearby_sinks: near.filter((sink) => !isHere(sink)),
    blind_spots: coverage.blind_spots.filter(
      (spot) => isHere(spot) || (spot.file === file && spot.kind === 'parse_error'),
    ),
    ...(owner && { function: { file, name: owner.name, line: owner.line, end_line: owner.end_line } }),
    entry_points: owner ? entryPointsAbove(owner.id, audit) : [],
  };
  const [status, summary] = conclude(facts, skip?.reason);
  return { file, line, status, summary, ...facts };
}

function conclude(
  facts: Omit<Explanation, 'file' | 'line' | 'status' | 'summary'>,
  skipReason: string | undefined,
): [Explanation['status'], string] {
  const [suppressed] = facts.suppressed;
  const open = facts.sinks.find(({ verdict }) => verdict !== 'cleared');
  const [sink] = facts.sinks;
  if (facts.findings.length > 0)
    return ['reported', `Reported: ${facts.findings.map(({ title }) => title).join(', ')}.`];
  if (suppressed)
    return ['suppressed', `Found, and suppressed (${suppressed.suppression.kind}): ${suppressed.suppression.reason}`];
  if (open?.verdict === 'reached')
    return ['on_path', `Its sink is reached, and the flaw is reported at another line: ${open.reason}`];
  if (open) return ['undecided', `Not reported, and not known to be safe. Its sink is undecided: ${open.reason}`];
  if (sink) return ['cleared', `Not reported, because its sink is cleared: ${sink.reason}`];
  if (facts.passing_through.length > 0) return ['on_path', 'Not a sink, but on the path of a finding.'];
  if (skipReason) return ['skipped', `Not reported, because the file was skipped: ${skipReason}`];
  if (facts.blind_spots[0]) return ['blind_spot', `Not reported, but in a blind spot: ${facts.blind_spots[0].reason}`];
  return ['no_sink', 'Not reported, because no rule makes this line a sink or a flaw. To add one, use --rules.'];
}

function entryPointsAbove(functionId: string, { report, codebase }: Audit): EntryPoint[] {
  const graph = codebase.callGraph();
  const callers = new Set([functionId]);
  for (const id of callers) for (const caller of graph.node(id)?.callers ?? []) callers.add(caller);
  return report.project_map.entry_points.filter(({ handler }) => {
    const isHandler = (node: FunctionSpan): boolean =>
      node.line === handler?.line && node.end_line === handler.end_line;
    return handler && graph.functionsIn(handler.file).some((node) => isHandler(node) && callers.has(node.id));
  });
}
