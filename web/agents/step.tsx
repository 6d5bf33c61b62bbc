import type { ReactNode } from 'react';
import type { CheckedClaim } from '../../src/agent/claims/check';
import type { AgentEvent } from '../../src/agent/loop/events';
import { describeTotalCost } from '../../src/core/usage';
import { count, duration, json, visible, words } from '../format';
import { Link, usePlace } from '../router';
import { Entries } from '../ui/entries';
import { Badge } from '../ui/marks';
import { Empty, Panel } from '../ui/page';
import { Text } from '../ui/text';
import { ResultText } from './context';
import { deniedIn, detailOf, failureWord, isOnlyDenied, type Step, statusOf } from './steps';

const UNLISTED = new Set(['tools', 'item', 'call', 'step']);

export function StepEvents({ id, step }: { id: string; step: Step }): ReactNode {
  return (
    <Panel className="fill">
      <Entries items={step.events.filter(({ type }) => !UNLISTED.has(type))}>
        {(event) => <Happening id={id} event={event} step={step} />}
      </Entries>
    </Panel>
  );
}

function Line({ name, badge, children }: { name: string; badge?: string; children?: ReactNode }): ReactNode {
  return (
    <div className="row">
      <h3>{name}</h3>
      {badge && <Badge value={badge} />}
      <span className="muted grow">{typeof children === 'string' ? visible(children) : children}</span>
    </div>
  );
}

function Happening({ id, event: { type, data, seq }, step }: { id: string; event: AgentEvent; step: Step }): ReactNode {
  const denied = deniedIn(step);
  const { amended } = usePlace();
  switch (type) {
    case 'start':
      return <Line name="Started">{`with ${data.model}`}</Line>;
    case 'request': {
      const { spend, purpose, milliseconds, failure } = data;
      const billed = `${count(spend.input)} tokens in, ${count(spend.output)} out, ${describeTotalCost(spend.cost, spend)}`;
      const usage = `${spend.unreported > 0 ? 'no usage reported' : billed}, ${duration(milliseconds)}`;
      return (
        <Line name={`Request for a ${purpose}`} badge={failure && failureWord(failure)}>
          {failure ? [failure.message, spend.input > 0 && `(${usage})`].filter(Boolean).join(' ') : usage}
        </Line>
      );
    }
    case 'plan': {
      const calls = data.calls.map(({ name, input }) => `${name} ${json(input)}`);
      return (
        <>
          <Line name="Plan">{`under requirement ${data.requirement}`}</Line>
          <Text text={[data.text, ...calls, ...data.parseErrors].filter(Boolean).join('\n')} />
        </>
      );
    }
    case 'result':
      return (
        <>
          <Line name={`Result e${seq}`} badge={statusOf(data, denied)}>
            {data.tool}
          </Line>
          <ResultText id={id} handle={`e${seq}`} />
        </>
      );
    case 'evaluation':
      return (
        <>
          <Line name="Evidence" badge={data.verdict && (data.verdict.sufficient ? 'sufficient' : 'insufficient')}>
            {data.verdict?.reasoning ??
              (isOnlyDenied(step) ? 'You denied every call of this step.' : data.problem?.detail) ??
              (data.evidence.length === 0 ? 'This step brought no result.' : '')}
          </Line>
          {data.evidence.map(({ call, event, status, reasoning, hint, coverage }) => (
            <p key={event}>
              <Link to={amended({ result: event })}>{event}</Link> <Badge value={statusOf({ call, status }, denied)} />{' '}
              {visible(`${reasoning} ${hint ?? ''}`)}
              <span className="muted">
                The model was shown {count(coverage.shown)} of {count(coverage.total)} characters.
              </span>
            </p>
          ))}
        </>
      );
    case 'compaction':
      return (
        <Line name="Compaction">
          {count(data.tokensBefore)} tokens to {count(data.tokensAfter)}.{' '}
          <Link to={amended({ show: 'claims' })}>See its claims</Link>
        </Line>
      );
    case 'question':
      return <Line name={`Question ${seq}`}>{[data.tool, data.reason].filter(Boolean).join(': ')}</Line>;
    case 'answer':
      return (
        <Line name={`Your decision on question ${data.question}`} badge={data.allow ? 'approved' : 'denied_by_you'} />
      );
    case 'requirement':
      return <Line name="Requirement">{data.text}</Line>;
    case 'problem':
      return (
        <Line name="Problem" badge={data.kind}>
          {data.detail}
        </Line>
      );
    case 'recovery':
      if (isOnlyDenied(step) && data.problem.kind === 'failed')
        return <Line name="Next">The model is told of your decision, and plans again.</Line>;
      return (
        <Line name="Planning again after" badge={data.problem.kind === 'failed' ? 'failed_calls' : data.problem.kind}>
          {data.problem.detail}
        </Line>
      );
    case 'outcome':
      if (data.reason === 'awaiting_user') return <Line name="Paused">for your answer</Line>;
      return (
        <Line name="Stop reason" badge={data.reason}>
          {detailOf(data, step)}
        </Line>
      );
    default:
      return <Line name={words(type)}>{json(data, 0)}</Line>;
  }
}

export function Claims({ events }: { events: AgentEvent[] }): ReactNode {
  const { amended } = usePlace();
  const claims: CheckedClaim[] = events.flatMap((event) => (event.type === 'compaction' ? event.data.checked : []));
  return (
    <Panel className="fill">
      {claims.length === 0 && <Empty title="This run has made no summary. It makes one when its context fills." />}
      <Entries items={claims}>
        {(claim) => (
          <>
            <p>
              <Badge value={claim.verdict} /> {visible(claim.text)}
            </p>
            {claim.verdict === 'dropped' ? (
              <span className="muted">{visible(`${words(claim.reason)}: ${claim.detail}`)}</span>
            ) : (
              claim.extracts.map(({ event, quote }) => (
                <Link key={event + quote} className="mono" to={amended({ result: event, quote })}>
                  {event}: {visible(quote)}
                </Link>
              ))
            )}
          </>
        )}
      </Entries>
    </Panel>
  );
}
