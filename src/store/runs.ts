import { randomBytes } from 'node:crypto';
import { ProbativeError } from '../core/errors.js';
import { stringifyExactJson } from '../core/exact-json.js';
import type { Database } from './database.js';

export const RUN_KINDS = ['audit', 'agent', 'tap', 'gateway', 'lab'] as const;
export type RunKind = (typeof RUN_KINDS)[number];

export interface Run<Meta = Record<string, unknown>> {
  id: string;
  kind: RunKind;
  title: string;
  meta: Meta;
  /** Milliseconds since 1970. */
  startedAt: number;
  /** Absent while the run goes on, and after a kill. */
  endedAt?: number;
  stopReason?: string;
}

export interface RunEvent<Data = unknown> {
  /** Counts from 1 within its run. */
  seq: number;
  at: number;
  type: string;
  data: Data;
}

interface RunRow {
  id: string;
  kind: RunKind;
  title: string;
  meta: string;
  started_at: number;
  ended_at: number | null;
  stop_reason: string | null;
}

/** Runs and their append-only events. Foreign text is stored as JSON, because the driver cuts text at a NUL. */
export class Runs {
  constructor(private readonly database: Database) {}

  /** Returns the new run's id. `begun` is for a run that was named and started before the store could be written. */
  create(kind: RunKind, title: string, meta: object = {}, begun?: { id: string; startedAt: number }): string {
    const id = begun?.id ?? `${kind}-${randomBytes(6).toString('hex')}`;
    const sql = 'INSERT INTO runs (id, kind, title, meta, started_at) VALUES (?, ?, ?, ?, ?)';
    this.database.run(sql, id, kind, JSON.stringify(title), stringifyExactJson(meta), begun?.startedAt ?? Date.now());
    return id;
  }

  /** Returns the event's sequence number once it is committed. The caller masks secrets first. */
  append(runId: string, type: string, data: unknown = null, at: number = Date.now()): number {
    const sql = `INSERT INTO events (run_id, seq, at, type, data)
      VALUES (?, (SELECT COALESCE(MAX(seq), 0) + 1 FROM events WHERE run_id = ?), ?, ?, ?) RETURNING seq`;
    return this.database.get<{ seq: number }>(sql, runId, runId, at, type, stringifyExactJson(data))?.seq ?? 0;
  }

  events<Data = unknown>(
    runId: string,
    filter: { after?: number; type?: string; limit?: number } = {},
  ): RunEvent<Data>[] {
    const type = filter.type ?? null;
    const sql = `SELECT seq, at, type, data FROM events
      WHERE run_id = ? AND seq > ? AND (? IS NULL OR type = ?) ORDER BY seq LIMIT ?`;
    return this.database
      .all<RunEvent<string>>(sql, runId, filter.after ?? 0, type, type, filter.limit ?? -1)
      .map((row) => ({ ...row, data: this.database.parse<Data>(row.data) }));
  }

  /** @internal The newest event, or the newest of one type, without reading the others. */
  lastEvent<Data = unknown>(runId: string, type?: string): RunEvent<Data> | undefined {
    const sql = `SELECT seq, at, type, data FROM events
      WHERE run_id = ? AND (? IS NULL OR type = ?) ORDER BY seq DESC LIMIT 1`;
    const row = this.database.get<RunEvent<string>>(sql, runId, type ?? null, type ?? null);
    return row && { ...row, data: this.database.parse<Data>(row.data) };
  }

  /** @internal For a secret that became known after its event was written. The old text leaves the files too. */
  overwrite(runId: string, seq: number, data: unknown): void {
    // Only this setting also blanks the freed pages of a long event.
    this.database.exec('PRAGMA secure_delete = ON');
    this.database.run('UPDATE events SET data = ? WHERE run_id = ? AND seq = ?', stringifyExactJson(data), runId, seq);
    this.database.exec('PRAGMA secure_delete = FAST; PRAGMA wal_checkpoint(TRUNCATE)');
  }

  finish(runId: string, stopReason: string): void {
    this.database.run('UPDATE runs SET ended_at = ?, stop_reason = ? WHERE id = ?', Date.now(), stopReason, runId);
  }

  /** Marks a run as going on again, when it is resumed. */
  reopen(runId: string): void {
    this.database.run('UPDATE runs SET ended_at = NULL, stop_reason = NULL WHERE id = ?', runId);
  }

  find<Meta = Record<string, unknown>>(runId: string): Run<Meta> | undefined {
    const row = this.database.get<RunRow>('SELECT * FROM runs WHERE id = ?', runId);
    return row && this.toRun<Meta>(row);
  }

  /** Like `find`, for an id that a user typed. */
  require<Meta = Record<string, unknown>>(runId: string, kind?: RunKind): Run<Meta> {
    const run = this.find<Meta>(runId);
    if (run && (kind === undefined || run.kind === kind)) return run;
    const message = run ? `${runId} is not a run of kind ${kind}.` : `The store has no run ${runId}.`;
    throw new ProbativeError('run_not_found', message, 'See `probative runs` for the ids.');
  }

  /** Newest first. */
  list<Meta = Record<string, unknown>>(filter: { kind?: RunKind; limit?: number } = {}): Run<Meta>[] {
    const kind = filter.kind ?? null;
    const sql = 'SELECT * FROM runs WHERE ? IS NULL OR kind = ? ORDER BY started_at DESC, rowid DESC LIMIT ?';
    return this.database.all<RunRow>(sql, kind, kind, filter.limit ?? -1).map((row) => this.toRun<Meta>(row));
  }

  /** Removes a run and its events. `Store.reclaim` then frees the blobs that no other run holds. */
  delete(runId: string): boolean {
    return this.database.run('DELETE FROM runs WHERE id = ?', runId) > 0;
  }

  private toRun<Meta>(row: RunRow): Run<Meta> {
    return {
      id: row.id,
      kind: row.kind,
      title: this.database.parse<string>(row.title),
      meta: this.database.parse<Meta>(row.meta),
      startedAt: row.started_at,
      endedAt: row.ended_at ?? undefined,
      stopReason: row.stop_reason ?? undefined,
    };
  }
}
