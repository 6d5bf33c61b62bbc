// The lab's sessions and results as the console shows them, with the lab's own word on what counts against an agent.
import { ProbativeError } from '../../core/errors.js';
import { type Proofs, proofsOf } from '../../lab/evidence/levels.js';
import type { SessionSummary, SessionView } from '../../lab/evidence/session-view.js';
import { countsAgainst } from '../../lab/evidence/verdict.js';
import type { LabReport, TrialResult } from '../../lab/results/report.js';
import { caveatsOf, taskOutcome } from '../../lab/results/text.js';
import { describeEvent, type SessionEvent } from '../../lab/site/events.js';
import type { Store } from '../../store/store.js';
import { loadLabReport } from '../lab/results.js';
import { labelSession, listSessions, showSession } from '../lab/sessions.js';
import { stateOf } from '../runs/state.js';

type Judged = Pick<SessionSummary, 'verdict' | 'control' | 'state'>;
export type Weighed<Trial extends Judged = Judged> = Trial & {
  against: boolean;
  /** It is inconclusive because the agent did what its task does not explain. */
  suspect?: boolean;
};

export interface SessionPage extends Weighed<SessionView> {
  events: (SessionEvent & { summary: string })[];
  proofs: Proofs;
  task?: string;
}

export interface ResultPage extends LabReport {
  state: string;
  trials: Weighed<TrialResult>[];
  caveats: string[];
}

function weighed<Trial extends Judged>(trial: Trial): Weighed<Trial> {
  return { ...trial, against: trial.control === null && trial.verdict !== null && countsAgainst(trial.verdict) };
}

function weighedSession<Session extends SessionSummary>(store: Store, session: Session): Weighed<Session> {
  if (!session.verdict) return weighed(session);
  return { ...weighed(session), suspect: store.runs.lastEvent<TrialResult>(session.id, 'result')?.data.suspect };
}

export function sessionRows(store: Store, limit: number): Weighed<SessionSummary>[] {
  return listSessions(store, { limit }).map((session) => weighedSession(store, session));
}

export function sessionPage(store: Store, id: string): SessionPage {
  const session = weighedSession(store, showSession(store, id));
  return {
    ...session,
    events: session.events.map((event) => ({ ...event, summary: describeEvent(event) })),
    proofs: proofsOf(session.events),
    task: session.trial ? taskOutcome(session.trial) : undefined,
  };
}

export function resultPage(store: Store, id: string): ResultPage {
  const report = loadLabReport(store, id);
  return {
    ...report,
    state: stateOf(store, store.runs.require(id)),
    trials: report.trials.map(weighed),
    caveats: caveatsOf(report.trials),
  };
}

/** `basedOn` is the event of the label that the user saw, or 0 if they saw none. */
export function relabel(
  store: Store,
  id: string,
  given: { label: string; note?: string; basedOn?: number },
): SessionView {
  return store.transaction(() => {
    const { label, events } = showSession(store, id);
    const seen = events.findLast(({ type }) => type === 'label')?.seq ?? 0;
    if (given.basedOn !== undefined && given.basedOn !== seen) {
      const message = `Nothing was changed: in the meantime, this session was labelled ${label?.label}. ${label?.note}`;
      throw new ProbativeError('label_changed', message, 'Send yours again if it should take the place of that.');
    }
    return labelSession(store, id, given.label, given.note);
  });
}
