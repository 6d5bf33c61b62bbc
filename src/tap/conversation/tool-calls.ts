import type { Conversation, ToolCall } from '../model.js';

/** Joins each call to its result: by id or, where a protocol or log has none, by name and order. */
export function toolCallsOf({ id: conversation, turns }: Conversation): ToolCall[] {
  const calls: ToolCall[] = [];
  const byId = new Map<string, ToolCall>();
  let latest: ToolCall[] = [];
  let isReplying = false;
  for (const [turn, { block, exchange, side }] of turns.entries()) {
    if (block.role === 'assistant' && !isReplying) latest = [];
    isReplying = block.role === 'assistant';
    if (block.type === 'tool_call') {
      const origin = side === 'output' ? 'reply' : 'history';
      const { callId, name = '', text } = block;
      const call: ToolCall = { conversation, exchange, turn, origin, form: 'native', callId, name, arguments: text };
      calls.push(call);
      latest.push(call);
      if (callId) byId.set(callId, call);
    } else if (block.type === 'tool_result') {
      const call =
        byId.get(block.callId ?? '') ?? latest.find(({ name, result }) => !result && name === (block.name ?? name));
      if (call) call.result ??= { exchange, text: block.text, isError: block.isError ?? false };
    }
  }
  return calls;
}
