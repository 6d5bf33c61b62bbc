import { stringifyExactJson } from '../../core/exact-json.js';
import { isObject } from '../../core/json.js';
import { MAX_CALLS_PER_STEP } from '../limits.js';
import { prompt } from '../prompts/prompt.js';
import { parseArguments } from './arguments.js';
import type { ModelCall, ModelMessage, ModelReply, ModelRequest, ToolSchema } from './model.js';
import { findTextCalls, type TextCall } from './text-calls.js';

/** The same request for a model with no tool calls of its own. Roles alternate, as many chat templates demand. */
export function toTextProtocol(request: ModelRequest): ModelRequest {
  const messages: ModelMessage[] = [];
  for (const message of request.messages) {
    const last = messages.at(-1);
    if (message.role === 'assistant') {
      const calls = message.calls.map(
        ({ name, input }) => `<tool_call>${stringifyExactJson({ name, arguments: input })}</tool_call>`,
      );
      messages.push({ role: 'assistant', text: [message.text, ...calls].join('\n').trim(), calls: [] });
    } else if (last?.role === 'user') {
      last.text += `\n${message.text}`;
    } else {
      messages.push({ role: 'user', text: message.text });
    }
  }
  const tools = (request.tools ?? []).map(({ name, description, inputSchema }) =>
    stringifyExactJson({ name, description, parameters: inputSchema }),
  );
  const system = tools.length > 0 ? [request.system, '', prompt('text-protocol'), ...tools].join('\n') : request.system;
  return { system, messages, cache: request.cache };
}

/**
 * Under the text protocol, turns markup into calls: all of them or, if one is broken, none. With native calls, markup
 * is never run, since it may be an echo of data; it becomes a parse error.
 */
export function readCallsInText(
  reply: ModelReply,
  tools: readonly ToolSchema[],
  protocol: 'native' | 'text',
): ModelReply {
  // Local servers leave a model's reasoning in its text, and a call that it only considered is not a call.
  const text = reply.text.replace(/^\s*<think>[\s\S]*?(?:<\/think>\s*|$)/, '');
  const names = tools.map(({ name }) => name);
  const found = tools.length > 0 ? findTextCalls(text, names) : [];
  const broken = found.flatMap(({ error }) => (error === undefined ? [] : [error]));
  if (found.length === 0) return { ...reply, text };
  if (broken.length > 0) return { ...reply, text, parseErrors: [...new Set(broken)].slice(0, MAX_CALLS_PER_STEP) };
  if (protocol === 'native') {
    return { ...reply, text, parseErrors: ['the call was written as markup in the text, not sent as a tool call'] };
  }
  // What follows the first call was written without its result, and is often an invented one.
  const calls = found.slice(0, MAX_CALLS_PER_STEP).map((call, index) => toCall(call, index, tools));
  return { ...reply, text: text.slice(0, found[0]?.start).trim(), calls };
}

/** The tag dialects cannot tell 5 from "5", so the tool's schema decides. */
function toCall({ name = '', input = {} }: TextCall, index: number, tools: readonly ToolSchema[]): ModelCall {
  const properties = tools.find((tool) => tool.name === name)?.inputSchema.properties;
  const typed = Object.entries(input).map(([key, value]) => {
    const schema = isObject(properties) ? properties[key] : undefined;
    const wantsJson = isObject(schema) && /^(?:number|integer|boolean|array|object)$/.test(String(schema.type));
    if (typeof value !== 'string' || !wantsJson) return [key, value];
    // As the only field of an object, so that `1, 2` is not taken for 1, and the limit on nesting holds.
    const { value: parsed = {} } = parseArguments(`{"value": ${value}}`);
    return [key, (Object.keys(parsed).length === 1 ? parsed.value : undefined) ?? value];
  });
  return { id: `call_${index}`, name, input: Object.fromEntries(typed) };
}
