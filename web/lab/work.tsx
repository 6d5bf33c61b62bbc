import { Fragment, type ReactNode, useState } from 'react';
import type { Job } from '../../src/app/console/jobs';
import type { JobView } from '../../src/app/console/lab-jobs';
import { type Failure, LIST_MS, LIVE_MS, send, useApi } from '../api';
import { visible, when } from '../format';
import { address, Link, navigate, usePlace } from '../router';
import { Action, Field, Form } from '../ui/controls';
import { Badge } from '../ui/marks';
import { Empty, Loaded, Panel, Problem } from '../ui/page';

interface WorkProps<Result> {
  kind: Job['kind'];
  folder: string;
  action: string;
  hint: string;
  /** They are drawn anew once they have been sent. */
  fields?(job?: Job): ReactNode;
  children(job: JobView<Result>, follow: (job: Job) => void): ReactNode;
}

export const isAtWork = ({ state }: Job): boolean => state === 'running' || state === 'waiting';

/** Starts a job, and follows one: the URL's, or else the workspace's latest. */
export function Work<Result>({ kind, folder, action, hint, fields, children }: WorkProps<Result>): ReactNode {
  const { query, amended } = usePlace();
  const list = useApi<Job[]>(address('/lab/jobs', { folder, kind }), LIST_MS);
  const [latest] = list.data ?? [];
  const id = query.job ?? (query.run ? list.data?.find(({ run }) => run === query.run) : latest)?.id;
  const path = id && `/lab/jobs/${encodeURIComponent(id)}`;
  const loading = useApi<JobView<Result>>(path, LIVE_MS / 2);
  const follow = (job: Job): void => {
    navigate(amended({ job: job.id, run: undefined }), job.id === id);
    list.reload();
    loading.reload();
  };
  const [sent, setSent] = useState<string>();
  const start = async ({ model, baseUrl, ...rest }: Record<string, string>): Promise<void> => {
    if (baseUrl && !model)
      throw { message: 'There is a base URL, but no model.', fix: 'Name a model, or clear it.' } satisfies Failure;
    const order = { ...rest, model: model ? { model, baseUrl: baseUrl || undefined } : undefined };
    const job = await send<Job>('POST', address(`/lab/${kind}`, { folder }), order);
    follow(job);
    setSent(job.id);
  };
  const needsModel = kind === 'write';
  const last = needsModel ? latest?.model : undefined;
  return (
    <>
      <Panel className="padded">
        <Form action={action} draft={`${kind} ${folder}`} run={start}>
          <Fragment key={sent}>{fields?.(loading.data)}</Fragment>
          <Field
            label="Model"
            placeholder={`Model, as PROVIDER/NAME${needsModel ? '' : ' (optional)'}`}
            name="model"
            defaultValue={last?.model}
            required={needsModel}
          />
          <Field label="Base URL" placeholder="Base URL (optional)" name="baseUrl" defaultValue={last?.baseUrl} />
        </Form>
      </Panel>
      <Problem error={list.error} />
      {list.data && !path && (
        <Empty title={query.run ? 'That writer was started in a terminal. Its change is under Changes.' : hint} />
      )}
      {path && (
        <Loaded from={loading}>
          {(job) => (
            <>
              <div className="row job">
                <Badge value={job.state} />
                <strong className="grow">{visible(job.title)}</strong>
                {job.run && <Link to={`/agents/${job.run}`}>See its steps</Link>}
                {job.stoppable && (
                  <Action key={job.id} run={() => send('POST', `${path}/stop`).then(loading.reload)}>
                    Stop
                  </Action>
                )}
                <select
                  aria-label="Job"
                  value={job.id}
                  onChange={({ target }) => navigate(amended({ job: target.value }))}
                >
                  {list.data?.map((other) => (
                    <option key={other.id} value={other.id}>
                      {when(other.startedAt)}, {visible(other.title.slice(0, 30))}
                    </option>
                  ))}
                </select>
              </div>
              <Problem error={job.error} />
              {children(job, follow)}
            </>
          )}
        </Loaded>
      )}
    </>
  );
}
