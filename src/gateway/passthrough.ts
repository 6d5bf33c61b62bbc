// Requests for prompts, resources and completions, each handed to the server that owns its subject.
import {
  type CompleteRequest,
  INVALID_PARAMS,
  INVALID_REQUEST,
  ProtocolError,
  ResourceNotFoundError,
} from '@modelcontextprotocol/server';
import { messageOf } from '../core/errors.js';
import { truncate } from '../core/escape.js';
import type { Caller } from '../tools/upstream/caller.js';
import type { Upstream } from '../tools/upstream/upstream.js';
import { seekApproval } from './approval.js';
import type { CallOutcome } from './events.js';
import type { Gateway } from './gateway.js';
import type { Session } from './session.js';
import type { Result } from './waiting-calls.js';

export async function getPrompt(
  session: Session,
  name: string,
  input: object | undefined,
  caller: Caller,
): Promise<Result> {
  const { upstream, ownName } = await promptNamed(session.gateway, name);
  return forward(session, upstream, 'prompts/get', name, { name: ownName, arguments: input }, caller);
}

export async function readResource(session: Session, uri: string, caller: Caller): Promise<Result> {
  return forward(session, await ownerOf(session.gateway, uri), 'resources/read', uri, { uri }, caller);
}

export async function subscribe(session: Session, uri: string): Promise<void> {
  await session.gateway.resources.subscribe(session, await ownerOf(session.gateway, uri), uri);
}

export async function complete(
  { gateway }: Session,
  { ref, argument, context }: CompleteRequest['params'],
  signal: AbortSignal,
): Promise<Result> {
  const { upstream, ownName } =
    ref.type === 'ref/prompt'
      ? await promptNamed(gateway, ref.name)
      : { upstream: await ownerOf(gateway, ref.uri), ownName: undefined };
  // Nobody can be asked on each keystroke, so a server that needs approval completes nothing.
  const allowed = gateway.resources.permissionOf(upstream) !== 'ask';
  if (!allowed || !(await upstream.ready()).client.getServerCapabilities()?.completions)
    return { completion: { values: [] } };
  const params = { ref: ownName === undefined ? ref : { ...ref, name: ownName }, argument, context };
  return upstream.request({ method: 'completion/complete', params }, { signal });
}

async function promptNamed(gateway: Gateway, name: string): Promise<{ upstream: Upstream; ownName: string }> {
  if (!gateway.resources.findPrompt(name)) await gateway.discovered;
  const prompt = gateway.resources.findPrompt(name);
  if (!prompt) throw new ProtocolError(INVALID_PARAMS, `There is no prompt "${truncate(name, 100)}".`);
  return prompt;
}

async function ownerOf(gateway: Gateway, uri: string): Promise<Upstream> {
  await gateway.discovered;
  const upstream = gateway.resources.ownerOf(uri);
  if (!upstream) throw new ResourceNotFoundError(uri);
  return upstream;
}

async function forward(
  { gateway, id }: Session,
  upstream: Upstream,
  method: 'prompts/get' | 'resources/read',
  subject: string,
  params: Result,
  caller: Caller,
): Promise<Result> {
  const started = performance.now();
  const record = (outcome: CallOutcome, result: unknown): void => {
    const durationMs = Number((performance.now() - started).toFixed(1));
    const call = { tool: subject, domain: upstream.config.name, route: method, arguments: params.arguments };
    gateway.journal.recordCall({ session: id, ...call, outcome, durationMs, result });
  };
  const asks = gateway.resources.permissionOf(upstream) === 'ask';
  const objection = asks ? await seekApproval(subject, params.arguments, caller) : undefined;
  if (objection) {
    record(objection.outcome, objection.message);
    throw new ProtocolError(INVALID_REQUEST, objection.message);
  }
  try {
    const result = await upstream.request({ method, params }, caller);
    record('ok', result);
    return result;
  } catch (error) {
    const failure = error instanceof ProtocolError ? 'error' : 'failed';
    record(caller.signal?.aborted ? 'cancelled' : failure, messageOf(error));
    throw error;
  }
}
