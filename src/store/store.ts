import { statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../core/errors.js';
import { probativeHome } from '../core/home.js';
import { Blobs } from './blobs.js';
import { Cache } from './cache.js';
import { Database, IN_MEMORY } from './database.js';
import { isStoreFault } from './faults.js';
import { formatOf, migrate } from './migrations.js';
import { Records } from './records.js';
import { Runs } from './runs.js';

/** How long a write waits for another process's. */
export const BUSY_TIMEOUT_MS = 15_000;

export interface StoreOptions {
  busyTimeoutMs?: number;
  /** @internal Nothing is read from the disk, and nothing is kept. */
  inMemory?: boolean;
}

/** The one store that every part shares. Several processes may have it open at once. */
export class Store {
  readonly runs: Runs;
  readonly blobs: Blobs;
  readonly records: Records;
  readonly cache: Cache;
  private readonly database: Database;

  constructor(
    readonly home: string = probativeHome(),
    options: StoreOptions = {},
  ) {
    const path = options.inMemory ? IN_MEMORY : join(home, 'store.db');
    this.database = new Database(path, options.busyTimeoutMs ?? BUSY_TIMEOUT_MS);
    this.cache = new Cache(this.database);
    try {
      migrate(this.database);
      // With a write-ahead log, NORMAL keeps every commit through a killed process and stays whole through a power cut.
      this.database.exec('PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON');
      this.cache.eraseOutdated();
      // Otherwise the text of a deleted run stays in the pages that it shared with others.
      this.database.exec('PRAGMA secure_delete = FAST');
    } catch (error) {
      this.database.close();
      throw error;
    }
    this.runs = new Runs(this.database);
    this.blobs = new Blobs(this.database);
    this.records = new Records(this.database);
  }

  /** All of `work` or none of it. It must not await. */
  transaction<Result>(work: () => Result): Result {
    return this.database.transaction(work);
  }

  /** Drops the blobs that no run holds, and gives free pages back to the file system. */
  reclaim(): void {
    this.database.run('DELETE FROM blobs WHERE hash NOT IN (SELECT hash FROM run_blobs)');
    this.database.exec('PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)');
  }

  /** @internal What the store takes on the disk, with its write-ahead log. */
  bytes(): number {
    const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    return sizeOf(this.database.path) + sizeOf(`${this.database.path}-wal`);
  }

  /** @internal Reads every page. `problems` are in SQLite's words, and a sound store has none. */
  check(): { format: number; bytes: number; problems: string[] } {
    return { format: formatOf(this.database), bytes: this.bytes(), problems: this.problems() };
  }

  private problems(): string[] {
    try {
      return this.database
        .all<{ quick_check: string }>('PRAGMA quick_check(10)')
        .flatMap((row) => row.quick_check.split('\n'))
        .filter((line) => line !== 'ok' && !line.startsWith('*** in database'));
    } catch (error) {
      // Some damage stops the check itself.
      if (isStoreFault(error)) return [messageOf(error.cause)];
      throw error;
    }
  }

  close(): void {
    this.database.close();
  }
}

/** Opens the store for the length of `work`. */
export async function withStore<Result>(
  work: (store: Store) => Result | Promise<Result>,
  options?: StoreOptions,
): Promise<Result> {
  const store = new Store(probativeHome(), options);
  try {
    return await work(store);
  } finally {
    store.close();
  }
}

/**
 * For work whose result matters more than its record, such as an audit. If the store fails, at its opening or later,
 * the work starts again on an empty store in memory. `mayRepeat` says no once that would cost money twice.
 */
export async function withStoreIfUsable<Result>(
  work: (store: Store) => Result | Promise<Result>,
  warn: (message: string) => void,
  mayRepeat: () => boolean = () => true,
): Promise<Result> {
  try {
    return await withStore(work);
  } catch (error) {
    if (!isStoreFault(error) || !mayRepeat()) throw error;
    const effect = 'Going on without it: nothing is kept, and decisions made in the console do not apply.';
    warn(`warning: ${error.message} ${error.fix}\n${effect}`);
    return withStore(work, { inMemory: true });
  }
}
