import { messageOf } from '../core/errors.js';
import { escapeLine } from '../core/escape.js';
import { stringifyExactJson } from '../core/exact-json.js';
import { type Fields, fieldsOf, isObject } from '../core/json.js';
import type { CatalogueTool } from '../tools/catalogue.js';
import { gatewayCommand } from '../tools/command-line.js';
import type { Caller } from '../tools/upstream/caller.js';
import { canAnswer } from './callers.js';
import type { CallOutcome } from './events.js';
import type { Gateway } from './gateway.js';
import { MAX_APPROVAL_ARGUMENTS_LENGTH } from './limits.js';

const QUESTION = { method: 'elicitation/create' };

/** Only `declined` is the user's own no. */
export interface Objection {
  outcome: Extract<CallOutcome, 'declined' | 'could_not_ask' | 'unanswered'>;
  message: string;
}

type Answer = { outcome: 'accepted'; content: Fields } | { outcome: 'declined' | 'unanswered' };

/**
 * Why the call may not go on, or nothing if it may. The client's own prompt shows only `call_tool`, which the user may
 * have approved for good. So where they set nothing, MCP's default holds: a tool not marked read-only may be destructive.
 */
export async function objectionTo(
  { allowances, servers, warn }: Gateway,
  tool: CatalogueTool,
  input: unknown,
  caller: Caller,
): Promise<Objection | undefined> {
  if (tool.permission === 'allow') return undefined;
  if (tool.permission === 'ask') return seekApproval(tool.name, input, caller);
  // What the user allowed was the accepted definition.
  if (!tool.changed && (tool.readOnly || allowances.has(tool))) return undefined;

  const command = gatewayCommand(servers.config.path, ...(tool.changed ? ['accept'] : ['allow']), tool.name);
  if (!canAsk(caller)) {
    if (tool.readOnly || fieldsOf(tool.details?.annotations).destructiveHint !== true) return undefined;
    const message = `${tool.name} was not run: its server calls it destructive, and this client cannot ask the user. To allow it, the user can run: ${command}`;
    return { outcome: 'could_not_ask', message };
  }
  const remember = { type: 'boolean', title: `Always allow ${tool.name}`, default: false };
  const answer = await ask(tool.name, input, tool.changed ? {} : { remember }, caller);
  if (answer.outcome !== 'accepted') {
    const message = `The user did not approve ${tool.name}. If they want it to run unasked, they can run: ${command}`;
    return { outcome: answer.outcome, message };
  }
  try {
    if (answer.content.remember === true && !tool.changed) allowances.add(tool);
  } catch (error) {
    warn(`The answer for ${tool.name} was not remembered: ${messageOf(error)}`);
  }
  return undefined;
}

/** For what the user set to `ask`. Returns why the request may not go on, or nothing if it may. */
export async function seekApproval(subject: string, input: unknown, caller: Caller): Promise<Objection | undefined> {
  const remedy = 'The user can set it to "allow" in the MCP config.';
  if (!canAsk(caller)) {
    const message = `${subject} needs the user's approval, and this client cannot ask for it. ${remedy}`;
    return { outcome: 'could_not_ask', message };
  }
  const { outcome } = await ask(subject, input, {}, caller);
  return outcome === 'accepted' ? undefined : { outcome, message: `The user did not approve ${subject}. ${remedy}` };
}

function canAsk(caller: Caller): boolean {
  return caller.ask !== undefined && canAnswer(caller.capabilities ?? {}, QUESTION);
}

/** Asks the person, never the model. A question that they close is not answered. */
async function ask(subject: string, input: unknown, properties: object, caller: Caller): Promise<Answer> {
  const message = `Allow ${escapeLine(subject)}?${input === undefined ? '' : `\n${showArguments(input)}`}`;
  const params = { message, requestedSchema: { type: 'object', properties } };
  const { action, content } = fieldsOf((await caller.ask?.({ approval: { ...QUESTION, params } }))?.approval);
  if (action === 'accept') return { outcome: 'accepted', content: fieldsOf(content) };
  return { outcome: action === 'decline' ? 'declined' : 'unanswered' };
}

/** Each argument has its share of the room, so that a long one cannot push another out of sight. */
function showArguments(input: unknown): string {
  const entries = Object.entries(isObject(input) ? input : {});
  const room = Math.max(200, Math.floor(MAX_APPROVAL_ARGUMENTS_LENGTH / entries.length));
  const lines = entries.map(([name, value]) => {
    const line = escapeLine(`${name}: ${stringifyExactJson(value)}`);
    return line.length > room ? `${line.slice(0, room)}… (${line.length - room} more characters)` : line;
  });
  return lines.join('\n');
}
