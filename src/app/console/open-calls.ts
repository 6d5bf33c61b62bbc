import type { CallEvent, CallOutcome, GatewayEvents } from '../../gateway/events.js';
import type { RunEvent } from '../../store/runs.js';
import type { Store } from '../../store/store.js';

export type OpenCall = RunEvent<GatewayEvents['dispatch']>;

/** The ways in which a call that was handed to its tool can end. */
const AFTER_DISPATCH = new Set<CallOutcome>(['ok', 'error', 'failed', 'cancelled', 'unavailable', 'held']);
/** A call's start is worked out from its end and its duration, which are read from two clocks. */
const CLOCK_SLACK_MS = 1000;

interface Reading {
  runId: string;
  after: number;
  open: OpenCall[];
  /** The `dispatch` event of each `call` event, by their numbers. */
  dispatches: Map<number, number>;
}

/** Pairs the calls that a gateway handed to a tool with their results. It reads each event of the run in view once. */
export class OpenCalls {
  private reading?: Reading;

  constructor(private readonly store: Store) {}

  /** Those with no result. They are read again, since the gateway masks in them what it later learns to be secret. */
  of(runId: string): OpenCall[] {
    return this.read(runId).open.flatMap(({ seq }) =>
      this.store.runs.events<OpenCall['data']>(runId, { after: seq - 1, limit: 1 }),
    );
  }

  /** Gives each call its `dispatch`, also in the runs of earlier versions. */
  paired(runId: string, calls: RunEvent<CallEvent>[]): RunEvent<CallEvent>[] {
    const { dispatches } = this.read(runId);
    return calls.map((call) => ({ ...call, data: { ...call.data, dispatch: dispatches.get(call.seq) ?? null } }));
  }

  private read(runId: string): Reading {
    if (this.reading?.runId !== runId) this.reading = { runId, after: 0, open: [], dispatches: new Map() };
    const { open, dispatches } = this.reading;
    for (const event of this.store.runs.events(runId, { after: this.reading.after })) {
      if (event.type === 'dispatch') open.push(event as OpenCall);
      const ended = event.type === 'call' && endedBy(event as RunEvent<CallEvent>, open);
      if (ended) {
        open.splice(open.indexOf(ended), 1);
        dispatches.set(event.seq, ended.seq);
      }
      this.reading.after = event.seq;
    }
    return this.reading;
  }
}

/** A result that does not name its call belongs to the one of its tool that began nearest to when it did. */
function endedBy({ at, data }: RunEvent<CallEvent>, open: OpenCall[]): OpenCall | undefined {
  const { dispatch, session, tool, outcome, durationMs } = data;
  if (dispatch !== undefined) return open.find(({ seq }) => seq === dispatch);
  if (!AFTER_DISPATCH.has(outcome)) return undefined;
  const began = at - durationMs;
  const [nearest] = open
    .filter((call) => call.data.session === session && call.data.tool === tool && call.at >= began - CLOCK_SLACK_MS)
    .sort((left, right) => Math.abs(left.at - began) - Math.abs(right.at - began));
  return nearest;
}
