import { ProbativeError } from '../../core/errors.js';
import { isInside, readBytes } from '../../core/files.js';
import { canonicalJson, sha256 } from '../../core/hash.js';
import { redactText } from '../../core/redact.js';
import type { Store } from '../../store/store.js';
import { disagree } from '../claims/disagree.js';
import { MAX_CLAIM_CHARACTERS, MAX_MEMORIES, MAX_MEMORY_FILE_BYTES } from '../limits.js';

const COLLECTION = 'memory';
const MEMORY_FORMAT = 1;

export interface NewMemory {
  text: string;
  /** What it is about. A newer entry on the same subject supersedes it. */
  subject?: string;
  /** A fact's text is a verbatim extract of its evidence. There is no kind for a rule. */
  kind: 'fact' | 'inference';
  source: { by: 'user' } | { by: 'run'; runId: string };
  evidence?: { quote: string; event?: string };
  /** The real path of the folder in which, and under which, runs see it. Absent for every folder. */
  root?: string;
  /** The real path of a file. The entry goes stale when the file changes. */
  file?: string;
  lifetimeMs: number;
}

interface StoredMemory extends Omit<NewMemory, 'lifetimeMs'> {
  format: number;
  id: string;
  fileHash?: string;
  createdAt: number;
  expiresAt: number;
  /** The older entries that it disagreed with when it was written. */
  against: string[];
}

export interface Memory extends Omit<StoredMemory, 'format' | 'against' | 'fileHash'> {
  /** Only an active entry reaches a prompt. */
  status: 'active' | 'expired' | 'stale' | 'superseded';
  supersededBy?: string;
  /** The entries that it disagrees with, older or newer. */
  conflicts: string[];
}

export function addMemory(store: Store, { lifetimeMs, ...entry }: NewMemory, now: number = Date.now()): Memory {
  const text = redactText(entry.text.trim());
  const length = text.length + (entry.subject?.length ?? 0);
  if (text === '' || length > MAX_CLAIM_CHARACTERS) {
    const message = `A memory has from 1 to ${MAX_CLAIM_CHARACTERS} characters with its subject, and this one has ${text === '' ? 0 : length}.`;
    throw new ProbativeError('bad_memory', message, 'Give one statement for each entry.');
  }
  const subject = redactText(entry.subject?.trim().toLowerCase() ?? '') || undefined;
  const evidence = entry.evidence && { ...entry.evidence, quote: redactText(entry.evidence.quote) };
  const fileHash = entry.file && sha256(readBytes(entry.file, MAX_MEMORY_FILE_BYTES));
  // The same statement renews its entry, so a call that is repeated after a kill adds nothing.
  const id = `m-${sha256(canonicalJson([text, entry.root, entry.source.by])).slice(0, 8)}`;
  store.transaction(() => {
    store.records.delete(COLLECTION, id);
    const others = makeRoom(store, now);
    const against = others
      .filter((other) => other.root === entry.root && other.text !== text && other.expiresAt > now)
      .filter((other) => (subject && other.subject ? subject === other.subject : disagree(text, other.text)))
      .map((other) => other.id);
    const times = { createdAt: now, expiresAt: now + lifetimeMs };
    const stored: StoredMemory = {
      format: MEMORY_FORMAT,
      id,
      ...entry,
      text,
      subject,
      evidence,
      fileHash,
      ...times,
      against,
    };
    store.records.put(COLLECTION, id, stored);
  });
  return listMemories(store, { now }).find((memory) => memory.id === id) as Memory;
}

/** Oldest first. With `root`, those that a run in that folder sees. With `without`, as they would be if those were deleted. */
export function listMemories(
  store: Store,
  { root, now = Date.now(), without = [] }: { root?: string; now?: number; without?: readonly string[] } = {},
): Memory[] {
  const stored = readAll(store)
    .filter((entry) => root === undefined || entry.root === undefined || isInside(entry.root, root))
    .filter(({ id }) => !without.includes(id));
  const hashes = new Map<string, string | undefined>();
  const isStale = ({ file, fileHash }: StoredMemory): boolean => {
    if (file !== undefined && !hashes.has(file)) hashes.set(file, hashOf(file));
    return file !== undefined && hashes.get(file) !== fileHash;
  };
  const memories = new Map<string, Memory>();
  for (const entry of stored) {
    const { format: _format, against, fileHash: _hash, ...shown } = entry;
    const status = entry.expiresAt <= now ? 'expired' : isStale(entry) ? 'stale' : 'active';
    const memory: Memory = { ...shown, status, conflicts: [] };
    for (const older of against.flatMap((id) => memories.get(id) ?? [])) {
      memory.conflicts.push(older.id);
      older.conflicts.push(memory.id);
      // What a run read cannot push out what the user said. Both stay, and the conflict is shown.
      if (entry.source.by === 'user' || older.source.by === 'run') {
        Object.assign(older, { status: 'superseded', supersededBy: memory.id });
      }
    }
    memories.set(memory.id, memory);
  }
  return [...memories.values()];
}

/** Deletes all of these entries or, if one does not exist, none. */
export function deleteMemories(store: Store, ids: readonly string[]): void {
  store.transaction(() => {
    for (const id of new Set(ids)) {
      if (store.records.delete(COLLECTION, id)) continue;
      throw new ProbativeError('memory_not_found', `There is no memory ${id}.`, 'See `probative memory` for the ids.');
    }
  });
}

function readAll(store: Store): StoredMemory[] {
  const entries = store.records.list<StoredMemory>(COLLECTION).map(({ value }) => value);
  return entries.filter(({ format }) => format <= MEMORY_FORMAT);
}

/** Expired entries stay in view until their place is needed. */
function makeRoom(store: Store, now: number): StoredMemory[] {
  const entries = readAll(store);
  if (entries.length < MAX_MEMORIES) return entries;
  const live = entries.filter(({ id, expiresAt }) => expiresAt > now || !store.records.delete(COLLECTION, id));
  if (live.length < MAX_MEMORIES) return live;
  throw new ProbativeError(
    'memory_full',
    `The memory holds ${MAX_MEMORIES} entries.`,
    'Delete some with `probative memory delete`.',
  );
}

function hashOf(file: string): string | undefined {
  try {
    return sha256(readBytes(file, MAX_MEMORY_FILE_BYTES));
  } catch {
    return undefined;
  }
}
