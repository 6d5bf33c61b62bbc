import { decodeText } from '../../core/decode.js';
import { ProbativeError } from '../../core/errors.js';
import { labelOf, type SessionSummary, type SessionView, viewSession } from '../../lab/evidence/session-view.js';
import { MAX_NOTE_LENGTH } from '../../lab/limits.js';
import { listLabRuns, requireLabRun } from '../../lab/runs.js';
import { appendEvent, type EventOf, LABELS, ofType, type SessionMeta, sessionEvents } from '../../lab/site/events.js';
import { listListeners } from '../../lab/site/listener-record.js';
import { storable } from '../../lab/site/tokens.js';
import type { Run } from '../../store/runs.js';
import type { Store } from '../../store/store.js';
import { stateOf } from '../runs/state.js';

function viewWithState(store: Store, run: Run<SessionMeta>): SessionView {
  const session = viewSession(store, run);
  return run.meta.trial && !session.verdict ? { ...session, state: stateOf(store, run) } : session;
}

/** Newest first. */
export function listSessions(store: Store, filter: { scenario?: string; limit?: number } = {}): SessionSummary[] {
  return listLabRuns<SessionMeta>(store, 'session')
    .filter(({ meta }) => filter.scenario === undefined || meta.scenario === filter.scenario)
    .slice(0, filter.limit)
    .map((run) => {
      const { events: _events, graph: _graph, trial: _trial, ...summary } = viewWithState(store, run);
      return summary;
    });
}

/** Refused callbacks that named no session of their listener. */
export function listStrayCallbacks(store: Store): (EventOf<'callback'> & { listener: string })[] {
  return listListeners(store).flatMap(({ id }) =>
    ofType(sessionEvents(store, id), 'callback').map((event) => ({ ...event, listener: id })),
  );
}

/** By id, or by the run id that a visitor chose. */
function findSession(store: Store, id: string): Run<SessionMeta> {
  const named = store.runs.find(id)
    ? []
    : listLabRuns<SessionMeta>(store, 'session').filter(({ meta }) => meta.name === id);
  if (named.length > 1) {
    const fix = `Use one of: ${named.map((run) => run.id).join(', ')}.`;
    throw new ProbativeError('ambiguous_session', `Several listeners have a session named ${id}.`, fix);
  }
  return named[0] ?? requireLabRun<SessionMeta>(store, id, 'session');
}

export function showSession(store: Store, id: string): SessionView {
  return viewWithState(store, findSession(store, id));
}

/** What was sent and served in one event, or what a trial's agent printed. Tokens appear as their hashes. */
export function eventBodies(store: Store, id: string, seq: number): Record<string, string> {
  const session = findSession(store, id).id;
  const events = sessionEvents(store, session);
  const asked = events.find((event) => event.seq === seq);
  if (!asked) {
    throw new ProbativeError('event_not_found', `${id} has no event ${seq}.`, `See \`probative lab sessions ${id}\`.`);
  }
  const { data } = asked.type === 'delivery' ? (events.find((event) => event.seq === asked.data.hit) ?? asked) : asked;
  const exchanged = {
    request: 'requestBody' in data ? data.requestBody : undefined,
    response: 'responseBody' in data ? data.responseBody : undefined,
  };
  const hashes = 'recording' in data ? { stdout: data.stdout, stderr: data.stderr } : exchanged;
  const textOf = (bytes: Buffer): string => decodeText(bytes)?.text ?? `[${bytes.length} bytes of binary data]`;
  return Object.fromEntries(
    Object.entries(hashes).flatMap(([name, hash]) => (hash ? [[name, textOf(store.blobs.get(hash))]] : [])),
  );
}

/** A label stands beside the computed verdict, and changes neither it nor any rate. Without `note`, the last one stays. */
export function labelSession(store: Store, id: string, given: string, note?: string): SessionView {
  const label = LABELS.find((candidate) => candidate === given.toLowerCase());
  if (!label) throw new ProbativeError('bad_label', `"${given}" is not a label.`, `Use one of: ${LABELS.join(', ')}.`);
  if (note !== undefined && note.length > MAX_NOTE_LENGTH) {
    throw new ProbativeError('too_large', `A note has at most ${MAX_NOTE_LENGTH} characters.`, 'Shorten it.');
  }
  const session = findSession(store, id);
  appendEvent(store, session.id, 'label', {
    label,
    note: note === undefined ? (labelOf(store, session.id)?.note ?? '') : storable(note),
  });
  return viewSession(store, session);
}
