// Decisions that were sent, and that the report on screen does not show yet.
import { useState } from 'react';
import type { Decision } from '../../src/app/console/triage';
import type { Failure } from '../api';

interface Sent {
  id: string;
  /** The revision of the decision that it replaces. */
  over?: Decision['revision'];
  error?: Failure;
}

interface Sending {
  isOnItsWay(id: string): boolean;
  failed: Sent[];
  follow(id: string, saving: Promise<void>): Promise<void>;
}

export function useSending(decisions: readonly Decision[]): Sending {
  const [sent, setSent] = useState<Sent[]>([]);
  const revisionOf = (id: string): Sent['over'] => decisions.find(({ entry }) => entry.id === id)?.revision;
  const note = (latest: Sent): void => setSent((old) => [...old.filter(({ id }) => id !== latest.id), latest]);
  return {
    isOnItsWay: (id) => sent.some((each) => each.id === id && !each.error && each.over === revisionOf(id)),
    failed: sent.filter(({ error }) => error),
    follow(id, saving) {
      note({ id, over: revisionOf(id) });
      return saving.catch((error: Failure) => note({ id, error }));
    },
  };
}
