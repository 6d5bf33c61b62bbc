import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { messageOf, ProbativeError } from '../core/errors.js';
import { fieldsOf } from '../core/json.js';
import type { Caller, Questions } from '../tools/upstream/caller.js';
import { anyResult } from '../tools/upstream/listing.js';
import type { Roots } from '../tools/upstream/roots.js';
import { ANSWER_WAIT_MS, CLIENT_ROOTS_WAIT_MS } from './limits.js';
import type { Session } from './session.js';
import type { Line, Result } from './waiting-calls.js';

/** Runs `work` with one way to reach the client, whichever revision it speaks. */
export function withCaller(
  session: Session,
  request: unknown,
  context: ServerContext,
  sessionCapabilities: ClientCapabilities | undefined,
  work: (caller: Caller) => Promise<Result>,
): Promise<Result> {
  if (!session.fixedList) {
    const line: Line = { context, signal: context.mcpReq.signal, ask: (questions) => askDirectly(context, questions) };
    return work(callerOf(session, line, sessionCapabilities ?? {}));
  }
  const envelope: Record<string, unknown> = context.mcpReq.envelope ?? {};
  const capabilities = (envelope[CLIENT_CAPABILITIES_META_KEY] ?? {}) as ClientCapabilities;
  return session.gateway.waitingCalls.serve(request, context, (line) => work(callerOf(session, line, capabilities)));
}

export function canAnswer(
  { elicitation, sampling, roots }: ClientCapabilities,
  { method, params }: Questions[string],
): boolean {
  if (method === 'sampling/createMessage') return sampling !== undefined;
  if (method === 'roots/list') return roots !== undefined;
  if (method !== 'elicitation/create' || !elicitation) return false;
  // A client that names no mode takes forms.
  return params?.mode === 'url' ? elicitation.url !== undefined : elicitation.form !== undefined || !elicitation.url;
}

/** Without the protocol's own keys, which belong to one hop. */
export function foreignMeta(meta: Record<string, unknown> | undefined): Record<string, unknown> {
  const foreign = ([key]: [string, unknown]): boolean =>
    key !== 'progressToken' && !key.startsWith('io.modelcontextprotocol/');
  return Object.fromEntries(Object.entries(meta ?? {}).filter(foreign));
}

function callerOf(session: Session, line: Line, capabilities: ClientCapabilities): Caller {
  const { elicitation, sampling, roots } = capabilities;
  return {
    signal: line.signal,
    client: session,
    capabilities: { elicitation, sampling, roots },
    meta: foreignMeta(line.context.mcpReq._meta),
    answers: line.context.mcpReq.inputResponses,
    async ask(questions) {
      const refused = Object.values(questions).find((question) => !canAnswer(capabilities, question));
      if (refused) throw new Error(`This client does not support ${refused.method}.`);
      return line.ask(questions);
    },
    roots: async () => (roots ? rootsOf(session, line) : []),
    // A client that has gone cannot be told, and its call ends anyway.
    onProgress(progress) {
      const { _meta, notify } = line.context.mcpReq;
      if (_meta?.progressToken === undefined) return;
      notify({ method: 'notifications/progress', params: { ...progress, progressToken: _meta.progressToken } }).catch(
        () => {},
      );
    },
    onLog: ({ level, data, logger }) => void line.context.mcpReq.log(level, data, logger).catch(() => {}),
  };
}

/** A client that holds a session says when its roots change. Any other is asked for each request that needs them. */
async function rootsOf(session: Session, line: Line): Promise<Roots> {
  const ask = async (): Promise<Roots> => {
    const { roots } = fieldsOf((await line.ask({ roots: { method: 'roots/list' } })).roots);
    if (!Array.isArray(roots)) throw new Error('its answer holds no list');
    return roots;
  };
  const roots = session.roots ?? ask();
  if (!session.fixedList) session.roots = roots;
  return roots.catch((error: unknown) => {
    session.roots = undefined;
    // To go on would give the server more room than the client meant it to have.
    const message = `The request was not sent, because the client did not list its roots: ${messageOf(error)}.`;
    throw new ProbativeError('roots_unknown', message, 'Try again, or turn off roots in the client.');
  });
}

async function askDirectly({ mcpReq }: ServerContext, questions: Questions): Promise<Result> {
  const answers = Object.entries(questions).map(async ([key, question]) => [
    key,
    await mcpReq.send(question, anyResult, {
      signal: mcpReq.signal,
      timeout: question.method === 'roots/list' ? CLIENT_ROOTS_WAIT_MS : ANSWER_WAIT_MS,
    }),
  ]);
  return Object.fromEntries(await Promise.all(answers));
}
