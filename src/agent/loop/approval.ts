import { setTimeout as sleep } from 'node:timers/promises';
import { canonicalJson, sha256 } from '../../core/hash.js';
import { ANSWER_POLL_MS } from '../limits.js';
import type { Question } from './events.js';
import type { Run } from './run.js';
import { isSuperseded, type OpenPlan } from './state.js';

/**
 * Puts a question in the log and waits for its answer there. Returns nothing if none came: nobody can be asked, the run
 * was interrupted, or the requirement changed.
 */
export async function askUser(run: Run, plan: OpenPlan, about: Omit<Question, 'digest'>): Promise<boolean | undefined> {
  const { journal, options } = run;
  const input = run.maskInput(about.input);
  const digest = sha256(canonicalJson([about.call, about.tool, input]));
  // An answer covers one start. A call that began after it needs another.
  const startedAt = plan.started.get(about.call) ?? 0;
  const find = (): OpenPlan['questions'][number] | undefined =>
    plan.questions.find((question) => question.digest === digest && question.id > startedAt);
  if (!find()) journal.record('question', { ...about, input, digest });
  const question = find();
  if (!question || question.allow !== undefined || !(options.ask || options.waitForAnswers)) return question?.allow;

  return run.offTheClock(async () => {
    // Only a plain yes is a yes: an asker that fails has approved nothing.
    let asking = options.ask && (async () => (await options.ask?.({ ...about, digest })) === true)().catch(() => false);
    while (question.allow === undefined && !isSuperseded(run.state) && !options.signal?.aborted) {
      const allow = await Promise.race([sleep(ANSWER_POLL_MS, undefined), ...(asking ? [asking] : [])]);
      if (allow !== undefined) {
        asking = undefined;
        journal.record('answer', { question: question.id, digest, allow });
      }
      journal.refresh();
    }
    return question.allow;
  });
}
