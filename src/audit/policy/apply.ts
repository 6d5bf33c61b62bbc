// From what an audit found to what it reports: suppressions first, and then the comparison, if there is one.
import type { Codebase } from '../../code/codebase.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import { counted } from '../../core/numbers.js';
import { type AccessSide, accessChanges } from '../access/changes.js';
import { accessRows } from '../access/rows.js';
import { doubtWarnings, weakerFindings } from '../access/weaker-findings.js';
import type { Plan } from '../audit.js';
import { reteller } from '../claims.js';
import { compareFindings, entryName } from '../finding.js';
import { functionAt } from '../finding-id.js';
import { MAX_ROWS_SHOWN } from '../limits.js';
import type { Outcome } from '../orchestrator.js';
import type { Comparison } from '../report/comparison.js';
import type { AuditReport, KnownSetting, Scope } from '../report/report.js';
import type { Earlier } from './comparison.js';
import { known, type Side } from './known.js';
import { isCompiledCode, isLink, newHidingPlaces, type Skip, skipFinder, wasNotRead } from './out-of-sight.js';
import { applySuppressions } from './suppressions.js';
import type { AuditedTree } from './unread.js';

export interface Examined {
  snapshot: Snapshot;
  codebase: Codebase;
  outcome: Outcome;
  unread?: AuditReport['unread_digests'];
  taught?: AuditReport['taught'];
}

type Judged = Pick<AuditReport, 'findings' | 'suppressed' | 'suppressions' | 'comparison' | 'warnings'>;

const OLD_BASELINE =
  'The baseline is from an earlier version, and lists no paths. A new caller of a known finding, or a new file that cannot be read, may not show. Write the baseline again.';

export async function applyPolicy(plan: Plan, scope: Scope, now: Examined, base?: Examined): Promise<Judged> {
  const { policy, baseline } = plan;
  const { snapshot, outcome } = now;
  const earlier: Earlier | undefined = base
    ? { kind: 'diff', name: base.snapshot.tree.commit ?? '', ...sideOf(base, scope), snapshot: base.snapshot }
    : baseline;
  const sorted = applySuppressions(outcome.findings, policy, snapshot, base?.snapshot);
  const { findings, suppressed, entries: suppressions, warnings } = sorted;
  if (!earlier) return { findings, suppressed, suppressions, warnings };

  const [{ compare }, sight, { changedSince }] = await Promise.all([
    import('./comparison.js'),
    import('./unread.js'),
    import('./changed-files.js'),
  ]);
  const coverage = outcome.map.coverage_report;
  const moved = baseline ? sight.movedOutOfSource(baseline.findings, treeOf(now)) : [];
  let unread: Skip[] = [];
  if (base) unread = sight.unreadSinceRevision(treeOf(base), treeOf(now), plan.onlyFile);
  else if (baseline?.coverage)
    unread = sight.unreadSinceBaseline(baseline.coverage, { ...coverage, digests: now.unread }, plan.root);
  if (!earlier.scope) {
    // The version that wrote it had other ideas of which files are source, so only these are surely the change's doing.
    const wasSkipped = skipFinder(baseline?.coverage?.skipped ?? []);
    const isNewProgram = (gap: Skip): boolean => isCompiledCode(gap) && !wasSkipped(gap.path);
    unread = unread.filter(
      (gap) => isLink(gap) || isNewProgram(gap) || gap.path.endsWith('/') || gap.reason.startsWith('oversized'),
    );
    warnings.push(OLD_BASELINE);
  }
  unread.push(...moved.filter(({ path }) => !unread.some((gap) => gap.path === path)));
  if (policy.failOn && unread.length > 0) warnings.push(unreadWarning(unread));

  const retell = reteller(outcome.findings, outcome.tellings ?? new Map(), snapshot);
  const hidden = baseline?.coverage
    ? [...moved, ...newHidingPlaces(baseline.coverage.skipped, coverage.skipped)]
    : unread;
  const access = accessRows(now.codebase.access(), snapshot);
  const current = { ...sideOf(now, scope), coverage, hidden, review: outcome.review, access, snapshot, unread, retell };
  const changedFiles = () =>
    changedSince(snapshot, base?.snapshot.tree.commit ?? baseline?.commit, plan.options.baseline);
  const difference = compare(sorted, earlier, { ...current, changedFiles }, policy);
  const compared = { ...difference, suppressions, warnings: [...warnings, ...difference.warnings] };
  if (base) return withAccessChanges(compared, base, { rows: access, routes: now.codebase.access(), snapshot });

  const { weakenings, weakeningWarning } = await import('./weakening.js');
  const weaker = baseline ? weakenings(plan, baseline, compared.findings, coverage.skipped) : [];
  if (weaker.length === 0) return compared;
  return {
    ...compared,
    warnings: [...compared.warnings, weakeningWarning(weaker)],
    comparison: { ...compared.comparison, weaker_policy: weaker },
  };
}

function withAccessChanges(judged: Judged & { comparison: Comparison }, base: Examined, now: AccessSide): Judged {
  const routes = base.codebase.access();
  const access = accessChanges({ rows: accessRows(routes, base.snapshot), routes, snapshot: base.snapshot }, now);
  const findings = [...judged.findings, ...weakerFindings(access.weaker, now.snapshot)].sort(compareFindings);
  const warnings = [...judged.warnings, ...doubtWarnings(access.doubtful)];
  return { ...judged, findings, warnings, comparison: { ...judged.comparison, access } };
}

export async function unreadDigests(examined: Examined): Promise<Examined['unread']> {
  const { blind_spots: spots, skipped } = examined.outcome.map.coverage_report;
  if (!spots.some(wasNotRead) && !skipped.some(isCompiledCode)) return undefined;
  const { digestsOfUnread } = await import('./unread.js');
  return digestsOfUnread(treeOf(examined));
}

export function settingsOf(codebase: Codebase, snapshot: Snapshot): KnownSetting[] {
  const graph = codebase.callGraph();
  return codebase.settings().map((setting) => ({ ...setting, function: functionAt(setting, snapshot, graph).label }));
}

function sideOf({ codebase, snapshot, outcome: { findings, verdicts, map }, taught }: Examined, scope: Scope): Side {
  return {
    findings: findings.map(known),
    sinks: verdicts,
    entries: new Set(map.entry_points.map(entryName)),
    scope,
    unmodelled: codebase.unmodelledCalls(),
    settings: settingsOf(codebase, snapshot),
    taught,
  };
}

function treeOf({ snapshot, codebase, outcome }: Examined): AuditedTree {
  return { snapshot, codebase, coverage: outcome.map.coverage_report };
}

function unreadWarning(unread: readonly Skip[]): string {
  const named = unread.slice(0, MAX_ROWS_SHOWN).map(({ path, reason }) => `${path} (${reason})`);
  const more = unread.length > named.length ? [`and ${counted(unread.length - named.length, 'other')}`] : [];
  return `The gate is not passed, because the change has source that was not read: ${[...named, ...more].join(', ')}. Make it readable, or review it and exclude it.`;
}
