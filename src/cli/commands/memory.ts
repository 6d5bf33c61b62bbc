import { type Command, InvalidArgumentError } from 'commander';
import { MAX_MEMORY_YEARS } from '../../agent/limits.js';
import { addUserMemory, forget, type Memory, showMemories } from '../../app/agent/memory.js';
import { escapeLine } from '../../core/escape.js';
import { withStore } from '../../store/store.js';
import { formatOption } from '../options.js';
import { emit, note, toJson } from '../output.js';

interface AddFlags {
  subject?: string;
  ttl?: number;
  file?: string;
  quote?: string;
  root: string;
  everywhere?: boolean;
  format: string;
}

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800, y: 31_536_000 };
const MAX_LIFETIME_SECONDS = MAX_MEMORY_YEARS * 31_536_000;

export function define(command: Command): void {
  command
    .command('list', { isDefault: true })
    .description('Show every entry, with its source, state and conflicts')
    .option('--root <folder>', 'only the entries that a run in this folder would consider')
    .addOption(formatOption('text', 'json'))
    .action(async ({ root, format }: { root?: string; format: string }) => {
      const memories = await withStore((store) => showMemories(store, root));
      if (format === 'json') emit(toJson({ memories: memories.map(jsonOf) }));
      else if (memories.length > 0) emit(memories.map(describe).join('\n\n'));
      else note('Nothing is remembered. Add an entry with `probative memory add TEXT`.');
    });
  command
    .command('add <text>')
    .description('Add an entry')
    .option('--subject <name>', 'what it is about; it supersedes an older entry on that subject')
    .option('--ttl <time>', 'how long it lives, such as 12h or 90d (default: 30d)', lifetimeMs)
    .option('--file <file>', 'the file that it is about; it goes stale when the file changes')
    .option('--quote <text>', 'the words in that file that bear it out')
    .option('--root <folder>', 'the folder whose runs see it', '.')
    .option('--everywhere', 'let runs in every folder see it')
    .addOption(formatOption('text', 'json'))
    .action(async (text: string, { subject, ttl, file, quote, root, everywhere, format }: AddFlags) => {
      const entry = { text, subject, file, quote, lifetimeMs: ttl, root: everywhere ? undefined : root };
      const memory = await withStore((store) => addUserMemory(store, entry));
      emit(format === 'json' ? toJson(jsonOf(memory)) : describe(memory));
    });
  command
    .command('delete <id...>')
    .description('Delete entries')
    .action(async (ids: string[]) => {
      const revived = await withStore((store) => forget(store, ids));
      note(`Deleted ${ids.join(', ')}.`);
      for (const { id, text } of revived) note(escapeLine(`${id} is active again: ${text}`));
    });
}

function lifetimeMs(value: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)\s*([smhdwy])$/.exec(value.trim().toLowerCase()) ?? [];
  const seconds = Number(amount) * (UNIT_SECONDS[unit] ?? 0);
  if (seconds > 0 && seconds <= MAX_LIFETIME_SECONDS) return Math.round(seconds * 1000);
  throw new InvalidArgumentError(
    `Use a number and one of s, m, h, d, w or y, such as 90d, up to ${MAX_MEMORY_YEARS}y.`,
  );
}

function describe(memory: Memory): string {
  const { id, kind, status, source, evidence, expiresAt } = memory;
  const details = {
    subject: memory.subject,
    evidence: evidence && kind === 'inference' ? JSON.stringify(evidence.quote) : undefined,
    source: source.by === 'user' ? 'you' : `${source.runId} ${evidence?.event ?? ''}`,
    file: memory.file,
    folder: memory.root ?? 'every folder',
    expires: `${new Date(expiresAt).toISOString().slice(0, 16).replace('T', ' ')} UTC`,
    conflicts: memory.conflicts.join(', '),
  };
  const state = memory.supersededBy ? `superseded by ${memory.supersededBy}` : status;
  const rows = Object.entries(details).flatMap(([name, value]) => (value ? [`  ${name.padEnd(10)}${value}`] : []));
  return [`${id}  ${kind}, ${state}`, `  ${memory.text}`, ...rows].map(escapeLine).join('\n');
}

function jsonOf({ source, createdAt, expiresAt, supersededBy, ...rest }: Memory): object {
  return {
    ...rest,
    source: source.by === 'user' ? 'user' : source.runId,
    superseded_by: supersededBy,
    created_at: new Date(createdAt).toISOString(),
    expires_at: new Date(expiresAt).toISOString(),
  };
}
