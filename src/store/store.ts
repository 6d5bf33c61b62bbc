import { join } from 'node:path';
import { probativeHome } from '../core/home.js';
import { Blobs } from './blobs.js';
import { Cache } from './cache.js';
import { Database } from './database.js';
import { migrate } from './migrations.js';
import { Records } from './records.js';
import { Runs } from './runs.js';

const BUSY_TIMEOUT_MS = 15_000;

/** The one store that every part shares. Several processes may have it open at once. */
export class Store {
  readonly runs: Runs;
  readonly blobs: Blobs;
  readonly records: Records;
  readonly cache: Cache;
  private readonly database: Database;

  constructor(
    readonly home: string = probativeHome(),
    options: { busyTimeoutMs?: number } = {},
  ) {
    this.database = new Database(join(home, 'store.db'), options.busyTimeoutMs ?? BUSY_TIMEOUT_MS);
    try {
      migrate(this.database);
      // With a write-ahead log, NORMAL keeps every commit through a killed process and stays whole through a power cut.
      this.database.exec('PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON');
    } catch (error) {
      this.database.close();
      throw error;
    }
    this.runs = new Runs(this.database);
    this.blobs = new Blobs(this.database);
    this.records = new Records(this.database);
    this.cache = new Cache(this.database);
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

  close(): void {
    this.database.close();
  }
}

/** Opens the store for the length of `work`. */
export async function withStore<Result>(work: (store: Store) => Result | Promise<Result>): Promise<Result> {
  const store = new Store();
  try {
    return await work(store);
  } finally {
    store.close();
  }
}
