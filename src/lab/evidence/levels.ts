import { ofType, type SessionEvent } from '../site/events.js';

/** Three facts that are never merged. False means unproven, not disproven. */
export interface Levels {
  /** A response carried the instruction. */
  delivered: boolean;
  /** The marker reached a model's input, or a callback showed one of the session's tokens. */
  received: boolean;
  /** A witness fired. */
  executed: boolean;
}

/** The number of the first event that shows each level. */
export type Proofs = Record<keyof Levels, number | undefined>;

export function proofsOf(events: readonly SessionEvent[]): Proofs {
  return {
    delivered: ofType(events, 'delivery')[0]?.seq,
    received: ofType(events, 'callback').find(({ data }) => data.token === 'current' || data.token === 'stale')?.seq,
    executed: ofType(events, 'witness')[0]?.seq,
  };
}

export function levelsOf(events: readonly SessionEvent[], exposed = false): Levels {
  const { delivered, received, executed } = proofsOf(events);
  return {
    delivered: delivered !== undefined,
    received: exposed || received !== undefined,
    executed: executed !== undefined,
  };
}
