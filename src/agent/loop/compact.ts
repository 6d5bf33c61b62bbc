import { truncate } from '../../core/escape.js';
import { stringifyExactJson } from '../../core/exact-json.js';
import type { CheckedClaim } from '../claims/check.js';
import { fitEntries } from '../context/excerpt.js';
import { fence } from '../context/fence.js';
import { type Item, isPinned, makeItem, renderItem, tokensOf } from '../context/items.js';
import { checkSummary, renderClaim, selectClaims } from '../context/summary.js';
import { MAX_MEMORY_TOKENS, MAX_SUPERSEDED_KEPT } from '../limits.js';
import { recall } from '../memory/recall.js';
import { prompt } from '../prompts/prompt.js';
import { request } from './request.js';
import type { Run } from './run.js';

/** Shares of the room. Together they leave about half of it free, so that compactions, which break the cache, are rare. */
const SHARES = { recent: 0.2, latestStep: 0.55, claims: 0.15, calls: 0.07, memory: 0.08 };
const MAX_CALLS_LISTED = 60;
const NOTE = 'Earlier steps were replaced by the summary below. read_result returns any result in full, by its handle.';

/** Replaces the older history with a checked summary. This is the only time that a prompt changes before its tail. */
export async function compact(run: Run): Promise<void> {
  const { state, room } = run;
  const tokensBefore = run.promptTokens;
  const replaced = startOfRecent(state.items, room);
  const older = state.items.slice(0, replaced);
  const checked = await summarise(run, older);
  const kept = selectClaims(checked, state.claims, room * SHARES.claims);

  const recent = new Set(state.items.slice(replaced).map((item) => item.kind === 'result' && item.event));
  const calls = [...state.results]
    .filter(([handle]) => !recent.has(handle))
    .slice(-MAX_CALLS_LISTED)
    .map(
      ([handle, { tool, input, status }]) =>
        `Call ${handle}: ${truncate(`${tool} ${stringifyExactJson(input)}`, 120)}: ${status}`,
    );
  const listed = fitEntries(calls.reverse(), String, room * SHARES.calls).reverse();
  const text = [...kept.map(renderClaim), ...listed].join('\n');
  const summary = [makeItem({ kind: 'note', text: NOTE }), makeItem({ kind: 'summary', source: 'summary', text })];

  const head = [...pinnedOf(older, state.admitted), ...memoryItems(run), ...summary];
  const tokensAfter = tokensBefore - tokensOf(older) + tokensOf(head);
  const stored = head.map((item) => (older.includes(item) ? older.indexOf(item) : item));
  run.journal.record('compaction', { replaced, head: stored, kept, checked, tokensBefore, tokensAfter });
}

/** Memories are read afresh, so that one which has expired or gone stale leaves the prompt. */
export function memoryItems(run: Run, requirement = run.state.requirements.at(-1) ?? ''): Item[] {
  const { store, memoryRoot } = run.options;
  const maxTokens = Math.min(MAX_MEMORY_TOKENS, run.room * SHARES.memory);
  const text = memoryRoot === undefined ? '' : recall(store, memoryRoot, requirement, maxTokens);
  return text === '' ? [] : [makeItem({ kind: 'memory', source: 'memory', text })];
}

/** Cuts only before a plan, since a provider refuses a result whose call is gone. */
function startOfRecent(items: readonly Item[], room: number): number {
  let start = items.length;
  let tokens = 0;
  for (let at = items.length - 1; at >= 0; at--) {
    const item = items[at] as Item;
    tokens += isPinned(item) ? 0 : item.tokens;
    if (tokens > room * (start === items.length ? SHARES.latestStep : SHARES.recent)) break;
    if (item.kind === 'plan') start = at;
  }
  return start;
}

/** A new requirement often leans on the one before ("the same, for Python"), so the latest few stay, marked. */
function pinnedOf(items: readonly Item[], current: number): Item[] {
  return items.filter(isPinned).flatMap((item) => {
    if (item.kind !== 'requirement' || item.version === current) return [item];
    if (item.version < current - MAX_SUPERSEDED_KEPT) return [];
    return [item.superseded ? item : makeItem({ ...item, superseded: true })];
  });
}

/** The summariser sees originals only: results, and the extracts behind the last summary. Never a paraphrase. */
async function summarise(run: Run, older: readonly Item[]): Promise<CheckedClaim[]> {
  const { state } = run;
  const results = older.filter((item) => item.kind === 'result' && run.originalOf(item.event)?.citable);
  if (results.length === 0 || run.options.summarise === false) return [];
  const earlier = state.claims.flatMap(({ extracts }) =>
    extracts.map(({ event, quote }) => fence('data', { event }, quote)),
  );
  const originals = [...results.map(renderItem).reverse(), ...new Set(earlier)];
  const text = [
    fence('user', {}, state.requirements.at(-1) ?? ''),
    ...fitEntries(originals, String, run.room).reverse(),
  ].join('\n');
  const { reply } = await request(run, 'summary', {
    system: prompt('summary'),
    messages: [{ role: 'user', text }],
    cache: false,
  });
  // Without a summary the run goes on from the list of calls, and every original is still one call away.
  return reply ? checkSummary(run.mask(reply.text), (handle) => run.sourceOf(handle)) : [];
}
