// The one place where a model's work enters the report. It can add and annotate; nothing here removes or lowers.
import type { Snapshot } from '../../code/files/snapshot.js';
import type { EntryPoint, ProjectMap, Sink } from '../../code/project-map.js';
import type { CallGraph, SinkVerdict } from '../../code/results.js';
import { listed } from '../claims.js';
import { extendMap } from '../coverage.js';
import { type Claim, compareFindings, comparePlaces } from '../finding.js';
import { identify } from '../finding-id.js';
import type { Outcome } from '../orchestrator.js';
import { placeOf } from '../report/wording.js';
import { concealSecrets, isAboutSecret, mergeClaims } from '../scanners/merge.js';
import { verify } from '../verification.js';
import type { Harvest } from './examine.js';
import { ADDED_SINK_REASON } from './queue/queue.js';

const ENGINE = 'model';

export interface Additions {
  entries: EntryPoint[];
  sinks: Sink[];
}

/** What the harvests hold that the map lacks. */
export function additionsTo(map: ProjectMap, harvests: readonly Harvest[]): Additions {
  const entryKey = (entry: EntryPoint): string => `${placeOf(entry)} ${entry.method} ${entry.path}`;
  const sinkKey = (sink: Sink): string => `${placeOf(sink)} ${sink.category}`;
  const seen = new Set([...map.entry_points.map(entryKey), ...map.sink_inventory.map(sinkKey)]);
  const isNew = (key: string): boolean => !seen.has(key) && Boolean(seen.add(key));
  return {
    entries: harvests.flatMap(({ entries }) => entries).filter((entry) => isNew(entryKey(entry))),
    sinks: harvests.flatMap(({ sinks }) => sinks).filter((sink) => isNew(sinkKey(sink))),
  };
}

export function withAdditions(map: ProjectMap, { entries, sinks }: Additions): ProjectMap {
  const extended = extendMap(map, ENGINE, sinks, []);
  if (entries.length === 0) return extended;
  const all = [...map.entry_points, ...entries].sort(comparePlaces);
  const added = all.filter(({ framework }) => framework === ENGINE).length;
  const contributions = { syntax_tree: all.length - added, [ENGINE]: added };
  const coverage = { ...extended.coverage_report, entry_point_contributions: contributions };
  return { ...extended, entry_points: all, coverage_report: coverage };
}

export function admit(before: Outcome, harvests: readonly Harvest[], snapshot: Snapshot, graph: CallGraph): Outcome {
  const map = withAdditions(before.map, additionsTo(before.map, harvests));
  const decided = new Map(before.verdicts.map((verdict) => [verdict.id, verdict]));
  const verdicts = map.sink_inventory.map(
    ({ id, file, line, category }): SinkVerdict =>
      decided.get(id) ?? {
        id,
        file,
        line,
        category,
        verdict: 'undecided',
        reason: ADDED_SINK_REASON,
        cause: 'unknown_value',
      },
  );
  const verified = verify(
    harvests.flatMap(({ claims }) => claims),
    verdicts,
    snapshot,
  );
  const claims = verified.claims.map((claim) => ({ ...withoutSecret(claim), entry_points: entriesOf(claim, map) }));
  const own = identify(mergeClaims(concealSecrets(claims)), snapshot, graph);
  const starts = new Map(own.map(({ sink_id: id, evidence }) => [id, evidence[0]]));
  const disputes = new Map(harvests.flatMap((harvest) => [...harvest.disputes]));
  const marked = before.findings.map((finding) =>
    disputes.has(finding.id) ? { ...finding, disputed: disputes.get(finding.id) } : finding,
  );
  return {
    map,
    verdicts: verdicts.map((sink) => {
      const start = sink.verdict === 'undecided' && starts.get(sink.id);
      if (!start) return sink;
      const { cause: _, ...place } = sink;
      return { ...place, verdict: 'reached', reason: `the model found a path that starts at ${placeOf(start)}` };
    }),
    findings: [...marked, ...own].sort(compareFindings),
    rejections: [...before.rejections, ...harvests.flatMap(({ rejections }) => rejections), ...verified.rejections],
    changedFiles: [...new Set([...before.changedFiles, ...verified.changedFiles])],
  };
}

/** A model shows one path, so its entry points are those at which that path starts. */
function entriesOf({ evidence: [start] }: Claim, map: ProjectMap): Claim['entry_points'] {
  const startsIn = (file: string, first: number, last: number): boolean =>
    start?.file === file && first <= start.line && start.line <= last;
  return listed(
    map.entry_points.filter(
      ({ file, line, handler }) =>
        startsIn(file, line, line) || (handler && startsIn(handler.file, handler.line, handler.end_line)),
    ),
  );
}

/** A model that reports a secret may have seen one that our masking missed, and may have repeated it. */
function withoutSecret(claim: Claim): Claim {
  if (!isAboutSecret(claim)) return claim;
  return {
    ...claim,
    title: 'Hard-coded secret',
    message: 'The model reports a secret on this line.',
    fix: 'Read the secret from the environment or a secret store, and replace it.',
    evidence: claim.evidence.slice(-1).map(({ file, line, quote }) => ({ file, line, quote, note: '' })),
  };
}
