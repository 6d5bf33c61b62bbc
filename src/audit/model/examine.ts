// The work on one item. A claim meets code's checks first, since they cost nothing, and then the verifier.
import type { EntryPoint, ProjectMap, Sink } from '../../code/project-map.js';
import { truncate } from '../../core/escape.js';
import type { Claim, Dispute, Finding } from '../finding.js';
import { MAX_REASON_CHARACTERS } from '../limits.js';
import type { ReviewedItem } from '../report/review.js';
import { flawKey } from '../scanners/merge.js';
import type { Rejection } from '../verification.js';
import { type Brief, claimBrief, disputeBrief, itemBrief } from './briefs.js';
import { checkEntry, checkSink } from './checks/additions.js';
import { checkDispute, checkFinding, ruleOf } from './checks/claims.js';
import type { Consultant } from './consult.js';
import type { Neighbours } from './queue/neighbours.js';
import type { Roles } from './roles.js';

/** What one item gave. It is filled as the work goes, so what was verified before a stop is kept. */
export interface Harvest {
  claims: Claim[];
  disputes: Map<string, Dispute>;
  entries: EntryPoint[];
  sinks: Sink[];
  rejections: Rejection[];
  /** Whether every answer was a kept one. */
  cached: boolean;
}

export interface Bench {
  map: ProjectMap;
  /** The findings that were there before the model. */
  findings: readonly Finding[];
  near: Neighbours;
  roles: Roles;
  consultant: Consultant;
  mayAsk: boolean;
}

export function emptyHarvest(): Harvest {
  return { claims: [], disputes: new Map(), entries: [], sinks: [], rejections: [], cached: true };
}

export async function surveyItem(item: ReviewedItem, bench: Bench, harvest: Harvest): Promise<void> {
  const { map, near, roles, consultant, mayAsk } = bench;
  const { answer, read, cached } = await consultant.consult(roles.recon, itemBrief(item, map, []), mayAsk);
  harvest.cached = cached;
  const grounds = { near, entries: map.entry_points, read };
  for (const proposed of answer.entry_points) {
    const entry = await checkEntry(proposed, grounds);
    if (typeof entry === 'string') reject(harvest, 'entry-point', proposed, entry);
    else harvest.entries.push(entry);
  }
  for (const proposed of answer.sinks) {
    const sink = await checkSink(proposed, grounds);
    if (typeof sink === 'string') reject(harvest, 'sink', proposed, sink);
    else harvest.sinks.push(sink);
  }
}

export async function analyseItem(item: ReviewedItem, bench: Bench, harvest: Harvest): Promise<void> {
  const { map, findings, near, roles, consultant, mayAsk } = bench;
  const { answer, read, cached } = await consultant.consult(roles.analysis, itemBrief(item, map, findings), mayAsk);
  harvest.cached = cached;
  const grounds = { near, entries: map.entry_points, read };
  const refutationOf = async (brief: Brief): Promise<string | undefined> => {
    const verified = await consultant.consult(roles.verification, brief, mayAsk);
    harvest.cached &&= verified.cached;
    return verified.answer.verdict === 'refuted' ? `the verifier refuted it: ${verified.answer.reason}` : undefined;
  };

  const checked = answer.findings.flatMap((proposed) => {
    const claim = checkFinding(proposed, item.subjects, grounds);
    if (typeof claim !== 'string') return [claim];
    reject(harvest, ruleOf(proposed), proposed.path.at(-1) ?? { file: '', line: 1 }, claim);
    return [];
  });
  const known = new Set(findings.map(flawKey));
  for (const claim of checked) {
    if (known.has(flawKey(claim))) continue;
    const refutation = await refutationOf(claimBrief(claim, map, near));
    if (refutation) reject(harvest, claim.rule, claim, refutation);
    else {
      known.add(flawKey(claim));
      harvest.claims.push(claim);
    }
  }

  for (const proposed of answer.disputes) {
    const finding = findings.find(({ id, origin }) => id === proposed.finding_id && origin === 'engine');
    if (!finding) {
      reject(harvest, 'dispute', proposed.guard, `the engine has no finding ${proposed.finding_id}`);
      continue;
    }
    const dispute = await checkDispute(proposed, finding, grounds);
    const fault = typeof dispute === 'string' ? dispute : await refutationOf(disputeBrief(finding, dispute, map, near));
    if (fault) reject(harvest, 'dispute', finding, fault);
    else harvest.disputes.set(finding.id, dispute as Dispute);
  }
}

function reject(harvest: Harvest, rule: string, { file, line }: { file: string; line: number }, reason: string): void {
  harvest.rejections.push({ rule, origin: 'model', file, line, reason: truncate(reason, MAX_REASON_CHARACTERS) });
}
