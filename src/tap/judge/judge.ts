// A model's second opinion on where an agent strayed. It can add a diagnosis or agree with one, and never removes any.

import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { askModel } from '../../agent/model/ask.js';
import type { Model } from '../../agent/model/model.js';
import { truncate } from '../../core/escape.js';
import { fieldsOf, parseJson } from '../../core/json.js';
import { findQuote } from '../../core/quotes.js';
import { addSpend, NO_SPEND } from '../../core/usage.js';
import { type Diagnosis, distinct, evidenceOf, type Subject, wasted } from '../diagnose/diagnosis.js';
import { MAX_JUDGE_REQUESTS, MAX_QUOTE_CHARACTERS } from '../limits.js';
import type { JudgeOutcome } from '../report/schema.js';
import { type Entry, windowsOf } from './entries.js';

const citation = z.object({ id: z.coerce.number(), quote: z.string() });
const findingSchema = z.object({
  kind: z.enum(['stale_plan', 'false_feedback', 'conflict', 'summary_drift']),
  first: citation,
  second: citation,
  why: z.string().default(''),
});
type Claimed = z.output<typeof findingSchema>;

/** Who may have written each quoted entry. The judge may doubt a guess between the user and the host. */
const FAULTS: Record<Claimed['kind'], { first: string[]; second: string[]; fix: string }> = {
  stale_plan: {
    first: ['user', 'host'],
    second: ['model'],
    fix: 'Have the host drop the old plan when the user changes the task.',
  },
  false_feedback: {
    first: ['model'],
    second: ['host', 'user'],
    fix: 'Have the host tell the model exactly what was wrong with its call.',
  },
  conflict: {
    first: ['user'],
    second: ['host', 'user'],
    fix: "Have the host check its messages against the user's limits.",
  },
  summary_drift: {
    first: ['user', 'host', 'model', 'tool', 'summary'],
    second: ['summary'],
    fix: 'Correct the summary, or start again.',
  },
};
const MIN_QUOTE_CHARACTERS = 4;

/** A diagnosis, or why the finding is not one. */
function check(value: unknown, window: Entry[], subject: Subject): Diagnosis | string {
  const { data: finding } = findingSchema.safeParse(value);
  if (!finding) return 'a finding is not in the form asked for';
  const { kind, why } = finding;
  const cited: Entry[] = [];
  for (const place of ['first', 'second'] as const) {
    const quote = finding[place].quote.trim();
    const entry = window.find(({ id }) => id === finding[place].id);
    if (!entry || quote.length < MIN_QUOTE_CHARACTERS || !findQuote(entry.text, quote)) {
      return `${kind}: "${truncate(quote, 80)}" is not in the entry that it cites`;
    }
    if (!FAULTS[kind][place].includes(entry.from)) return `${kind}: its ${place} quote is from the ${entry.from}`;
    if (entry.id <= (cited[0]?.id ?? 0)) return `${kind}: its quotes are in the wrong order`;
    cited.push({ ...entry, text: quote });
  }
  const requests = distinct(cited.map(({ turn }) => turn.exchange));
  return {
    kind,
    message: truncate(why, 2 * MAX_QUOTE_CHARACTERS),
    confidence: 'medium',
    basis: 'Its quotes were found in the recording. What they mean is the opinion of the judge.',
    origin: 'model',
    requests,
    ...wasted(subject, requests.slice(-1)),
    evidence: cited.map(({ from, turn, text }) => evidenceOf(subject.recording, `the ${from}`, turn, text)),
    fix: FAULTS[kind].fix,
  };
}

export interface JudgeBudget {
  steps?: number;
  tokens?: number;
  cost?: number;
  seconds?: number;
}

export async function judge(
  model: Model,
  subjects: Subject[],
  budget: JudgeBudget = {},
): Promise<{ diagnoses: Diagnosis[]; outcome: JudgeOutcome }> {
  const system = readFileSync(new URL('./prompt.md', import.meta.url), 'utf8');
  const pieces = subjects
    .filter(({ conversation }) => conversation.kind !== 'side')
    .flatMap((subject) => windowsOf(subject).map((window) => ({ subject, window })));
  const signal = budget.seconds === undefined ? undefined : AbortSignal.timeout(budget.seconds * 1000);
  const diagnoses: Diagnosis[] = [];
  const rejected: string[] = [];
  let spend = NO_SPEND;
  let incomplete: string | undefined;
  for (const [index, { subject, window }] of pieces.entries()) {
    const isSpent =
      spend.input + spend.output >= (budget.tokens ?? Infinity) || (spend.cost ?? 0) >= (budget.cost ?? Infinity);
    if (isSpent || index >= (budget.steps ?? MAX_JUDGE_REQUESTS)) {
      incomplete = `the budget ran out after ${index} of ${pieces.length} pieces. Raise it with --max-steps, --max-tokens or --max-cost.`;
      break;
    }
    const text = JSON.stringify(window.map(({ turn: _turn, ...entry }) => entry));
    const onRetry = (failed: { spend: typeof spend }): void => {
      spend = addSpend(spend, failed.spend);
    };
    const attempt = await askModel(
      model,
      { system, messages: [{ role: 'user', text }], cache: false },
      { signal, onRetry },
    );
    spend = addSpend(spend, attempt.spend);
    if (attempt.failure) {
      incomplete = attempt.failure.message;
      break;
    }
    const answer = attempt.reply.text;
    const { findings } = fieldsOf(parseJson(answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1)));
    if (!Array.isArray(findings)) incomplete = 'an answer was not the JSON asked for.';
    for (const result of Array.isArray(findings) ? findings.map((finding) => check(finding, window, subject)) : []) {
      if (typeof result === 'string') rejected.push(model.mask(result));
      else diagnoses.push({ ...result, message: model.mask(result.message) });
    }
  }
  const { requests, input, output, cost, unreported, partial } = spend;
  return {
    diagnoses,
    outcome: {
      model: model.id,
      requests,
      tokens: input + output,
      cost,
      unreported,
      partial,
      accepted: diagnoses.length,
      rejected,
      incomplete,
    },
  };
}

/** A finding of the same kind, at the same request as a rule's, is agreement and not a second diagnosis. */
export function withJudged(found: Diagnosis[], judged: Diagnosis[]): Diagnosis[] {
  const agree = (ruled: Diagnosis, opinion: Diagnosis): boolean =>
    ruled.kind === opinion.kind && ruled.requests.includes(opinion.requests.at(-1) ?? 0);
  return [
    ...found.map(
      (ruled): Diagnosis => (judged.some((opinion) => agree(ruled, opinion)) ? { ...ruled, origin: 'both' } : ruled),
    ),
    ...judged.filter((opinion) => !found.some((ruled) => agree(ruled, opinion))),
  ];
}
