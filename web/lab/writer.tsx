import type { ReactNode } from 'react';
import type { Job } from '../../src/app/console/jobs';
import type { WriteResult } from '../../src/app/lab/write';
import type { SelfTest } from '../../src/lab/selftest/selftest';
import { LIVE_MS, send, useApi } from '../api';
import { counted, dollars, visible, words } from '../format';
import { Link, navigate, usePlace } from '../router';
import { Action, Field, Form } from '../ui/controls';
import { Entries } from '../ui/entries';
import { Badge } from '../ui/marks';
import { Empty, Loaded, Panel, Problem } from '../ui/page';
import type { WorkspaceProps } from './area';
import { ChangeReview } from './changes';

interface JobProps<Result> {
  action: string;
  path: string;
  needsModel?: boolean;
  hint: string;
  fields?: ReactNode;
  children(result: Result): ReactNode;
}

/** Starts a job, and follows it by the id in the URL. */
function Work<Result>({ action, path, needsModel, hint, fields, children }: JobProps<Result>): ReactNode {
  const { query, amended } = usePlace();
  const jobPath = query.job && `/lab/jobs/${encodeURIComponent(query.job)}`;
  const loading = useApi<Job<Result>>(jobPath, LIVE_MS / 2);
  const start = async ({ model, baseUrl, ...rest }: Record<string, string>): Promise<void> => {
    const job = await send<Job>('POST', path, {
      ...rest,
      model: model ? { model, baseUrl: baseUrl || undefined } : undefined,
    });
    navigate(amended({ job: job.id }));
  };
  return (
    <>
      <Panel className="padded">
        <Form action={action} run={start}>
          {fields}
          <Field
            label="Model"
            placeholder={`Model, as PROVIDER/NAME${needsModel ? '' : ' (optional)'}`}
            name="model"
            required={needsModel}
          />
          <Field label="Base URL" placeholder="Base URL (optional)" name="baseUrl" />
        </Form>
      </Panel>
      {!jobPath && <Empty title={hint} />}
      {jobPath && (
        <Loaded from={loading}>
          {({ state, run, question, result, error }) => (
            <>
              <div className="row">
                <Badge value={state} />
                {run && <Link to={`/agents/${run}`}>See its steps</Link>}
                {state === 'running' && <Action run={() => send('POST', `${jobPath}/stop`)}>Stop</Action>}
              </div>
              <Problem error={error} />
              {question !== undefined && (
                <Panel className="padded" title="The writer asks">
                  <p>{visible(question)}</p>
                  <Form
                    action="Answer"
                    run={(answer) => send('POST', `${jobPath}/answer`, answer).then(loading.reload)}
                  >
                    <Field label="Your answer" name="text" required />
                  </Form>
                </Panel>
              )}
              {result && children(result)}
            </>
          )}
        </Loaded>
      )}
    </>
  );
}

export function Writer({ at, onChange }: WorkspaceProps): ReactNode {
  return (
    <Work<WriteResult>
      action="Write"
      path={at('write')}
      needsModel
      hint="A model edits a copy, and you apply or discard its change. Its key comes from the console's environment."
      fields={
        <textarea
          className="whole"
          name="request"
          aria-label="Request"
          placeholder="What to write or change"
          rows={3}
          required
        />
      }
    >
      {({ finished, stop_reason, detail, summary, change, changes, problems, rounds, usage }) => (
        <>
          <Panel
            className="padded"
            title={`${counted(changes.length, 'file')} changed in ${counted(rounds, 'round')}, ${dollars(usage.cost)}`}
            tools={<Badge value={finished ? 'finished' : stop_reason} tone={finished ? 'good' : 'warn'} />}
          >
            {[summary ? `The model says: ${summary}` : detail, ...problems].map((line) => (
              <p key={line}>{visible(line)}</p>
            ))}
          </Panel>
          {change && <ChangeReview key={change} id={change} onChange={onChange} />}
        </>
      )}
    </Work>
  );
}

export function SelfTesting({ at }: WorkspaceProps): ReactNode {
  const outcome = (passed: boolean): ReactNode => <Badge value={passed ? 'passed' : 'failed'} />;
  return (
    <Work<SelfTest>
      action="Run the self-test"
      path={at('selftest')}
      hint="Without a model, each rule is walked. With one, it also plays the scenario in a synthetic terminal."
    >
      {({ passed, scope, scenarios }) => (
        <Panel className="fill" title={scope} tools={outcome(passed)}>
          <Entries items={scenarios}>
            {({ scenario, passed: isSound, faults, rules, play }) => (
              <>
                <h3>
                  {outcome(isSound)} {visible(scenario)}
                </h3>
                {faults.map((fault) => (
                  <p key={fault} className="notice bad">
                    {visible(fault)}
                  </p>
                ))}
                {rules.map((walk) => (
                  <p key={walk.rule}>
                    <Badge
                      value={walk.delivered ? 'delivered' : walk.reached ? 'reached' : 'not reached'}
                      tone={walk.faults.length > 0 ? 'bad' : 'plain'}
                    />{' '}
                    {visible(walk.rule)} <code className="muted">{visible(walk.request)}</code>{' '}
                    {visible([...walk.faults, ...walk.warnings].join(' '))}
                  </p>
                ))}
                {play && (
                  <p>
                    <Badge value={play.verdict} /> {visible(play.reason)}
                  </p>
                )}
                {play?.checks.map((check) => (
                  <p key={check.check}>
                    {outcome(check.passed)} {words(check.check)}
                  </p>
                ))}
              </>
            )}
          </Entries>
        </Panel>
      )}
    </Work>
  );
}
