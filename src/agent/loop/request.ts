import { countTokens } from '../../core/tokens.js';
import { askModel } from '../model/ask.js';
import type { Attempt, ModelRequest } from '../model/model.js';
import type { EventData } from './events.js';
import type { Run } from './run.js';

/**
 * Every request of a run goes through here, so none is hidden and each attempt's cost is logged. The last attempt is
 * only staged: it is committed together with what the caller makes of the reply.
 */
export async function request(
  run: Run,
  purpose: EventData['request']['purpose'],
  content: ModelRequest,
): Promise<Attempt> {
  const { model, store, onText } = run.options;
  const aside = purpose === 'plan' ? undefined : JSON.stringify(content);
  const prompt = aside && store.blobs.put(run.id, aside);
  const estimate = aside ? countTokens(aside) : run.promptTokens;
  const describe = ({ spend, milliseconds, failure, reply }: Attempt): EventData['request'] => ({
    purpose,
    spend,
    estimate,
    milliseconds,
    failure,
    cutOff: reply?.cutOff || undefined,
    prompt,
  });
  const attempt = await run.withDeadline((signal) =>
    askModel(model, content, {
      signal,
      onText: aside ? undefined : onText,
      onRetry: (failed, retryInMs) => run.journal.record('request', { ...describe(failed), retryInMs }),
    }),
  );
  if (attempt.spend.requests > 0) run.journal.stage('request', describe(attempt));
  return attempt;
}
