import type { Catalogue, CatalogueTool, SearchResult } from '../catalogue.js';
import { MAX_QUERY_LENGTH, MAX_ROUTE_STEPS } from '../limits.js';
import { isUnspaced, wordsOf } from './words.js';

export interface Route extends Omit<SearchResult, 'hits'> {
  /** Each tool once, in the order of the steps. `first` marks a step's best match. */
  picks: { tool: CatalogueTool; step: string; first: boolean }[];
}

const WHOLE_TASK_HITS = 100;
const STEP_HITS = 15;
const WHOLE_TASK_WEIGHT = 0.5;
const LATER_PICK_WEIGHT = 0.8;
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

/**
 * Searches step by step, so that one wordy step cannot crowd out the others. Where a task falls into many pieces,
 * each says little alone, so the whole task's evidence is added.
 */
export async function routeTask(catalogue: Catalogue, task: string, limit: number): Promise<Route> {
  const steps = stepsOf(task);
  // With few steps, each is sure of its own best tool. With many, most are fragments or asides, and must earn theirs.
  const hasFewSteps = steps.length <= Math.ceil((limit * 2) / 3);
  const [whole, ...results] = await Promise.all([
    catalogue.search(task, WHOLE_TASK_HITS),
    ...steps.map((step) => catalogue.search(step, limit + STEP_HITS)),
  ]);
  const context = new Map(whole.hits.map(({ tool, score }) => [tool, hasFewSteps ? 0 : WHOLE_TASK_WEIGHT * score]));
  // Each tool belongs to the step that it matches best.
  const homes = new Map<CatalogueTool, { position: number; score: number }>();
  results.forEach(({ hits }, position) => {
    for (const { tool, score } of hits) if (score > (homes.get(tool)?.score ?? 0)) homes.set(tool, { position, score });
  });
  const candidates = steps.flatMap((step, position) =>
    [...homes]
      .filter(([, home]) => home.position === position)
      .map(([tool, { score }]) => ({ tool, score: score + (context.get(tool) ?? 0) }))
      .sort((left, right) => right.score - left.score)
      .map(({ tool, score }, rank) => ({ tool, step, first: rank === 0, worth: score * LATER_PICK_WEIGHT ** rank })),
  );
  const isSure = ({ first }: { first: boolean }): number => Number(first && hasFewSteps);
  const chosen = new Set(
    candidates.toSorted((left, right) => isSure(right) - isSure(left) || right.worth - left.worth).slice(0, limit),
  );
  const { mode, note } = results.find((result) => result.note) ?? whole;
  return { picks: candidates.filter((candidate) => chosen.has(candidate)), mode, note };
}
