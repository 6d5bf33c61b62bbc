import { z } from 'zod';
import { fitEntries, fitTokens } from '../context/excerpt.js';
import { fence } from '../context/fence.js';
import { renderItem } from '../context/items.js';
import { findJsonObject } from '../model/arguments.js';
import { prompt } from '../prompts/prompt.js';
import type { Verdict } from './events.js';
import { request } from './request.js';
import type { Run } from './run.js';

export const verdictSchema = z.object({
  sufficient: z.boolean(),
  reasoning: z.string().optional(),
  hint: z
    .string()
    .nullish()
    .transform((hint) => hint || undefined),
});

/** Asks the model, without the reasoning that led to the answer, whether the evidence bears it out. */
export async function judge(run: Run, answer: string): Promise<Verdict> {
  const { items } = run.state;
  const asked = items.filter(({ authority, kind }) => authority === 'user' || kind === 'attachment').map(renderItem);
  const found = items.filter(({ kind }) => kind === 'result' || kind === 'summary').map(renderItem);
  const evidence = fitEntries(found.reverse(), String, run.room * 0.75).reverse();
  const text = [...asked, ...evidence, fence('data', { source: 'answer' }, fitTokens(answer, run.room * 0.25))].join(
    '\n',
  );
  const { reply, failure } = await request(run, 'judge', {
    system: prompt('judge'),
    messages: [{ role: 'user', text }],
    cache: false,
  });
  if (failure) throw new Error(failure.message);
  if (reply.cutOff) throw new Error('Its reply was cut off.');
  const verdict = verdictSchema.safeParse(findJsonObject(reply.text));
  if (!verdict.success) throw new Error('Its reply held no verdict.');
  return verdict.data;
}
