import { randomBytes } from 'node:crypto';
import { INVALID_PARAMS, ProtocolError, type ServerContext } from '@modelcontextprotocol/server';
import { canonicalJson, sha256 } from '../core/hash.js';
import type { Answers, Questions } from '../tools/upstream/caller.js';
import { ANSWER_WAIT_MS, MAX_WAITING_CALLS } from './limits.js';

export type Result = Record<string, unknown>;

/** How running work reaches its client. `context` is that of the client's latest request for it. */
export interface Line {
  context: ServerContext;
  signal: AbortSignal;
  ask(questions: Questions): Promise<Answers>;
}

interface Call {
  line: Line;
  outcome: Promise<Result>;
  cancel: AbortController;
  asked: { questions: Questions; answer(answers: Answers): void }[];
  wake?(): void;
}

/**
 * On revision 2026-07-28 a question ends the request, and the answer comes with a retry of it. The work waits here in
 * between and is never started twice. A retry must hold a single-use handle and repeat the request exactly, so an
 * approval cannot be forged, reused, or moved to other arguments.
 */
export class WaitingCalls {
  private readonly waiting = new Map<string, { call: Call; digest: string; timer: NodeJS.Timeout }>();

  async serve(request: unknown, context: ServerContext, work: (line: Line) => Promise<Result>): Promise<Result> {
    const digestOf = (): string => sha256(canonicalJson([context.mcpReq.method, request]));
    const state = context.mcpReq.requestState();
    const call = typeof state === 'string' ? this.resume(state, digestOf(), context) : start(context, work);
    const { signal } = context.mcpReq;
    const cancel = (): void => call.cancel.abort(signal.reason);
    if (signal.aborted) cancel();
    signal.addEventListener('abort', cancel);
    try {
      const question = new Promise<undefined>((resolve) => {
        call.wake = () => resolve(undefined);
        if (call.asked.length > 0) call.wake();
      });
      return (await Promise.race([call.outcome, question])) ?? this.park(call, digestOf());
    } finally {
      signal.removeEventListener('abort', cancel);
    }
  }

  close(): void {
    for (const handle of this.waiting.keys()) this.take(handle)?.cancel.abort();
  }

  private park(call: Call, digest: string): Result {
    const handle = randomBytes(24).toString('base64url');
    const [oldest] = this.waiting.size >= MAX_WAITING_CALLS ? this.waiting.keys() : [];
    if (oldest) this.take(oldest)?.cancel.abort();
    const timer = setTimeout(() => this.take(handle)?.cancel.abort(), ANSWER_WAIT_MS).unref();
    this.waiting.set(handle, { call, digest, timer });
    return { resultType: 'input_required', inputRequests: call.asked[0]?.questions, requestState: handle };
  }

  private resume(handle: string, digest: string, context: ServerContext): Call {
    const call = this.waiting.get(handle)?.digest === digest ? this.take(handle) : undefined;
    if (!call) throw new ProtocolError(INVALID_PARAMS, 'Invalid or expired requestState');
    call.line.context = context;
    const answers = context.mcpReq.inputResponses ?? {};
    // A question that is left unanswered is asked again.
    if (Object.keys(call.asked[0]?.questions ?? {}).every((key) => Object.hasOwn(answers, key)))
      call.asked.shift()?.answer(answers);
    return call;
  }

  private take(handle: string): Call | undefined {
    const entry = this.waiting.get(handle);
    clearTimeout(entry?.timer);
    this.waiting.delete(handle);
    return entry?.call;
  }
}

function start(context: ServerContext, work: (line: Line) => Promise<Result>): Call {
  const cancel = new AbortController();
  const ask = (questions: Questions): Promise<Answers> =>
    new Promise((answer, reject) => {
      cancel.signal.throwIfAborted();
      cancel.signal.addEventListener('abort', () => reject(new Error('The question was not answered.')));
      call.asked.push({ questions, answer });
      call.wake?.();
    });
  const line = { context, signal: cancel.signal, ask };
  const call: Call = { line, cancel, asked: [], outcome: Promise.resolve(line).then(work) };
  call.outcome.catch(() => {});
  return call;
}
