import type { Catalogue, CatalogueTool, SearchResult } from '../catalogue.js';
import { MAX_QUERY_LENGTH, MAX_ROUTE_STEPS } from '../limits.js';
import { isUnspaced, wordsOf } from './words.js';

export interface Route extends Omit<SearchResult, 'hits'> {
  /** Each tool once, in the order of the steps. `first` marks a step's best match. */
  picks: { tool: CatalogueTool; step: string; first: boolean }[];
}

const STEP_BREAK =
  /\n|[;,，；。！？]|[.!?](?=\s|$)|->|→|\b(?:and then|and|then|after that|afterwards|finally)\b(?=[\s,])|然后|接着|随后|最后|并且|同时|并(?=[把将发写存保])/i;

/** Cuts a task at its joints. A piece too short to be a step, as in "salt and pepper", stays with its neighbour. */
export function stepsOf(task: string): string[] {
  const steps: string[] = [];
  for (const piece of task.slice(0, MAX_QUERY_LENGTH).split(STEP_BREAK)) {
    const text = piece.trim();
    if (!/\p{L}/u.test(text)) continue;
    const previous = steps.at(-1);
    const joins =
      previous !== undefined && (isSlight(text) || wordsOf(previous).length === 0 || steps.length === MAX_ROUTE_STEPS);
    if (joins) steps[steps.length - 1] = `${previous}, ${text}`;
    else steps.push(text);
  }
  return steps;
}

/** "commit it" is a step although it has one word that counts. "pepper" is not. */
function isSlight(text: string): boolean {
  const words = wordsOf(text);
  return words.some(isUnspaced) ? text.length < 4 : words.length === 0 || !/\s/.test(text);
}

/** Searches step by step, so that one wordy step cannot crowd out the others. Every step's best match comes first. */
export async function routeTask(catalogue: Catalogue, task: string, limit: number): Promise<Route> {
  const steps = stepsOf(task);
  const results = await Promise.all(steps.map((step) => catalogue.search(step, limit)));
  const candidates = results.flatMap(({ hits }, position) =>
    hits.map(({ tool, score }, rank) => ({ tool, position, rank, score })),
  );
  candidates.sort((left, right) => Number(left.rank > 0) - Number(right.rank > 0) || right.score - left.score);
  const chosen = new Map<CatalogueTool, (typeof candidates)[number]>();
  for (const candidate of candidates) {
    if (chosen.size < limit && !chosen.has(candidate.tool)) chosen.set(candidate.tool, candidate);
  }
  const picks = [...chosen.values()]
    .sort((left, right) => left.position - right.position || left.rank - right.rank)
    .map(({ tool, position, rank }) => ({ tool, step: steps[position] ?? '', first: rank === 0 }));
  const { mode = 'lexical', note } = results.find((result) => result.note) ?? results[0] ?? {};
  return { picks, mode, note };
}
