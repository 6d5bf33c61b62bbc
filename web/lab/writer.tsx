import type { ReactNode } from 'react';
import type { Job } from '../../src/app/console/jobs';
import type { JobView } from '../../src/app/console/lab-jobs';
import type { WriterResult } from '../../src/lab/writer/writer';
import { send } from '../api';
import { counted, spent, visible } from '../format';
import { Field, Form } from '../ui/controls';
import { Panel } from '../ui/page';
import type { WorkspaceProps } from './area';
import { ChangeReview } from './changes';
import { isAtWork, Work } from './work';

/** Its request goes back into the box, to be sent again. One that ended at a question carries on from the answer. */
const isUnmet = (job: Job): boolean => !isAtWork(job) && job.state !== 'finished' && !job.question;

export function Writer({ workspace, onChange }: WorkspaceProps): ReactNode {
  return (
    <Work<WriterResult>
      kind="write"
      folder={workspace.folder}
      action="Write"
      hint="A model edits a copy, and you apply or discard its change. Its key comes from the console's environment."
      fields={(job) => (
        <textarea
          className="whole"
          name="request"
          aria-label="Request"
          placeholder="What to write or change"
          rows={2}
          defaultValue={job && isUnmet(job) ? job.title : ''}
          required
        />
      )}
    >
      {(job, follow) => (
        <>
          {job.state === 'killed' && (
            <p className="notice bad">Its console was killed while it worked. What it had written is kept.</p>
          )}
          <Question key={job.question?.id} job={job} onAnswer={follow} />
          {job.result && <Ending {...job.result} />}
          {job.change && (
            <ChangeReview key={job.change.id} id={job.change.id} isDraft={isAtWork(job)} onChange={onChange} />
          )}
        </>
      )}
    </Work>
  );
}

function Question({ job, onAnswer }: { job: JobView; onAnswer(job: Job): void }): ReactNode {
  const { id, question, change } = job;
  if (!question) return null;
  const answer = async ({ text }: Record<string, string>, form: HTMLFormElement): Promise<void> => {
    onAnswer(await send<Job>('POST', `/lab/jobs/${id}/answer`, { question: question.id, text }));
    form.reset();
  };
  return (
    <Panel className="padded" title={isAtWork(job) ? 'The writer asks' : 'The writer had asked'}>
      <p>{visible(question.text)}</p>
      {(change?.state ?? 'pending') === 'pending' && (
        <Form action="Answer" draft={`answer ${job.run} ${question.id}`} run={answer}>
          <Field
            label="Your answer"
            placeholder={isAtWork(job) ? 'Your answer' : 'Your answer, with which it carries on'}
            name="text"
            required
          />
        </Form>
      )}
    </Panel>
  );
}

function Ending({ summary, detail, problems, rounds, usage }: WriterResult): ReactNode {
  return (
    <Panel className="padded short" title={`${counted(rounds, 'round')}, ${spent(usage)}`}>
      {[summary ? `The model says: ${summary}` : detail, ...problems].map((line) => (
        <p key={line}>{visible(line)}</p>
      ))}
    </Panel>
  );
}
