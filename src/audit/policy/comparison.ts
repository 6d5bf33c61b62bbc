import { splitLines } from '../../code/files/reading.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import { compareFindings, type Finding, type FindingPath, type SuppressedFinding } from '../finding.js';
import { linesQuotedAs } from '../quotes.js';
import type { Comparison, KnownFinding } from '../report/comparison.js';
import { placeOf } from '../report/wording.js';
import { Edits } from './edits.js';
import { fatesOf, type LaterSide } from './fate.js';
import { known, type Side } from './known.js';
import { type Change, matchFindings } from './matching.js';
import { INSTALLED, type Skip } from './out-of-sight.js';
import type { Policy } from './policy.js';
import { secretDoubtsSince } from './secret-values.js';
import { isAsSure, overrider } from './steering.js';
import type { Sorted } from './suppressions.js';

/** A baseline report or a base revision. */
export interface Earlier extends Side {
  kind: 'baseline' | 'diff';
  name: string;
  /** The findings that a baseline set aside. */
  suppressedIds?: ReadonlySet<string>;
  snapshot?: Snapshot;
  /** What was checked out when a baseline was written. */
  commit?: string;
}

export interface Current extends Omit<LaterSide, 'findings'> {
  snapshot: Snapshot;
  unread: Skip[];
  /** The finding as it is told of the gravest of these paths. */
  retell(finding: Finding, paths: readonly FindingPath[]): Finding;
}

export function compare(
  sorted: Sorted,
  earlier: Earlier,
  current: Current,
  policy: Pick<Policy, 'addedTriage' | 'overruledFiles' | 'minConfidence' | 'overrides'>,
): { findings: Finding[]; suppressed: SuppressedFinding[]; comparison: Comparison; warnings: string[] } {
  const { snapshot } = current;
  const base = earlier.snapshot;
  const later = { ...current, findings: [...sorted.findings, ...sorted.suppressed].map(known) };
  const change = changeBetween(base, snapshot);
  const matching = matchFindings(earlier, later, change);

  const isNew = (finding: Finding): boolean =>
    matching.matches.get(finding.id)?.isNew !== false && !(base && wasThereUnsought(finding, base, snapshot));
  // A finding whose suppression was removed should be seen again.
  const setAsideAs = ({ id }: Finding): KnownFinding | undefined =>
    matching.matches.get(id)?.earlier.find((old) => earlier.suppressedIds?.has(old.id));
  // So should one that has become sure enough, or has moved out of the paths for which its rule is switched off.
  const severityOf = overrider(policy.overrides);
  const wasLeftOut = ({ id, cwe }: Finding): boolean => {
    const olds = matching.matches.get(id)?.earlier ?? [];
    const wasShown = (old: KnownFinding): boolean =>
      isAsSure(old.confidence ?? 'high', policy.minConfidence) && severityOf({ ...old, cwe }) !== 'off';
    return olds.length > 0 && !olds.some(wasShown);
  };
  const isReported = (finding: Finding): boolean =>
    isNew(finding) || setAsideAs(finding) !== undefined || wasLeftOut(finding);
  const uncovered = sorted.suppressed
    .filter(isNew)
    .map(({ suppression, ...finding }) => ({ ...finding, outgrown_suppression: suppression }));
  const told = (finding: Finding): Finding => current.retell(finding, matching.matches.get(finding.id)?.newPaths ?? []);

  const edits = base && new Edits(base, snapshot, matching.unmatched);
  const secretDoubts = earlier.commit ? secretDoubtsSince(earlier.commit, snapshot, matching.unmatched) : undefined;
  const { fixed, unproven } = fatesOf(matching, earlier, { ...later, edits, secretDoubts }, change.linesOf);
  const skippedBefore = new Set(base?.skipped.map(({ path }) => path));
  const hidesCode = (reason: string): boolean => !/^(ignored|binary)/.test(reason);
  return {
    findings: [...sorted.findings.filter(isReported), ...uncovered].map(told).sort(compareFindings),
    suppressed: sorted.suppressed.filter((finding) => !isNew(finding)),
    warnings: sorted.findings.flatMap((finding) => lostDecisionWarning(finding, setAsideAs(finding))),
    comparison: {
      kind: earlier.kind,
      against: earlier.name,
      known: sorted.findings.filter((finding) => !isReported(finding)).map(known),
      fixed,
      unproven,
      new_suppressions: [
        ...sorted.added.map(({ file, line, reason }) => ({ kind: 'inline' as const, file, line, reason })),
        ...policy.addedTriage.map(({ id, reason }) => ({ kind: 'triage' as const, finding_id: id, reason })),
      ],
      changed_policy_files: policy.overruledFiles,
      newly_skipped: (base ? snapshot.skipped : [])
        .filter(({ path, reason }) => !skippedBefore.has(path) && (hidesCode(reason) || base?.has(path)))
        .filter(({ path }) => !INSTALLED.test(path))
        .map(({ path, reason }) => ({ path, reason })),
      unread: current.unread,
    },
  };
}

/** A reason may rest on a name or a place, as "only a test" does, so a decision does not follow its finding to another. */
function lostDecisionWarning(finding: Finding, old: KnownFinding | undefined): string[] {
  if (!old || old.id === finding.id) return [];
  const cause = 'It was renamed, moved or edited, and nothing sets it aside now';
  return [`${placeOf(finding)} is open again: the baseline set it aside at ${placeOf(old)}. ${cause}.`];
}

/** Other scanners and models see only the working tree, so the base has none of their findings. */
function wasThereUnsought(finding: Finding, base: Snapshot, snapshot: Snapshot): boolean {
  if (finding.origin === 'engine') return false;
  base.addLockFile(finding.file);
  // A removed check leaves every quoted line as it was, so any change to a quoted file makes it new.
  if (finding.origin === 'model' || finding.whole_file)
    return finding.evidence.every(({ file }) => base.has(file) && base.text(file) === snapshot.text(file));
  // Of equal lines, any may be the one that was added.
  const copiesIn = (tree: Snapshot): number =>
    linesQuotedAs(known(finding).quote, tree.lines(finding.file) ?? []).length;
  return copiesIn(base) >= Math.max(1, copiesIn(snapshot));
}

function changeBetween(base: Snapshot | undefined, snapshot: Snapshot): Change {
  const linesOf = (file: string): string[] | undefined => snapshot.lines(file);
  if (!base) return { linesOf };
  return { linesOf, hasSameSecret: (old, now) => maskedWords(base, old) === maskedWords(snapshot, now) };
}

function maskedWords(snapshot: Snapshot, { file, line }: { file: string; line: number }): string {
  const wordsOf = (text = ''): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];
  const shown = new Set(wordsOf(snapshot.lines(file)?.[line - 1]));
  const words = wordsOf(splitLines(snapshot.text(file))[line - 1]);
  return words.filter((word) => !shown.has(word)).join();
}
