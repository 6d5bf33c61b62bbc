import { type Command, Option } from 'commander';
import {
  applyRetention,
  deleteRuns,
  expiredRuns,
  exportRun,
  listRuns,
  type Removal,
  type Retention,
  retentionOf,
  setRetention,
} from '../../app/runs/runs.js';
import { columns } from '../../core/columns.js';
import { truncate } from '../../core/escape.js';
import { MEGABYTE } from '../../core/files.js';
import { counted } from '../../core/numbers.js';
import { RUN_KINDS, type RunKind } from '../../store/runs.js';
import { withStore } from '../../store/store.js';
import { formatOption, wholeNumber } from '../options.js';
import { emit, note, toJson } from '../output.js';

const megabytes = (bytes: number): string => `${(bytes / MEGABYTE).toFixed(1)} MB`;

export function define(command: Command): void {
  const withFormat = (name: string, description: string, isDefault = false): Command =>
    command.command(name, { isDefault }).description(description).addOption(formatOption('text', 'json'));
  const withLimits = (subcommand: Command): Command =>
    subcommand
      .option('--days <n>', 'keep runs for this many days', wholeNumber(1))
      .option('--count <n>', 'keep this many of the latest runs of each kind', wholeNumber(1));

  withFormat('list', 'List runs, newest first (the default)', true)
    .addOption(new Option('--kind <kind>', 'only runs of this kind').choices(RUN_KINDS))
    .option('--limit <n>', 'at most this many', wholeNumber(1))
    .action(list);
  command
    .command('export')
    .description('Print a run with its events and blobs, as JSON')
    .argument('<run>')
    .option('--output <file>', 'write it to this file')
    .action((run, { output }) => withStore((store) => emit(toJson(exportRun(store, run)), output)));
  withFormat('delete', 'Delete runs and free their space')
    .argument('<run...>')
    .action((runs, { format }) => withStore((store) => printRemoval(deleteRuns(store, runs), format)));
  withLimits(withFormat('prune', 'Delete what the retention setting, or these limits, do not keep, and free space'))
    .option('--dry-run', 'only list what would be deleted')
    .action(prune);
  withLimits(withFormat('retention', 'Show or change the retention setting'))
    .addOption(new Option('--off', 'keep every run').conflicts(['days', 'count']))
    .action(retention);
}

function list({ format, ...filter }: { format: string; kind?: RunKind; limit?: number }): Promise<void> {
  return withStore((store) => {
    const runs = listRuns(store, filter);
    if (format === 'json') return emit(toJson({ runs, store_bytes: store.bytes() }));
    const rows = runs.map(({ id, started_at: started, state, title }) => {
      return [id, `${started.slice(0, 16).replace('T', ' ')}Z`, state, truncate(title, 70)];
    });
    if (rows.length > 0) emit(columns(rows).join('\n'));
    note(`${counted(runs.length, 'run')}. The store in ${store.home} takes ${megabytes(store.bytes())}.`);
  });
}

function printRemoval(removal: Removal, format: string): void {
  emit(
    format === 'json'
      ? toJson(removal)
      : `Deleted ${counted(removal.deleted.length, 'run')} and freed ${megabytes(removal.freed_bytes)}.`,
  );
}

const isSet = ({ days, count }: Retention): boolean => days !== undefined || count !== undefined;

function prune({ format, dryRun, ...given }: Retention & { format: string; dryRun?: boolean }): Promise<void> {
  return withStore((store) => {
    const limits = isSet(given) ? given : retentionOf(store);
    if (!isSet(limits))
      note('There is no retention setting, so every run is kept. See `probative runs retention --help`.');
    if (!dryRun) return printRemoval(applyRetention(store, Date.now(), limits), format);
    const expired = expiredRuns(store, limits);
    const lines = [...expired, `Would delete ${counted(expired.length, 'run')}.`];
    emit(format === 'json' ? toJson({ would_delete: expired }) : lines.join('\n'));
  });
}

function retention({ format, off, ...given }: Retention & { format: string; off?: boolean }): Promise<void> {
  return withStore((store) => {
    if (off || isSet(given)) setRetention(store, given);
    const { days, count } = retentionOf(store);
    const limits = [days && `for ${counted(days, 'day')}`, count && `up to the latest ${count} of each kind`].filter(
      Boolean,
    );
    emit(
      format === 'json'
        ? toJson({ days: days ?? null, count: count ?? null })
        : `Runs are kept ${limits.join(', and ') || 'until they are deleted'}.`,
    );
  });
}
