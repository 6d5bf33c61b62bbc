import { setTimeout as sleep } from 'node:timers/promises';
import { NO_SPEND } from '../../core/usage.js';
import { MAX_ATTEMPTS, MAX_ATTEMPTS_WHEN_THROTTLED, MAX_RETRY_AFTER_MS } from '../limits.js';
import type { Attempt, Model, ModelFailure, ModelRequest, SendOptions } from './model.js';

const PASSING: ReadonlySet<ModelFailure['kind']> = new Set(['rate_limit', 'server', 'network', 'cut']);
const MAX_DOUBLINGS = 6;

export interface AskOptions extends SendOptions {
  /** Gets each failed attempt that will be tried again, so that its cost is counted. */
  onRetry?(attempt: Attempt, waitMs: number): void;
}

/** Sends a request, and again after a fault that may pass. Returns the last attempt. */
export async function askModel(model: Model, request: ModelRequest, options: AskOptions = {}): Promise<Attempt> {
  for (let number = 1; ; number++) {
    const attempt = await model.send(request, options);
    const { failure } = attempt;
    const most = failure?.kind === 'rate_limit' ? MAX_ATTEMPTS_WHEN_THROTTLED : MAX_ATTEMPTS;
    if (!failure || !PASSING.has(failure.kind) || number >= most) return attempt;

    // The jitter keeps concurrent agents from coming back all at once.
    const backoff = model.firstRetryDelayMs * 2 ** Math.min(number - 1, MAX_DOUBLINGS) * (0.75 + Math.random() / 2);
    const waitMs = Math.ceil(Math.max(backoff, failure.retryAfterMs ?? 0));
    if (waitMs > MAX_RETRY_AFTER_MS) {
      const message = `${failure.message} It asks for a wait of ${Math.round(waitMs / 1000)} seconds.`;
      return { ...attempt, failure: { ...failure, message } };
    }
    options.onRetry?.(attempt, waitMs);
    try {
      await sleep(waitMs, undefined, { signal: options.signal });
    } catch {
      return { failure: { kind: 'aborted', message: 'The request was stopped.' }, spend: NO_SPEND, milliseconds: 0 };
    }
  }
}
