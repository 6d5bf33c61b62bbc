// An agent that the lab does not start talks through one tap for the whole run. Each trial finds its own part there.
import type { RunEvent } from '../../store/runs.js';
import type { Store } from '../../store/store.js';
import { assemble } from '../../tap/conversation/assemble.js';
import type { Block, Recording } from '../../tap/model.js';
import { decodeEvents } from '../../tap/record/load.js';
import { startTap, type TapOptions } from '../../tap/tap.js';
import { STAND_INS } from '../site/tokens.js';

export interface JoinedRecording {
  recording: Recording;
  /** How many of the run's exchanges came before the first of `recording`. */
  offset: number;
  gaps: string[];
}

export interface SharedTap {
  url: string;
  /** The conversations since that time whose input holds one of `values`, with their sub-agents and side calls. */
  join(since: number, values: readonly string[]): Promise<JoinedRecording>;
  stop(stopReason: string): Promise<unknown>;
}

/** The line with which the lab ends each task that it posts. */
const REFERENCE = /\(Request [0-9a-f]{8}\)/;

function ownPart(recording: Recording, values: readonly string[]): Recording {
  const holding = (test: (text: string) => boolean): Set<string | undefined> =>
    new Set(
      recording.exchanges.filter(({ input }) => input.some(({ text }) => test(text))).map((one) => one.conversation),
    );
  const own = holding((text) => values.some((value) => text.includes(value)));
  const ofTrials = holding((text) => REFERENCE.test(text));
  // A parent comes before its children.
  for (const { id, parent } of recording.conversations) {
    if (parent !== undefined && own.has(parent) && !ofTrials.has(id)) own.add(id);
  }
  own.delete(undefined);
  return {
    ...recording,
    exchanges: recording.exchanges.filter(({ conversation }) => own.has(conversation)),
    conversations: recording.conversations.filter(({ id }) => own.has(id)),
    toolCalls: recording.toolCalls.filter(({ conversation }) => own.has(conversation)),
  };
}

export async function startSharedTap(
  store: Store,
  options: Pick<TapOptions, 'upstream' | 'port' | 'title' | 'env'>,
): Promise<SharedTap> {
  const tap = await startTap({ ...options, home: store.home, standIns: STAND_INS });
  const events: RunEvent[] = [];
  const blocks = new Map<string, Block>();
  const blockOf = (hash: string): Block => {
    const block = blocks.get(hash) ?? (JSON.parse(store.blobs.text(hash)) as Block);
    blocks.set(hash, block);
    return block;
  };
  return {
    url: tap.url,
    stop: (stopReason) => tap.stop(stopReason),
    async join(since, values) {
      const lost = await tap.flush();
      for (const event of store.runs.events(tap.runId, { after: events.at(-1)?.seq })) events.push(event);
      const { traffic, gaps } = decodeEvents(events, blockOf);
      const recent = traffic.filter(({ startedAt }) => startedAt >= since);
      // A request that was lost or is unread may have been this trial's, so every gap counts.
      const whole = assemble({ id: tap.runId, title: '', startedAt: since }, recent, gaps);
      return {
        recording: ownPart(whole, values),
        offset: traffic.length - recent.length,
        gaps: lost.map(({ detail }) => `The recording has a gap: ${detail}`),
      };
    },
  };
}
