// What every format says of a model's review. It is plain text: each format escapes it.

import { counted, grouped } from '../../core/numbers.js';
import { describeGaps, describeTotalCost, type UsageGaps } from '../../core/usage.js';
import type { Evidence } from '../finding.js';
import { TAUGHT_FILE } from '../taught/file-name.js';
import type { AuditReport } from './report.js';
import type { Estimate, Review, ReviewedClaim, ReviewedItem, Spending } from './review.js';
import { type Listing, percent, placeOf } from './wording.js';

const STOPS: Record<string, string> = {
  budget_steps: 'The limit on steps was reached',
  budget_tool_calls: 'The limit on tool calls was reached',
  budget_tokens: 'The limit on tokens was reached',
  budget_cost: 'The limit on cost was reached',
  budget_time: 'The limit on time was reached',
  model_failed: 'The model failed',
  review_open: 'Nobody has answered',
  interrupted: 'The audit was interrupted',
};

/** Coverage, spend and, after a stop, how to go on. Nothing for an audit with no model. */
export function reviewLines({ review, run }: AuditReport): string[] {
  if (!review) return [];
  const { items, estimate } = review;
  if (estimate) return estimateLines(items, estimate);
  const number = (status: ReviewedItem['status']): number => items.filter((item) => item.status === status).length;
  const cached = items.filter((item) => item.cached).length;
  const parts = [
    `${review.model ?? 'Outside agents'} reviewed ${grouped(number('reviewed'))} of ${counted(items.length, 'item')}`,
    ...(cached > 0 ? [`${grouped(cached)} from the cache`] : []),
    ...(['failed', 'left', 'unreadable'] as const).flatMap((status) =>
      number(status) > 0 ? [`${grouped(number(status))} ${status}`] : [],
    ),
  ];
  return [
    `${parts.join('; ')}.`,
    ...claimLines((review.claims ?? []).filter((claim) => !claim.replaced_by)),
    ...(review.model ? [spentLine(run.usage)] : []),
    ...nextStepLines(review, run),
  ];
}

/** `review next` hands out only what nobody has answered: no item whose file changed later, and no claim. */
function nextStepLines({ model, items }: Review, { id, stop_reason: reason }: AuditReport['run']): string[] {
  const resume = `probative audit --resume ${id}`;
  if (reason === 'files_changed')
    return [
      `Files have changed since the review began. To review them: ${model ? resume : 'probative review start PATH'}`,
    ];
  if (reason !== 'review_open') return STOPS[reason] ? [`${STOPS[reason]}. To go on: ${resume}`] : [];
  const hasOpenItem = items.some((item) => item.reason === 'review_open' || item.status === 'failed');
  return [`The review is not finished. To go on: ${hasOpenItem ? `probative review next ${id}` : resume}`];
}

function claimLines(claims: readonly ReviewedClaim[]): string[] {
  if (claims.length === 0) return [];
  const having = (status: string): ReviewedClaim[] => claims.filter((claim) => claim.status === status);
  const fates = ['kept', 'merged', 'rejected'].map((status) => `${grouped(having(status).length)} ${status}`);
  const rules = having('kept').filter(({ kind }) => kind === 'rule');
  const unverified = claims.filter(({ verified }) => verified === false).length;
  const doubt = unverified > 0 ? ` ${grouped(unverified)} not verified by a separate context.` : '';
  return [
    `${counted(claims.length, 'claim')}: ${fates.join(', ')}.${doubt}`,
    ...(rules.length > 0
      ? [`${counted(rules.length, 'rule')} taught. Read ${TAUGHT_FILE}, and commit what you agree with.`]
      : []),
  ];
}

function spentLine(usage: AuditReport['run']['usage']): string {
  const { model_calls = 0, input_tokens = 0, output_tokens = 0, cost = null } = usage;
  const gaps: UsageGaps = {
    unreported: usage.unreported_calls ?? 0,
    partial: usage.partial_calls,
    unrecorded: usage.unrecorded ? true : undefined,
  };
  const spent = spendingText({ model_calls, input_tokens, output_tokens, cost }, gaps);
  return `Spent: ${[spent, describeGaps(gaps)].filter(Boolean).join('; ')}.`;
}

function spendingText(spending: Spending, gaps: UsageGaps = { unreported: 0 }): string {
  const { model_calls: calls, input_tokens: input, output_tokens: output, cost } = spending;
  const price = describeTotalCost(cost, gaps);
  return `${counted(calls, 'request')}, ${grouped(input)} tokens in, ${grouped(output)} out, ${price}`;
}

/** Such as "3 entry points, 1 sink". */
export function subjectsText({ subjects }: ReviewedItem): string {
  const kinds = [...new Set(subjects.map(({ kind }) => kind))];
  const nounOf = (kind: string): string => (kind === 'setup' ? 'setup file' : kind.replace('_', ' '));
  return kinds.map((kind) => counted(subjects.filter((it) => it.kind === kind).length, nounOf(kind))).join(', ');
}

export function itemPlace({ subjects, id }: ReviewedItem): string {
  return placeOf(subjects[0] ?? { file: id });
}

export function outcomeText({ status, reason, cached }: ReviewedItem): string {
  if (reason === undefined) return cached ? 'from the cache' : '';
  return status === 'left' ? (STOPS[reason]?.toLowerCase() ?? reason) : reason;
}

export function unreviewedListing({ review }: AuditReport): Listing {
  const open = (review?.items ?? []).filter(({ status }) => status !== 'reviewed' && status !== 'queued');
  return {
    title: 'Not reviewed by the model',
    rows: open.map((item) => [itemPlace(item), `${subjectsText(item)}; ${item.status}: ${outcomeText(item)}`]),
  };
}

export function noteOf({ note, unresolved, stored }: Evidence): string {
  if (stored) return `${note} (read back from storage)`.trim();
  return unresolved ? `${note} (through a call that could not be resolved)`.trim() : note;
}

function estimateLines(items: readonly ReviewedItem[], estimate: Estimate): string[] {
  const { slice_tokens: sliced, repository_tokens: whole } = estimate;
  const share = whole > 0 ? `, ${percent(sliced / whole)} of the source's ${grouped(whole)}` : '';
  return [
    `${counted(items.length, 'item')} with ${grouped(sliced)} tokens of code${share}. Nothing was sent.`,
    `If the model answers at once: ${spendingText(estimate.low)}.`,
    `If it reads on and makes claims: ${spendingText(estimate.high)}.`,
  ];
}
