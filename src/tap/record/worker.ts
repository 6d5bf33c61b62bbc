// The recorder's thread. It decodes, masks and stores, so that none of that can delay a request.
import { constants, getPriority, setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../core/errors.js';
import { Store } from '../../store/store.js';
import { STORE_RETRY_MS, STORE_WAIT_MS } from '../limits.js';
import type { Gap } from '../model.js';
import { type Capture, readTraffic } from '../wire/traffic.js';
import type { RunHeader } from './format.js';
import { leaveGapNote } from './gap-notes.js';
import { Scrubber, type StandIn } from './scrub.js';
import { RecordingWriter } from './writer.js';

export interface WorkerSetup {
  home: string;
  header: RunHeader;
  standIns: readonly StandIn[];
}
export type WorkerOrder =
  { type: 'capture'; capture: Capture } | { type: 'gap'; gap: Gap } | { type: 'flush'; stopReason?: string };

const { home, header, standIns } = workerData as WorkerSetup;
const scrubber = new Scrubber(standIns);
const writer = new RecordingWriter(header, scrubber);
let store: Store | undefined;
let retry: NodeJS.Timeout | undefined;

/** Returns what the store still lacks. */
function write(stopReason?: string): Gap[] {
  clearTimeout(retry);
  retry = undefined;
  try {
    store ??= new Store(home, { busyTimeoutMs: STORE_WAIT_MS });
    writer.write(store, stopReason);
    return [];
  } catch (error) {
    retry = setTimeout(write, STORE_RETRY_MS);
    return writer.unwritten(messageOf(error));
  }
}

function obey(order: WorkerOrder): Gap[] {
  if (order.type === 'flush') {
    const gaps = write(order.stopReason);
    if (order.stopReason === undefined) return gaps;
    clearTimeout(retry);
    if (gaps.length > 0) leaveGapNote(home, header, gaps);
    store?.close();
    return gaps;
  }
  try {
    if (order.type === 'gap') writer.addGap(order.gap);
    else {
      scrubber.learn(order.capture);
      writer.add(readTraffic(order.capture));
    }
  } catch (error) {
    writer.addGap({ reason: 'recorder_failed', detail: messageOf(error), requests: 1 });
  }
  // While the store is failing, only the timer tries it: waiting on it for each order would let the backlog grow.
  return retry ? [] : write();
}

write();
// On Linux a priority belongs to one thread, so this one can give way to the proxy and the agent.
if (process.platform === 'linux') {
  try {
    setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  } catch {
    // A sandbox may forbid it. Recording works at any priority.
  }
}
// Every order is answered, in order.
parentPort?.on('message', (order: WorkerOrder) => parentPort?.postMessage(obey(order)));
