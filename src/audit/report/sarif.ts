import type { Severity } from '../../code/results.js';
import { counted, grouped } from '../../core/numbers.js';
import { VERSION } from '../../core/version.js';
import { compareFindings, entryName, type Finding, ownStep, type SuppressedFinding } from '../finding.js';
import { MAX_SARIF_RESULTS } from '../limits.js';
import { type AuditReport, tallyVerdicts } from './report.js';
import { noteOf, reviewLines } from './review-wording.js';
import {
  disputeLine,
  idleSuppressionListing,
  MAP_ONLY,
  mergedLines,
  NOTHING_TO_ANALYSE,
  notCheckedLine,
} from './wording.js';

const LEVELS: Record<Severity, string> = { critical: 'error', high: 'error', medium: 'warning', low: 'note' };
/** Code-scanning services sort by this CVSS-like score. */
const SCORES: Record<Severity, string> = { critical: '9.5', high: '8.0', medium: '5.5', low: '3.0' };

interface Rule {
  id: string;
  index: number;
  first: Finding;
  cwes: Set<number>;
}

type Locate = (place: { file: string; line?: number; quote?: string }) => object;

/**
 * SARIF 2.1.0. It holds no time or run id, so two audits of one tree with no model give the same log. GitHub opens an
 * alert for a suppressed result, so its log has none.
 */
export function toSarif(report: AuditReport, reader: 'any' | 'github' = 'any'): object {
  const wanted = [...report.findings, ...(reader === 'github' ? [] : report.suppressed)];
  const listed = wanted.slice(0, MAX_SARIF_RESULTS);
  const rules = rulesOf(listed);
  const { files_scanned, files_skipped, ratio } = report.project_map.coverage_report;
  const { stop_reason: stopReason, folder } = report.run;
  const locate: Locate = (place) => location({ ...place, file: folder ? `${folder}/${place.file}` : place.file });
  const omitted = {
    suppressed: report.findings.length + report.suppressed.length - wanted.length,
    overLimit: wanted.length - listed.length,
  };
  const invocation = {
    executionSuccessful: stopReason === 'completed',
    toolExecutionNotifications: notificationsOf(report, omitted, locate),
  };
  const results = listed.map((finding) =>
    resultOf(finding, rules.get(finding) as Rule, Boolean(report.comparison), locate),
  );
  const descriptors = [...new Set(rules.values())].sort((left, right) => left.index - right.index).map(ruleOf);
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Probative', semanticVersion: VERSION, rules: descriptors } },
        invocations: [invocation],
        // An empty list would say that an analysis ran and found nothing.
        ...(stopReason !== 'map_only' && { results }),
        properties: { sinks: tallyVerdicts(report.sinks), coverage: { files_scanned, files_skipped, ratio } },
      },
    ],
  };
}

function notificationsOf(
  report: AuditReport,
  omitted: { suppressed: number; overLimit: number },
  locate: Locate,
): object[] {
  const { stop_reason: stopReason } = report.run;
  const notice = (level: string, text: string, place?: { file: string; line?: number }): object => ({
    level,
    message: message(text),
    ...(place && { locations: [locate(place)] }),
  });
  const overLimit = `A log holds at most ${grouped(MAX_SARIF_RESULTS)} results, so this one lacks ${grouped(omitted.overLimit)}: suppressed ones first, then the least severe. The JSON report has all.`;
  return [
    ...(stopReason === 'nothing_to_analyse' ? [notice('error', NOTHING_TO_ANALYSE)] : []),
    ...(stopReason === 'map_only' ? [notice('error', MAP_ONLY)] : []),
    ...(omitted.overLimit > 0 ? [notice('warning', overLimit)] : []),
    ...(omitted.suppressed > 0
      ? [notice('note', `Left out: ${counted(omitted.suppressed, 'suppressed finding')}.`)]
      : []),
    ...report.warnings.map((warning) => notice('warning', warning)),
    ...(report.comparison?.unread ?? []).map(({ path, reason }) =>
      notice('warning', `Changed, and not read: ${reason}`, { file: path }),
    ),
    ...report.project_map.coverage_report.blind_spots.map((spot) =>
      notice('warning', `Blind spot: ${spot.reason}`, spot),
    ),
    ...idleSuppressionListing(report).rows.map(([place]) =>
      notice('note', `This suppression matches no finding: ${place}`),
    ),
    ...reviewLines(report).map((line) => notice('note', line)),
    notice('note', notCheckedLine(report)),
  ];
}

/** GitHub takes a severity from the rule only, so each severity but the rule's usual one is a rule of its own. */
function rulesOf(findings: readonly Finding[]): Map<Finding, Rule> {
  const usual = new Map<string, Severity>();
  const byId = new Map<string, Rule>();
  const byFinding = new Map<Finding, Rule>();
  for (const finding of findings.toSorted(compareFindings)) {
    const { rule: name, severity, cwe } = finding;
    if (!usual.has(name)) usual.set(name, finding.rule_severity ?? severity);
    const id = severity === usual.get(name) ? name : `${name}/${severity}`;
    const rule = byId.get(id) ?? { id, index: byId.size, first: finding, cwes: new Set() };
    if (cwe > 0) rule.cwes.add(cwe);
    byId.set(id, rule);
    byFinding.set(finding, rule);
  }
  return byFinding;
}

function ruleOf({ id, first, cwes }: Rule): object {
  return {
    id,
    shortDescription: { text: first.title },
    fullDescription: { text: `${first.title}. ${first.fix}` },
    help: { text: first.fix },
    ...(first.cwe > 0 && { helpUri: `https://cwe.mitre.org/data/definitions/${first.cwe}.html` }),
    defaultConfiguration: { level: LEVELS[first.severity] },
    properties: {
      tags: ['security', ...[...cwes].map((cwe) => `external/cwe/cwe-${cwe}`)],
      precision: first.confidence,
      'security-severity': SCORES[first.severity],
    },
  };
}

function resultOf(finding: Finding | SuppressedFinding, rule: Rule, isCompared: boolean, locate: Locate): object {
  const { severity, confidence, cwe, origin, also_reported_by, disputed, evidence, entry_points } = finding;
  const steps = evidence.map((step) => ({
    location: { ...locate(step), message: message(noteOf(step) || finding.title) },
  }));
  const suppression = 'suppression' in finding ? finding.suppression : undefined;
  return {
    ruleId: rule.id,
    ruleIndex: rule.index,
    level: LEVELS[severity],
    message: message([finding.message || finding.title, ...mergedLines(finding)].join(' ')),
    locations: [locate(ownStep(finding) ?? finding)],
    codeFlows: [{ threadFlows: [{ locations: steps }] }],
    ...(disputed && {
      relatedLocations: [{ ...locate(disputed.guard ?? finding), message: message(disputeLine(disputed)) }],
    }),
    partialFingerprints: { 'probativeFindingId/v1': finding.id },
    suppressions: suppression ? [suppressionOf(suppression)] : [],
    ...(isCompared && !suppression && { baselineState: 'new' }),
    properties: {
      severity,
      confidence,
      cwe,
      origin,
      also_reported_by,
      disputed: disputed && true,
      verified: finding.verified,
      rests_on: finding.rests_on,
      entry_points: entry_points?.map(entryName),
      'security-severity': SCORES[severity],
    },
  };
}

/** SARIF's own `status` says only that the suppression stands. A comment claims a false positive only in so many words. */
function suppressionOf({ kind, reason, status }: SuppressedFinding['suppression']): object {
  const decision = status ?? (/^false[ _-]positive\b/i.test(reason) ? 'false_positive' : 'accepted_risk');
  return {
    kind: kind === 'inline' ? 'inSource' : 'external',
    status: 'accepted',
    justification: reason,
    properties: { decision },
  };
}

function location({ file, line, quote }: { file: string; line?: number; quote?: string }): object {
  // A name on Windows may hold half a surrogate pair, which has no encoding. The round trip replaces it.
  const uri = Buffer.from(file).toString().split('/').map(encodeURIComponent).join('/');
  const region = line === undefined ? undefined : { startLine: line, ...(quote && { snippet: { text: quote } }) };
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region } };
}

/** In a SARIF message, `[text](target)` is a link and `{0}` a placeholder. Foreign text must be neither. */
function message(text: string): { text: string } {
  return { text: text.replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](').replace(/\{\d+\}/g, '{$&}') };
}
