// The queue and its price, with no request.
import type { Pricing } from '../../agent/model/model.js';
import { MAX_LINE_CHARACTERS } from '../../code/tools/limits.js';
import { sumOf } from '../../core/lists.js';
import { countTokens } from '../../core/tokens.js';
import { NO_USAGE } from '../../core/usage.js';
import type { Outcome, Reviewer } from '../orchestrator.js';
import type { Spending } from '../report/review.js';
import { itemBrief } from './briefs.js';
import { ASSUMED_RESULT_TOKENS, ASSUMED_TURNS, REPLY_TOKENS } from './limits.js';
import type { Neighbours } from './queue/neighbours.js';
import { buildQueue } from './queue/queue.js';
import { attachmentsOf, openingTokens, rolesFor } from './roles.js';

/** The length of a reply that reports nothing. */
const EMPTY_REPLY_TOKENS = 50;

export function dryRun(before: Outcome, near: Neighbours, pricing?: Pricing): Reviewer {
  const items = buildQueue(before.map, before.verdicts, near);
  const roles = rolesFor(before.map, near);
  const openings = items
    .filter(({ status }) => status === 'queued')
    .map((item) => {
      const attachments = attachmentsOf(itemBrief(item, items, before.map, before.findings), near);
      return { stage: item.stage, tokens: openingTokens(roles[item.stage], attachments) };
    });
  // Each request is priced alone, since some providers charge more for a long one.
  const spending = (inputs: number[], output: number): Spending => {
    const isPriced = pricing !== undefined && pricing.costOf(NO_USAGE) !== null;
    return {
      model_calls: inputs.length,
      input_tokens: sumOf(inputs, Number),
      output_tokens: inputs.length * output,
      cost: isPriced ? sumOf(inputs, (input) => pricing.costOf({ ...NO_USAGE, input, output }) ?? 0) : null,
    };
  };
  const turnsOf = ({ stage, tokens }: (typeof openings)[number]): number[] => [
    ...Array.from({ length: ASSUMED_TURNS }, (_, turn) => tokens + turn * (ASSUMED_RESULT_TOKENS + REPLY_TOKENS)),
    ...(stage === 'analysis' ? [tokens] : []),
  ];
  const estimate = {
    repository_tokens: repositoryTokens(near),
    slice_tokens: sumOf(items, (item) => item.slice_tokens),
    low: spending(
      openings.map(({ tokens }) => tokens),
      EMPTY_REPLY_TOKENS,
    ),
    high: spending(openings.flatMap(turnsOf), REPLY_TOKENS),
  };
  const review = { ...(pricing && { model: pricing.id }), items, estimate };
  return { dispatch: () => false, review: async () => {}, conclude: () => ({ ...before, review }) };
}

/** Lines are cut as a model would be shown them, so that one long line of data does not swell the total. */
function repositoryTokens({ source: { snapshot, files } }: Neighbours): number {
  const longLine = new RegExp(`^(.{${MAX_LINE_CHARACTERS}}).+`, 'gm');
  return sumOf(files, ({ path }) => countTokens(snapshot.text(path).replace(longLine, '$1')));
}
