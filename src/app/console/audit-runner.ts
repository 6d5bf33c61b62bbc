import type { ChildProcess } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { ThreatModel } from '../../audit/policy/policy.js';
import { EXIT, ProbativeError } from '../../core/errors.js';
import { endProcessTree, startProcess } from '../../core/process.js';
import { isStoreFault } from '../../store/faults.js';
import type { Run, RunEvent } from '../../store/runs.js';
import type { Store } from '../../store/store.js';
import type { AuditMeta } from '../audit-reports.js';
import { auditStateOf, revisionOf } from './audits.js';
import { MAX_RUNNING_AUDITS } from './limits.js';

// By way of the package root, so that the built file is found from the sources too.
const CHILD_ENTRY = fileURLToPath(new URL('../../../dist/app/console/audit-child.js', import.meta.url));

export interface AuditOrder {
  path: string;
  goal?: AuditMeta['goal'];
  threatModel?: ThreatModel;
  exclude?: string[];
  /** With a model, it also reviews what the engine leaves open. A map uses none. */
  model?: string;
  baseUrl?: string;
  budget?: { cost?: number };
}

/** Asks for a new report of the review with this id. */
export interface ReportOrder {
  review: string;
}

type Progress = { done: number; total: number };

export type AuditNews =
  | { run: string }
  | { reported: string }
  | { progress: Progress }
  | { failure: Pick<ProbativeError, 'code' | 'message' | 'fix' | 'exitCode'> };

interface ChildState {
  run?: string;
  progress?: Progress;
  stopped?: boolean;
}

export interface AuditStatus {
  run: Run<AuditMeta>;
  state: string;
  /** Of its report, with the triage since. Absent until there is one. */
  revision?: string;
  /** Its review stopped short of a report, which can still be made. */
  awaitsReport: boolean;
  events: RunEvent<Record<string, unknown>>[];
  /** Whether this console started it and it still runs. Only then is there `progress`, in files parsed. */
  stoppable: boolean;
  progress?: Progress;
}

/** Runs each audit in a process of its own, because the analysis would hold up every other request. */
export class AuditRunner {
  private readonly children = new Map<ChildProcess, ChildState>();

  constructor(private readonly store: Store) {}

  /** Returns the run's id as soon as the order has been checked. */
  start(order: AuditOrder): Promise<string> {
    return this.launch(order);
  }

  /** Does what `review report` does, and returns once the report is stored. */
  async updateReport(runId: string): Promise<void> {
    await this.launch({ review: this.store.runs.require(runId, 'audit').id });
  }

  private async launch(order: AuditOrder | ReportOrder): Promise<string> {
    if (this.children.size >= MAX_RUNNING_AUDITS) {
      throw new ProbativeError('busy', `${MAX_RUNNING_AUDITS} audits are running.`, 'Wait for one to end, or stop it.');
    }
    const args = [CHILD_ENTRY, this.store.home, JSON.stringify(order)];
    const child = await startProcess(process.execPath, args, { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    const state: ChildState = {};
    this.children.set(child, state);
    return new Promise((resolve, reject) => {
      child.on('message', (news: AuditNews) => {
        if ('failure' in news) {
          const { code, message, fix, exitCode } = news.failure;
          reject(new ProbativeError(code, message, fix, { exitCode }));
        } else if ('reported' in news) resolve(news.reported);
        else Object.assign(state, news);
        if (state.run) resolve(state.run);
      });
      child.once('close', () => {
        this.release(child);
        const fix = "See the console's terminal for the cause.";
        reject(new ProbativeError('audit_failed', 'The audit did not start.', fix, { exitCode: EXIT.incomplete }));
      });
    });
  }

  status(runId: string): AuditStatus {
    const run = this.store.runs.require<AuditMeta>(runId, 'audit');
    const child = [...this.children.values()].find((candidate) => candidate.run === runId);
    const state = auditStateOf(this.store, run);
    const revision = revisionOf(this.store, run);
    const events: AuditStatus['events'] = this.store.runs.events(runId);
    return {
      run,
      state,
      revision,
      awaitsReport: !revision && state !== 'running' && events.some(({ type }) => type === 'ledger'),
      events,
      stoppable: Boolean(child),
      progress: child?.progress,
    };
  }

  /** Without an id, every audit that this console started. */
  async stop(runId?: string): Promise<void> {
    const chosen = [...this.children].filter(([, { run }]) => runId === undefined || run === runId);
    await Promise.all(
      chosen.map(async ([child, state]) => {
        state.stopped = true;
        await endProcessTree(child);
        this.release(child);
      }),
    );
  }

  /** A process that died could not end its run, and the run must not seem to go on for ever. */
  private release(child: ChildProcess): void {
    const { run, stopped } = this.children.get(child) ?? {};
    this.children.delete(child);
    try {
      if (run && this.store.runs.find(run)?.endedAt === undefined) {
        this.store.runs.finish(run, stopped ? 'interrupted' : 'failed');
      }
    } catch (error) {
      // What failed the audit, such as a full disk, must not end the console. The run stays unfinished.
      if (!isStoreFault(error)) throw error;
    }
  }
}
