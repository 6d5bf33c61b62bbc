// Sentences that every format shares, so that they all say the same. They are plain text: each format escapes them.

import type { CoverageReport, ProjectMap } from '../../code/project-map.js';
import { SEVERITIES } from '../../code/results.js';
import { groupBy } from '../../core/lists.js';
import { counted, grouped } from '../../core/numbers.js';
import { type Dispute, entryName, type Finding, type FindingPath } from '../finding.js';
import { MAX_ROWS_SHOWN } from '../limits.js';
import { isLostSource } from '../lost-sources.js';
import { type AuditReport, tallyVerdicts } from './report.js';
import { undecidedGroups, undecidedText } from './undecided.js';

export const NOTHING_TO_ANALYSE = 'Nothing here could be analysed, so this audit says nothing about its safety.';

export const MAP_ONLY = 'This run made only a map. No flaw was sought, so it says nothing about safety.';

export function placeOf({ file, line }: { file: string; line?: number }): string {
  return line === undefined ? file : `${file}:${line}`;
}

function reasonWithWords({ reason = '', message }: { reason?: string; message?: string }): string {
  return message ? `${reason.replace(/\.$/, '')}. In its words: ${message}` : reason;
}

function placeOfClaim({ file, line }: { file?: string; line?: number }): string {
  return file ? placeOf({ file, line }) : 'no place given';
}

export function percent(ratio: number): string {
  return `${Math.floor(ratio * 1000 + 1e-6) / 10}%`;
}

export function stackLine({ tech_stack: stack }: ProjectMap): string {
  return [...new Set([...stack.languages, ...stack.frameworks, ...stack.databases])].join(', ') || 'no source code';
}

export function findingsLine({ findings, suppressed, comparison, run, left_out: left }: AuditReport): string {
  if (run.stop_reason === 'map_only') return MAP_ONLY;
  const bySeverity = SEVERITIES.flatMap((severity) => {
    const number = findings.filter((finding) => finding.severity === severity).length;
    return number > 0 ? [`${grouped(number)} ${severity}`] : [];
  });
  const noun = comparison ? 'new finding' : 'finding';
  const none = run.stop_reason === 'nothing_to_analyse' ? [] : [`No ${noun}s in what was analysed.`];
  return [
    ...(run.stop_reason === 'nothing_to_analyse' ? [NOTHING_TO_ANALYSE] : []),
    ...(findings.length > 0 ? [`${counted(findings.length, noun)}: ${bySeverity.join(', ')}.`] : none),
    ...(comparison ? comparisonLines(comparison) : []),
    ...(suppressed.length > 0 ? [suppressedLine(suppressed)] : []),
    ...(left?.switched_off ? [`${left.switched_off} left out by rules that are switched off.`] : []),
    ...(left?.below_confidence ? [`${left.below_confidence} left out for their confidence.`] : []),
  ].join(' ');
}

/** An accepted risk is a flaw that stays, and a false positive is none. A comment does not say which it is. */
function suppressedLine(suppressed: AuditReport['suppressed']): string {
  const having = (status?: string): number => suppressed.filter((it) => it.suppression.status === status).length;
  const [risks, mistakes, comments] = [having('accepted_risk'), having('false_positive'), having(undefined)];
  if (risks + mistakes === 0) return `${suppressed.length} suppressed.`;
  const kinds = [
    ...(risks > 0 ? [counted(risks, 'accepted risk')] : []),
    ...(mistakes > 0 ? [counted(mistakes, 'false positive')] : []),
    ...(comments > 0 ? [`${grouped(comments)} by a comment in the code`] : []),
  ];
  return `${suppressed.length} suppressed: ${kinds.join(', ')}.`;
}

function comparisonLines(comparison: NonNullable<AuditReport['comparison']>): string[] {
  const { known, fixed, unproven = [], unread = [], weaker_policy: weaker } = comparison;
  return [
    `${known.length} known and ${fixed.length} fixed since ${baseName(comparison)}.`,
    ...(unproven.length > 0 ? [`${unproven.length} no longer reported, and not shown to be fixed.`] : []),
    ...(unread.length > 0 ? [`The change has source that was not read, in ${counted(unread.length, 'place')}.`] : []),
    ...(weaker ? ["The policy may be weaker than the baseline's."] : []),
  ];
}

export function sinksLine({ sinks, project_map: map, run }: AuditReport): string {
  if (run.stop_reason === 'map_only') return `${counted(map.sink_inventory.length, 'sink')} listed, and none analysed.`;
  const parts = Object.entries(tallyVerdicts(sinks)).map(([verdict, number]) => `${grouped(number)} ${verdict}`);
  return `${counted(sinks.length, 'sink')}: ${parts.join(', ')}.`;
}

export function coverageLine({ files_scanned, files_skipped, ratio, blind_spots }: CoverageReport): string {
  const files = `${counted(files_scanned, 'file')} scanned, ${files_skipped} skipped`;
  return `${files}; ${percent(ratio)} of source lines analysed; ${counted(blind_spots.length, 'blind spot')}.`;
}

/** What a reader must know before the findings. */
export function lostSourceLines({ blind_spots: spots }: CoverageReport): string[] {
  return spots.filter(isLostSource).map((spot) => `Blind spot: ${spot.reason} (${placeOf(spot)}).`);
}

/** Who can get to a finding, and in a comparison what is new about one that is known. */
function reachText({ level, requires }: NonNullable<Finding['reachable_by']>): string {
  if (level === 'restricted') return requires.length > 0 ? `callers with ${firstOf(requires)}` : 'callers with a role';
  return { open: 'anyone', signed_in: 'anyone who is signed in', unknown: 'callers that are not known' }[level];
}

export function reachableByLines({ reachable_by: reach }: Finding): string[] {
  return reach ? [`Reachable by: ${reachText(reach)}.`] : [];
}

export function reachLines(finding: Finding): string[] {
  const { entry_points: entries = [], paths = [], outgrown_suppression: outgrown } = finding;
  const added = paths.filter((path) => path.new);
  return [
    ...(entries.length > 0 ? [`Entry points: ${firstOf(entries.map(entryName))}.`] : []),
    ...reachableByLines(finding),
    ...(added.length > 0 && added.length < paths.length
      ? [`Known, with new paths: ${firstOf(added.map(pathName))}.`]
      : []),
    ...(finding.rests_on ? [`Rests on taught rules that are not committed: ${firstOf(finding.rests_on)}.`] : []),
    ...(outgrown ? [`Its suppression (${outgrown.kind}) covers only what was there before: ${outgrown.reason}`] : []),
  ];
}

function pathName({ entry, source, part, callers = [], repeat }: FindingPath): string {
  const words = [
    entry,
    (part ?? source) && `from ${part ?? source}`,
    callers.length > 0 && `through ${callers.join(' > ')}`,
  ];
  return repeat ? placeOf(repeat) : words.filter(Boolean).join(' ') || 'its own line';
}

function firstOf(names: readonly string[]): string {
  const distinct = [...new Set(names)];
  const more = distinct.length - MAX_ROWS_SHOWN;
  return [...distinct.slice(0, MAX_ROWS_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])].join(', ');
}

export function mergedLines({ merged_claims: claims = [] }: Finding): string[] {
  return claims.map(
    ({ severity, verified, title, message }) =>
      `The model rates it ${severity}${verified ? '' : ' (not verified)'}, as "${title}": ${message}`,
  );
}

export function disputeHeading({ repeats }: Dispute): string {
  return `Disputed by the model${repeats ? ` as a repeat of ${repeats}` : ''}`;
}

export function disputeLine(dispute: Dispute): string {
  const { reason, guard } = dispute;
  return `${disputeHeading(dispute)}: ${reason}${guard ? ` The guard is at ${placeOf(guard)}: ${guard.quote}` : ''}`;
}

export function notCheckedLine(report: AuditReport): string {
  return `Not checked: ${report.not_checked.join(', ')}.`;
}

export function labelsOf(finding: Finding): string[] {
  return [
    ...(finding.cwe > 0 ? [`CWE-${finding.cwe}`] : []),
    `${finding.confidence} confidence`,
    ...(finding.origin === 'engine' ? [] : [`from ${finding.origin}`]),
    ...(finding.verified === undefined ? [] : [finding.verified ? 'verified in a separate context' : 'not verified']),
    ...(finding.disputed ? [finding.disputed.verified === false ? 'disputed, not verified' : 'disputed'] : []),
    ...(finding.also_reported_by ?? []).map((origin) => `also ${origin}`),
  ];
}

export interface Listing {
  title: string;
  /** A place, and what is to be said of it. */
  rows: [string, string][];
}

/** What a reader must know beside the findings: all that was silenced, doubted or not seen. Empty lists are left out. */
export function caveats(report: AuditReport): Listing[] {
  const { comparison, project_map: map } = report;
  const listings: Listing[] = [
    {
      title: 'New suppressions, not obeyed',
      rows: (comparison?.new_suppressions ?? []).map(suppressionRow),
    },
    { title: 'Changed, and not read', rows: (comparison?.unread ?? []).map(({ path, reason }) => [path, reason]) },
    {
      title: 'No longer reported, and not shown to be fixed',
      rows: (comparison?.unproven ?? []).map((old) => [
        placeOf(old),
        `${old.rule} ${old.id} (${old.status.replace('_', ' ')}): ${old.reason}`,
      ]),
    },
    { title: 'Fixed', rows: (comparison?.fixed ?? []).map((old) => [placeOf(old), `${old.rule} ${old.id}`]) },
    idleSuppressionListing(report),
    { title: 'Newly skipped', rows: (comparison?.newly_skipped ?? []).map(({ path, reason }) => [path, reason]) },
    {
      title: 'Suppressed',
      rows: report.suppressed.map((finding) => [
        placeOf(finding),
        `${finding.rule} (${finding.suppression.kind}): ${finding.suppression.reason}`,
      ]),
    },
    {
      title: 'Claims that were rejected',
      rows: report.rejected.map((claim) => [
        placeOfClaim(claim),
        `${claim.title ? `"${claim.title}", ` : ''}${claim.rule} from ${claim.origin}: ${reasonWithWords(claim)}`,
      ]),
    },
    {
      title: 'Claims that were merged',
      rows: (report.review?.claims ?? [])
        .filter((claim) => claim.status === 'merged' && !claim.replaced_by)
        .map((claim) => [placeOfClaim(claim), `${claim.title}: ${reasonWithWords(claim)}`]),
    },
    blindSpotListing(map.coverage_report),
  ];
  return listings.filter(({ rows }) => rows.length > 0);
}

export function idleSuppressionListing({ suppressions = [] }: AuditReport): Listing {
  const idle = suppressions.filter(({ findings }) => findings === 0);
  return { title: 'Suppressions that match no finding', rows: idle.map(suppressionRow) };
}

function suppressionRow(entry: {
  file?: string;
  line?: number;
  finding_id?: string;
  reason: string;
}): [string, string] {
  const { file, line, finding_id: id, reason } = entry;
  return [file ? placeOf({ file, line }) : `triage ${id}`, reason];
}

/** Whole files come first: each hides more than one dynamic call does. */
export function blindSpotListing({ blind_spots: spots }: CoverageReport): Listing {
  const ordered = [
    ...spots.filter(({ kind }) => kind !== 'dynamic_call'),
    ...spots.filter(({ kind }) => kind === 'dynamic_call'),
  ];
  return { title: 'Blind spots', rows: ordered.map((spot) => [placeOf(spot), spot.reason]) };
}

export function undecidedListings({ sinks }: AuditReport): Listing[] {
  return undecidedGroups(sinks).groups.map(({ title, sinks: ranked }) => ({
    title: `Undecided sinks: ${title}`,
    rows: ranked.map((sink) => [placeOf(sink), `${sink.category}: ${undecidedText(sink)}`]),
  }));
}

/** One row for each reason, with its first few paths. */
export function skippedListing({ skipped }: CoverageReport): Listing {
  const byReason = groupBy(skipped, ({ reason }) => reason.split(':')[0] ?? reason);
  const rows = [...byReason].map(([reason, files]): [string, string] => [
    files.length > 2 ? `${files[0].path} and ${files.length - 1} more` : files.map(({ path }) => path).join(', '),
    reason,
  ]);
  return { title: 'Skipped', rows };
}

function baseName({ kind, against }: NonNullable<AuditReport['comparison']>): string {
  return kind === 'diff' ? against.slice(0, 10) : 'the baseline';
}
