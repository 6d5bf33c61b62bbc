import { Worker } from 'node:worker_threads';
import { messageOf } from '../../core/errors.js';
import { MAX_BACKLOG_BYTES } from '../limits.js';
import type { Gap } from '../model.js';
import type { Capture } from '../wire/traffic.js';
import { leaveGapNote } from './gap-notes.js';
import type { WorkerOrder, WorkerSetup } from './worker.js';

// By way of the package root, so that the built file is found from the sources too.
const WORKER_FILE = new URL('../../../dist/tap/record/worker.js', import.meta.url);

/** Hands exchanges to the recorder's thread. Nothing here waits for the store, and nothing throws. */
export class Recorder {
  private readonly worker: Worker;
  private readonly awaited: ((gaps: Gap[]) => void)[] = [];
  private backlogBytes = 0;
  private failure?: Gap;

  constructor(private readonly setup: WorkerSetup) {
    this.worker = new Worker(WORKER_FILE, { workerData: setup, execArgv: [] });
    this.worker.on('message', (gaps: Gap[]) => this.awaited.shift()?.(gaps));
    this.worker.on('error', (error) => {
      const failure: Gap = { reason: 'recorder_failed', detail: `The recorder stopped: ${messageOf(error)}` };
      this.failure = failure;
      for (const answer of this.awaited.splice(0)) answer([failure]);
    });
  }

  record(capture: Capture): void {
    const bodies = [capture.request.body, capture.response.body].filter((body) => body !== undefined);
    const bytes = bodies.reduce((sum, body) => sum + body.length, 0);
    if (this.backlogBytes + bytes > MAX_BACKLOG_BYTES) {
      const detail = 'Traffic came faster than it could be recorded.';
      void this.send({ type: 'gap', gap: { reason: 'backlog', detail, requests: 1 } });
      return;
    }
    this.backlogBytes += bytes;
    const handedOver = bodies.map((body) => body.buffer as ArrayBuffer);
    void this.send({ type: 'capture', capture }, handedOver).then(() => {
      this.backlogBytes -= bytes;
    });
  }

  /** Returns what the store still lacks. */
  flush(): Promise<Gap[]> {
    return this.send({ type: 'flush' });
  }

  /** Returns what the store will never have. */
  async stop(stopReason: string): Promise<Gap[]> {
    const gaps = await this.send({ type: 'flush', stopReason });
    if (this.failure) leaveGapNote(this.setup.home, this.setup.header, gaps);
    await this.worker.terminate();
    return gaps;
  }

  private send(order: WorkerOrder, handedOver: ArrayBuffer[] = []): Promise<Gap[]> {
    if (this.failure) return Promise.resolve([this.failure]);
    this.worker.postMessage(order, handedOver);
    return new Promise((resolve) => this.awaited.push(resolve));
  }
}
