import type { Store } from '../../store/store.js';
import { termsOf } from '../claims/terms.js';
import { fitEntries } from '../context/excerpt.js';
import { listMemories, type Memory } from './memory.js';

/** The active memories of a folder as lines for a prompt: those that share most words with the task, then the newest. */
export function recall(store: Store, root: string, task: string, maxTokens: number): string {
  const active = new Map(
    listMemories(store, { root }).flatMap((memory) => (memory.status === 'active' ? [[memory.id, memory]] : [])),
  );
  if (active.size === 0) return '';
  const keysOf = (text: string): string[] => termsOf(text).flatMap(({ kind, key }) => (kind === 'function' ? [] : key));
  const wanted = new Set(keysOf(task));
  const ranked = [...active.values()]
    .reverse()
    .map((memory) => ({
      memory,
      score: keysOf(`${memory.subject ?? ''} ${memory.text}`).filter((key) => wanted.has(key)).length,
    }))
    .sort((left, right) => right.score - left.score);
  return fitEntries(
    ranked.map(({ memory }) => lineOf(memory, active)),
    String,
    maxTokens,
  ).join('\n');
}

function lineOf(memory: Memory, active: ReadonlyMap<string, Memory>): string {
  const date = new Date(memory.createdAt).toISOString().slice(0, 10);
  const from = memory.source.by === 'user' ? 'the user' : 'an earlier run';
  const basis =
    memory.kind === 'inference' && memory.evidence ? ` Source: ${JSON.stringify(memory.evidence.quote)}.` : '';
  const conflicts = memory.conflicts.map((id) => {
    const other = active.get(id);
    return other
      ? ` Conflicts with ${id}: ${JSON.stringify(other.text)}.`
      : ` Conflicts with ${id}, which no longer holds.`;
  });
  return `${memory.id} (${memory.kind}, from ${from}, ${date}): ${JSON.stringify(memory.text)}.${basis}${conflicts.join('')}`;
}
