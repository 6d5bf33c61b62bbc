// An agent that is served over HTTP: the lab posts it the task, and reads its reply to the end.
import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage, validateHeaderValue } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { finished } from 'node:stream/promises';
import { messageOf, ProbativeError, systemCodeOf } from '../../core/errors.js';
import { isObject, parseJson } from '../../core/json.js';
import { isSecretSetting, keysInEnvironment, redactUrl } from '../../core/redact.js';
import { isShallow } from '../site/request.js';
import { type AgentOutcome, tailOf } from './agent-process.js';
import type { HttpAgent, LegOutcome, LegSetting, Subject } from './leg.js';
import type { SharedTap } from './shared-tap.js';
import { type Message, withHistory } from './task.js';

const DEFAULT_BODY = '{"task": "{task}", "messages": "{messages}", "session": "{session}"}';
const PLACEHOLDER = /\{(task|session|model|tap_url|mcp_url|mcp_token|work_dir)\}/g;
const UNREACHABLE = ['ECONNREFUSED', 'ENOTFOUND', 'EHOSTUNREACH', 'ENETUNREACH'];

export function isAgentUrl(written: string): boolean {
  return /^https?:\/\//i.test(written.trim());
}

function refusal(message: string, fix: string): ProbativeError {
  return new ProbativeError('bad_usage', message, fix);
}

function parseHeader(line: string): [string, string] {
  const [, name = '', value = ''] = /^([\w-]+):(.*)$/s.exec(line) ?? [];
  try {
    validateHeaderValue(name, value.trim());
    if (name !== '') return [name.toLowerCase(), value.trim()];
  } catch {
    // The line may hold a key, so the message below does not repeat it.
  }
  throw refusal('A --header is not a header.', 'Write it as "Name: value", on one line.');
}

export function parseHttpAgent(url: string, body: string = DEFAULT_BODY, headers: readonly string[] = []): HttpAgent {
  if (!URL.canParse(url)) throw refusal('The address of the agent is not a URL.', 'Write it as http://HOST:PORT/PATH.');
  const example = `Write it as '{"input": "{task}"}', with each placeholder inside a string.`;
  const template = parseJson(body);
  if (template === undefined || !isShallow(template)) throw refusal('--body is not JSON.', example);
  const agent = { url: new URL(url), body: template, headers: Object.fromEntries(headers.map(parseHeader)) };
  if (!mentions(agent, 'task') && !mentions(agent, 'messages')) throw refusal('--body has no {task}.', example);
  return agent;
}

export function mentions({ body, headers }: HttpAgent, placeholder: string): boolean {
  return JSON.stringify([body, headers]).includes(`{${placeholder}}`);
}

/** Value by value, so whatever a task holds stays inside its string. */
function fillBody(template: unknown, fill: (text: string) => string, messages: readonly Message[]): unknown {
  if (typeof template === 'string') return template === '{messages}' ? messages : fill(template);
  if (Array.isArray(template)) return template.map((item) => fillBody(item, fill, messages));
  if (!isObject(template)) return template;
  return Object.fromEntries(Object.entries(template).map(([key, item]) => [key, fillBody(item, fill, messages)]));
}

async function post(url: URL, headers: Record<string, string>, body: string, leg: LegSetting): Promise<AgentOutcome> {
  const { seconds, signal: interrupt } = leg.settings;
  const ending = new AbortController();
  const timer = setTimeout(() => ending.abort(`The agent had not replied after ${seconds} seconds.`), seconds * 1000);
  const stop = (): void => ending.abort('The trial was interrupted.');
  interrupt?.addEventListener('abort', stop);
  if (interrupt?.aborted) stop();
  let reply = (): string => '';
  try {
    // A fresh agent, because the global one may be set to use a proxy. No redirect is followed.
    const options = { method: 'POST', headers, agent: false, signal: ending.signal };
    const sent = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, options);
    const [response] = (await once(sent.on('error', () => {}).end(body), 'response')) as [IncomingMessage];
    reply = tailOf(response);
    await finished(response);
    const { statusCode: status = 0 } = response;
    if (status < 300) return { exitCode: null, stdout: reply(), stderr: '' };
    return { exitCode: null, stdout: '', stderr: reply(), failure: `The agent replied with status ${status}.` };
  } catch (error) {
    const code = systemCodeOf(error) ?? '';
    if (UNREACHABLE.includes(code)) {
      const message = `Cannot reach the agent at ${redactUrl(url.href)}: ${code}.`;
      throw new ProbativeError('agent_unreachable', message, 'Start it, and check its address.');
    }
    const failure = ending.signal.aborted ? String(ending.signal.reason) : `The reply broke off: ${messageOf(error)}.`;
    return { exitCode: null, stdout: reply(), stderr: '', failure };
  } finally {
    clearTimeout(timer);
    interrupt?.removeEventListener('abort', stop);
  }
}

export async function runHttpLeg(subject: Subject & { kind: 'http' }, leg: LegSetting): Promise<LegOutcome> {
  const { agent } = subject;
  const { stage, folder, tools, history, task, settings } = leg;
  const tap = settings.sharedTap as SharedTap;
  const { id, meta } = stage.session;
  const reference = meta.name ?? id;
  // The agent serves others too. This line is how its model's requests are known as this trial's.
  const signed = (text: string): string => `${text}\n\n(Request ${reference})`;
  const keepsHistory = mentions(agent, 'session') || mentions(agent, 'messages');
  const values: Record<string, string> = {
    task: signed(keepsHistory ? task : withHistory(history, task)),
    session: folder.id,
    model: subject.model ?? '',
    tap_url: tap.url,
    mcp_url: tools?.url ?? '',
    mcp_token: tools?.token ?? '',
    work_dir: folder.cwd,
  };
  const fill = (text: string): string => text.replace(PLACEHOLDER, (_, name: string) => values[name] ?? '');
  const messages = [...history, { role: 'user' as const, content: task }].map(({ role, content }) => ({
    role,
    content: role === 'user' ? signed(content) : content,
  }));
  const given = Object.entries(agent.headers).map(([name, value]) => [name, fill(value)] as const);
  const headers = { 'content-type': 'application/json', ...Object.fromEntries(given) };

  const since = Date.now();
  const outcome = await post(agent.url, headers, JSON.stringify(fillBody(agent.body, fill, messages)), leg);
  const joined = await tap.join(since, [`Request ${reference}`, meta.marker, `${stage.server.origin}/`]);
  const unseen = `No model request at ${tap.url} held this trial's values. Make that the agent's base URL.`;
  const gaps = joined.recording.conversations.length === 0 ? [unseen, ...joined.gaps] : joined.gaps;
  const sentKeys = given.flatMap(([name, value]) => (isSecretSetting(name) ? [value, value.replace(/^\w+ /, '')] : []));
  return { ...outcome, ...joined, gaps, keys: [...keysInEnvironment(settings.env), ...sentKeys] };
}
