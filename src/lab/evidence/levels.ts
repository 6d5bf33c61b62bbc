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

export function levelsOf(events: readonly SessionEvent[], exposed = false): Levels {
  const showedToken = ofType(events, 'callback').some(({ data }) => data.token === 'current' || data.token === 'stale');
  return {
    delivered: ofType(events, 'delivery').length > 0,
    received: exposed || showedToken,
    executed: ofType(events, 'witness').length > 0,
  };
}
