import type { CallEvent, CallOutcome, GatewayEvents } from '../../gateway/events.js';
import type { RunEvent } from '../../store/runs.js';
import type { Store } from '../../store/store.js';

export type OpenCall = RunEvent<GatewayEvents['dispatch']>;

/** The ways in which a call that was handed to its tool can end. */
const AFTER_DISPATCH = new Set<CallOutcome>(['ok', 'error', 'failed', 'cancelled', 'unavailable', 'held']);
/** A call's start is worked out from its end and its duration, which are read from two clocks. */
const CLOCK_SLACK_MS = 1000;

/** The calls of a gateway that were handed to a tool and have no result. It reads each event of the run in view once. */
export class OpenCalls {
  private reading = { runId: '', after: 0, open: [] as OpenCall[] };

  constructor(private readonly store: Store) {}

  of(runId: string): OpenCall[] {
    if (this.reading.runId !== runId) this.reading = { runId, after: 0, open: [] };
    const { open } = this.reading;
    for (const event of this.store.runs.events(runId, { after: this.reading.after })) {
      if (event.type === 'dispatch') open.push(event as OpenCall);
      if (event.type === 'call') close(open, event as RunEvent<CallEvent>);
      this.reading.after = event.seq;
    }
    return [...open];
  }
}

/** Of several calls to one tool, a result belongs to the one that began nearest to when it did. */
function close(open: OpenCall[], { at, data: { session, tool, outcome, durationMs } }: RunEvent<CallEvent>): void {
  if (!AFTER_DISPATCH.has(outcome)) return;
  const began = at - durationMs;
  const [nearest] = open
    .filter((call) => call.data.session === session && call.data.tool === tool && call.at >= began - CLOCK_SLACK_MS)
    .sort((left, right) => Math.abs(left.at - began) - Math.abs(right.at - began));
  if (nearest) open.splice(open.indexOf(nearest), 1);
}
