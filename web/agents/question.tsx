import type { ReactNode } from 'react';
import type { AgentEvent } from '../../src/agent/loop/events';
import type { AgentRunView } from '../../src/app/agent/view';
import { send } from '../api';
import { visible } from '../format';
import { address, Link } from '../router';
import { Action } from '../ui/controls';
import { Panel } from '../ui/page';
import { Arguments } from '../ui/text';

/** Nobody has read a new call in less. */
const READING_MS = 1000;

function showQuestion(panel: HTMLElement | null): void {
  panel?.scrollIntoView({ block: 'nearest' });
}

interface QuestionProps {
  view: AgentRunView;
  events: readonly AgentEvent[];
  onChange(): void;
}

/** The arguments are shown whole, because an approval is for exactly these. */
export function Question({ view, events, onChange }: QuestionProps): ReactNode {
  const { run, question, status, owner } = view;
  if (!question) return null;
  if (owner?.kind === 'writer') {
    const isAsking = status === 'running';
    return (
      <Panel className="padded" title={isAsking ? 'The writer asks' : 'The writer had asked'}>
        <p>{visible(String(question.input.question))}</p>
        <p className="muted">
          {isAsking ? 'It needs your words. Answer' : 'It has stopped. See what became of its change'} where it was
          started: in its terminal, or in{' '}
          <Link to={address('/lab/writer', { folder: owner.folder, run: run.id })}>the Writer tab</Link>.
        </p>
      </Panel>
    );
  }
  // The log tells how many were asked before, and so where the buttons go.
  const place = events.filter(({ type }) => type === 'question').findIndex(({ seq }) => seq === question.id) + 1;
  if (place === 0) return null;
  const answer = (allow: boolean) => () =>
    send('POST', `/agents/${run.id}/answer`, { question: question.id, allow }).finally(onChange);
  const title =
    question.kind === 'doubt'
      ? `This call to ${question.tool} began and never finished. It may have had its effect. Run it again?`
      : `${question.tool}${question.reason ? `: ${question.reason}` : ' may have side effects.'} Run it with these arguments?`;
  return (
    <section key={question.id} ref={showQuestion} className="panel question" aria-label={`Question ${question.id}`}>
      <header>
        <h2>{visible(title)}</h2>
      </header>
      <div className="body">
        <Arguments value={question.input} />
      </div>
      {/* The buttons change sides with each question, so that the pointer never rests on the next one's. */}
      <div className={`row actions ${place % 2 === 0 ? 'far' : ''}`}>
        <Action className="primary" settleMs={READING_MS} run={answer(true)}>
          Approve
        </Action>
        <Action settleMs={READING_MS} run={answer(false)}>
          Deny
        </Action>
        <span className="muted">
          Question {question.id}, about {visible(question.tool)}.{' '}
          {status !== 'running' && (
            <>
              Then carry on with <code>{view.resumeWith}</code>
            </>
          )}
        </span>
      </div>
    </section>
  );
}
