import { realpathSync } from 'node:fs';
import { checkClaim } from '../../agent/claims/check.js';
import { DAY_MS, DEFAULT_MEMORY_DAYS, MAX_MEMORY_FILE_BYTES } from '../../agent/limits.js';
import { addMemory, deleteMemories, listMemories, type Memory } from '../../agent/memory/memory.js';
import { ProbativeError } from '../../core/errors.js';
import { readText } from '../../core/files.js';
import type { Store } from '../../store/store.js';
import { resolveRoot } from './root.js';

export type { Memory };

export interface UserMemory {
  text: string;
  subject?: string;
  /** The folder whose runs see it. Absent for every folder. */
  root?: string;
  /** The file that it is about, and the words in that file that bear it out. */
  file?: string;
  quote?: string;
  lifetimeMs?: number;
}

/** Every entry, or with `root` those that a run in that folder would consider. */
export function showMemories(store: Store, root?: string): Memory[] {
  return listMemories(store, { root: root && resolveRoot(root) });
}

/** The entries that these superseded, and that would be active again without them. */
export function revivedByDeleting(store: Store, ids: readonly string[]): Memory[] {
  const superseded = new Set(listMemories(store).flatMap(({ id, status }) => (status === 'superseded' ? [id] : [])));
  return listMemories(store, { without: ids }).filter(({ id, status }) => status === 'active' && superseded.has(id));
}

/** Deletes all of these entries or none. Returns those that are active again. */
export function forget(store: Store, ids: readonly string[]): Memory[] {
  const revived = revivedByDeleting(store, ids);
  deleteMemories(store, ids);
  return revived;
}

/** An entry is a fact where it stands word for word in its file. Anything else is an inference, the user's too. */
export function addUserMemory(store: Store, entry: UserMemory): Memory {
  const { text, subject, file, quote, lifetimeMs = DEFAULT_MEMORY_DAYS * DAY_MS } = entry;
  const plain = {
    text,
    subject,
    lifetimeMs,
    root: entry.root && resolveRoot(entry.root),
    source: { by: 'user' as const },
  };
  if (file === undefined) {
    if (quote !== undefined) throw new ProbativeError('bad_memory', 'A quote needs its file.', 'Add --file.');
    return addMemory(store, { ...plain, kind: 'inference' });
  }
  const source = { text: readText(file, MAX_MEMORY_FILE_BYTES), label: file };
  const about = { ...plain, file: realpathSync(file) };
  const claim = checkClaim({ text, citations: [{ event: file, quote: quote ?? text }] }, () => source);
  if (claim.verdict !== 'dropped') {
    const evidence = { quote: claim.extracts[0]?.quote ?? '' };
    return addMemory(store, { ...about, text: claim.text, kind: claim.verdict, evidence });
  }
  if (quote === undefined) return addMemory(store, { ...about, kind: 'inference' });
  const fix = 'Correct the text or the quote, or leave out --quote.';
  throw new ProbativeError('bad_memory', `${file} does not bear that out: ${claim.detail}.`, fix);
}
