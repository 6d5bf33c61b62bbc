// The only file that names the SQLite driver, which mirrors `node:sqlite`.
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { EXIT, messageOf, ProbativeError } from '../core/errors.js';

export type SqlValue = string | number | null | Uint8Array;
type Statement = ReturnType<InstanceType<typeof DatabaseSync>['prepare']>;

/** A connection with cached statements, whose failures name their cause and fix. */
export class Database {
  private readonly connection: InstanceType<typeof DatabaseSync>;
  private readonly statements = new Map<string, Statement>();
  private inTransaction = false;

  constructor(
    readonly path: string,
    busyTimeoutMs: number,
  ) {
    this.connection = this.explained(() => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      // SQLite gives its journal files the mode of the database, so this makes all of them private.
      closeSync(openSync(path, 'a', 0o600));
      return new DatabaseSync(path, { timeout: busyTimeoutMs });
    });
  }

  exec(sql: string): void {
    this.explained(() => this.connection.exec(sql));
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: SqlValue[]): number {
    return this.explained(() => Number(this.prepare(sql).run(...values).changes));
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.explained(() => this.prepare(sql).all(...values) as Row[]);
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** All of `work` or none of it. It must not await. A nested call joins the outer transaction. */
  transaction<Result>(work: () => Result): Result {
    if (this.inTransaction) return work();
    this.exec('BEGIN IMMEDIATE');
    this.inTransaction = true;
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      // After a full disk, SQLite has already rolled back.
      if (this.connection.isTransaction) this.exec('ROLLBACK');
      throw error;
    } finally {
      this.inTransaction = false;
    }
  }

  close(): void {
    if (this.connection.isOpen) this.connection.close();
  }

  private prepare(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      const fault = FAULTS.find(({ pattern }) => pattern.test(messageOf(error)));
      if (!fault) throw error;
      const message = `The store ${this.path} ${fault.state}.`;
      throw new ProbativeError(fault.code, message, fault.fix, { cause: error, exitCode: EXIT.incomplete });
    }
  }
}

const FAULTS = [
  {
    pattern: /is full|ENOSPC|disk I\/O/i,
    code: 'store_full',
    state: 'cannot grow: the disk is full or failing',
    fix: 'Free some space, or set PROBATIVE_HOME to a folder on another disk.',
  },
  {
    pattern: /is locked|busy/i,
    code: 'store_locked',
    state: 'is locked by another process',
    fix: 'Wait for that process to finish, then try again.',
  },
  {
    pattern: /not a database|malformed/i,
    code: 'store_damaged',
    state: 'is damaged',
    fix: 'It was left as it is. Move it aside to start a new one, or set PROBATIVE_HOME.',
  },
  {
    pattern: /readonly|unable to open|EACCES|EROFS|EPERM|ENOTDIR|EEXIST|ENOENT|EISDIR/i,
    code: 'store_unwritable',
    state: 'cannot be written',
    fix: 'Set PROBATIVE_HOME to a folder that you can write to.',
  },
];
