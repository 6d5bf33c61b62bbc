// The one place where a review's work enters the report. It can add and annotate; nothing here removes or lowers
// what the engine found.
import type { Snapshot } from '../../code/files/snapshot.js';
import type { ProjectMap } from '../../code/project-map.js';
import type { SinkVerdict } from '../../code/results.js';
import { groupBy } from '../../core/lists.js';
import { MASK } from '../../core/redact.js';
import { extendMap } from '../coverage.js';
import {
  type Claim,
  compareFindings,
  comparePlaces,
  type Evidence,
  type Finding,
  isAtLeast,
  type MergedClaim,
} from '../finding.js';
import { identify } from '../finding-id.js';
import type { Outcome } from '../orchestrator.js';
import { quoteHolds } from '../quotes.js';
import type { ReviewedClaim } from '../report/review.js';
import { placeOf } from '../report/wording.js';
import { type Rejection, verify } from '../verification.js';
import { asItStands } from './after-edits.js';
import { ruleOf } from './checks/claims.js';
import { isWeaknessOf } from './checks/sink-families.js';
import type { Engine } from './engine-state.js';
import type { Entry, EntryOf, Ledger } from './ledger.js';
import { replacedTries, wordsOf } from './retries.js';
import type { Fate, Standing } from './standing.js';

const ORIGIN = 'model';
/** The names under which `--model` works. No outside reviewer's name can have a space. */
export const MODEL_ANALYST = 'the model';
export const MODEL_VERIFIER = 'the model as verifier';

/** The engine's map and verdicts, with the entry points and sinks that reviewers added. */
export function withAdditions({ map, verdicts }: Outcome, standing: Standing): Pick<Outcome, 'map' | 'verdicts'> {
  const sinks = standing.kept('sink').map(({ sink }) => sink);
  const entries = standing.kept('entry_point').map(({ entry }) => entry);
  const extended: ProjectMap = extendMap(map, ORIGIN, sinks, []);
  if (entries.length > 0) {
    extended.entry_points = [...map.entry_points, ...entries].sort(comparePlaces);
    extended.coverage_report.entry_point_contributions = {
      syntax_tree: map.entry_points.length,
      [ORIGIN]: entries.length,
    };
  }
  const decided = new Map(verdicts.map((verdict) => [verdict.id, verdict]));
  const added = { verdict: 'undecided', reason: 'the model found it in a blind spot', cause: 'unknown_value' } as const;
  return {
    map: extended,
    verdicts: extended.sink_inventory.map(
      ({ id, file, line, category }) => decided.get(id) ?? { id, file, line, category, ...added },
    ),
  };
}

export function admit(
  { outcome: before, near, changed }: Engine,
  ledger: Ledger,
  standing: Standing,
): Outcome & { claims: ReviewedClaim[] } {
  const { snapshot } = near.source;
  const { map, verdicts } = withAdditions(before, standing);
  const late = new Map<string, string>();
  const changedFiles = new Set([...before.changedFiles, ...changed]);
  /** `--model` promises a verifier. An outside reviewer may have none, and its findings say so. */
  const isAdmitted = ({ id, reviewer }: Entry): boolean => {
    if (reviewer === MODEL_ANALYST && !ledger.verdicts.has(id))
      late.set(id, 'the review stopped before a verifier had judged it');
    return !late.has(id);
  };

  const confirmed = new Set(
    [...standing.confirmations]
      .filter(([, entry]) => isAdmitted(entry) && !entry.claim.evidence.some(({ file }) => changed.has(file)))
      .map(([id]) => id),
  );

  const conceal = concealing(ledger.ofType('finding'), snapshot);
  const sinkIds = new Set(verdicts.map(({ id }) => id));
  const claims = new Map<Evidence[], { id: string; claim: Claim }>();
  for (const entry of standing.kept('finding').filter(isAdmitted)) {
    const { sink_id: sinkId, ...moved } = asItStands(conceal(verifiedClaim(entry, ledger)), snapshot);
    const claim: Claim = {
      ...moved,
      ...(sinkId && sinkIds.has(sinkId) && { sink_id: sinkId }),
      ...(confirmed.has(entry.id) && { confidence: 'medium' }),
    };
    const checked = verify([claim], verdicts, snapshot);
    for (const file of checked.changedFiles) changedFiles.add(file);
    if (checked.rejections[0]) late.set(entry.id, `since it was claimed, ${checked.rejections[0].reason}`);
    else claims.set(claim.evidence, { id: entry.id, claim });
  }
  const own = identify(
    [...claims.values()].map(({ claim }) => claim),
    snapshot,
    near.graph,
  );
  const findingIds = new Map(own.map(({ id, evidence }) => [claims.get(evidence)?.id, id]));

  const disputes = new Map<string, Finding['disputed']>();
  for (const { id, findingId, dispute } of standing.kept('dispute').filter(isAdmitted)) {
    const gone = [findingId, dispute.repeats].find((named) => named && !before.findings.some((it) => it.id === named));
    if (gone) late.set(id, `${gone} is no longer reported`);
    else {
      disputes.set(findingId, { ...dispute, verified: ledger.verdicts.has(id) });
      findingIds.set(id, findingId);
    }
  }
  const marked = before.findings.map(
    (finding): Finding => ({
      ...finding,
      ...(disputes.has(finding.id) && { disputed: disputes.get(finding.id) }),
      ...(confirmed.has(finding.id) && {
        confidence: 'medium',
        also_reported_by: [...(finding.also_reported_by ?? []), ORIGIN],
      }),
    }),
  );

  const upheld = [...own, ...marked.filter(({ id }) => confirmed.has(id))];
  const judged = verdicts.map(judgedBy(upheld, standing.kept('safe_sink')));
  const judgedById = new Map(judged.map((sink) => [sink.id, sink]));
  for (const { id, sinkId } of standing.kept('safe_sink')) {
    const sink = judgedById.get(sinkId);
    if (!sink?.opinion) late.set(id, sink ? `that sink is now ${sink.verdict}` : 'that sink is no longer listed');
  }

  const replaced = replacedTries(standing);
  const fateOf = (entry: Entry): Fate => {
    const reason = late.get(entry.id);
    return reason ? { status: 'rejected', reason } : standing.fateOf(entry);
  };
  const unverified = new Set(standing.unverified().map(({ id }) => id));
  const reviewed = standing.entries.map((entry): ReviewedClaim => {
    const claim = describe(entry, fateOf(entry));
    const { merged_into: into = entry.id } = claim;
    const findingId = ledger.entries.has(into) ? findingIds.get(into) : into;
    const successor = replaced.get(entry.id);
    const said = entry.type === 'finding' && entry.claim;
    const message = wordsOf(entry);
    const isForVerifier = claim.status !== 'rejected' && (unverified.has(entry.id) || ledger.verdicts.has(entry.id));
    return {
      ...claim,
      ...(isForVerifier && { verified: !unverified.has(entry.id) }),
      ...(said && { cwe: said.cwe, severity: said.severity }),
      ...(message && { message }),
      ...(findingId && { finding_id: findingId }),
      ...(successor && { replaced_by: successor }),
    };
  });
  return {
    ...before,
    map,
    verdicts: judged,
    findings: [...marked, ...own].map(withMerged(reviewed, ledger)).sort(compareFindings),
    rejections: [
      ...before.rejections,
      ...standing.entries.flatMap((entry) => (replaced.has(entry.id) ? [] : rejectionOf(entry, fateOf(entry)))),
    ],
    changedFiles: [...changedFiles],
    claims: reviewed,
  };
}

/** A finding keeps its own rating, and carries the words and the rating of each claim that was merged into it. */
function withMerged(claims: readonly ReviewedClaim[], ledger: Ledger): (finding: Finding) => Finding {
  const merged = claims.filter((claim) => claim.status === 'merged' && !claim.replaced_by);
  const byFinding = groupBy(merged, (claim) => claim.finding_id ?? '');
  return (finding) => {
    const said = (byFinding.get(finding.id) ?? []).flatMap(({ id }): MergedClaim[] => {
      const entry = ledger.entries.get(id);
      if (entry?.type !== 'finding') return [];
      const { title, cwe, severity, message, fix, verified } = verifiedClaim(entry, ledger);
      return [{ id, title, cwe, severity, message, fix, verified }];
    });
    return said.length > 0 ? { ...finding, merged_claims: said } : finding;
  };
}

export function describe(entry: Entry, fate: Fate): ReviewedClaim {
  const { id, item, reviewer, kind, title, file, line } = entry;
  const reason = fate.status === 'kept' ? entry.type === 'rule' && entry.effect : fate.reason;
  const into = fate.status === 'merged' && fate.into;
  return {
    id,
    item,
    reviewer,
    kind,
    title,
    file,
    line,
    status: fate.status,
    ...(reason && { reason }),
    ...(into && { merged_into: into }),
  };
}

export function rejectionOf(entry: Entry, fate: Fate): Rejection[] {
  if (fate.status !== 'rejected') return [];
  const cwe = entry.type === 'finding' ? entry.claim.cwe : entry.type === 'refused' && entry.cwe;
  const rule = cwe ? ruleOf(cwe) : entry.kind.replace('_', '-');
  const { title, file, line } = entry;
  const message = wordsOf(entry);
  return [
    { rule, origin: ORIGIN, title, ...(message && { message }), ...(file && { file, line }), reason: fate.reason },
  ];
}

/** A verifier may lower the severity, and never raise it. */
function verifiedClaim({ id, claim }: EntryOf<'finding'>, { verdicts }: Ledger): Claim {
  const lower = verdicts.get(id)?.severity;
  return {
    ...claim,
    verified: verdicts.has(id),
    ...(lower && isAtLeast(claim.severity, lower) && { severity: lower }),
  };
}

/** A line on which one reviewer saw a secret that masking missed is quoted in full by no other. */
function concealing(entries: readonly EntryOf<'finding'>[], snapshot: Snapshot): (claim: Claim) => Claim {
  const hidden = entries
    .flatMap(({ claim }) => claim.evidence)
    .filter(
      ({ file, line, quote }) => quote.endsWith(MASK) && quoteHolds(quote, snapshot.lines(file)?.[line - 1] ?? ''),
    );
  const quotes = new Map(hidden.map((step) => [placeOf(step), step.quote]));
  return (claim) => ({
    ...claim,
    evidence: claim.evidence.map((step) => ({ ...step, quote: quotes.get(placeOf(step)) ?? step.quote })),
  });
}

/** A finding makes its undecided sink reached, and any of its kind on its own line. An opinion leaves it undecided. */
function judgedBy(
  findings: readonly Finding[],
  opinions: readonly EntryOf<'safe_sink'>[],
): (sink: SinkVerdict) => SinkVerdict {
  const starts = new Map(findings.map(({ sink_id: id, evidence }) => [id, evidence[0]]));
  const byPlace = groupBy(findings, placeOf);
  const bySink = new Map(opinions.map(({ sinkId, opinion }) => [sinkId, opinion]));
  return (sink) => {
    if (sink.verdict !== 'undecided') return sink;
    const onItsLine = byPlace.get(placeOf(sink))?.find(({ cwe }) => isWeaknessOf(sink.category, cwe));
    const start = starts.get(sink.id) ?? onItsLine?.evidence[0];
    if (!start) return bySink.has(sink.id) ? { ...sink, opinion: bySink.get(sink.id) } : sink;
    const { cause: _, ways_in: _ways, ...place } = sink;
    return { ...place, verdict: 'reached', reason: `the model found a path that starts at ${placeOf(start)}` };
  };
}
