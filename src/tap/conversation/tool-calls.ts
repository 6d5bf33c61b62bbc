import type { Block, Conversation, ToolCall } from '../model.js';
import { isWrittenResult, writtenCallsOf } from './text-calls.js';

/** Joins each call to its result: by id or, where a protocol or log has none, by name and order. */
export function toolCallsOf(conversations: Conversation[]): ToolCall[] {
  const results = new Map<string, ToolCall['result']>();
  for (const { block, exchange } of conversations.flatMap(({ turns }) => turns)) {
    if (block.type === 'tool_result' && block.callId) results.set(block.callId, resultOf(block, exchange));
  }
  const made = new Set<string>();
  return conversations
    .flatMap(callsIn)
    .sort((left, right) => left.exchange - right.exchange)
    .filter((call) => {
      const key = `${call.callId} ${call.name}`;
      // A side call or a forked sub-agent resends calls that another conversation made.
      const isCopy = call.origin === 'history' && call.callId !== undefined && made.has(key);
      made.add(key);
      // A result that was summarised at once reached only the side call.
      const later = results.get(call.callId ?? '');
      if (later && later.exchange > call.exchange) call.result ??= later;
      return !isCopy;
    });
}

function resultOf({ text, isError }: Block, exchange: number): ToolCall['result'] {
  return { exchange, text, isError: isError ?? false };
}

function callsIn({ id: conversation, kind, turns }: Conversation): ToolCall[] {
  const calls: ToolCall[] = [];
  const byId = new Map<string, ToolCall>();
  let latest: ToolCall[] = [];
  let isReplying = false;
  for (const [turn, { block, exchange, side }] of turns.entries()) {
    if (kind === 'side' && side === 'input') continue;
    if (block.role === 'assistant' && !isReplying) latest = [];
    isReplying = block.role === 'assistant';
    const place = { conversation, exchange, turn, origin: side === 'output' ? 'reply' : 'history' } as const;
    if (block.type === 'tool_call') {
      const { callId, name = '', text } = block;
      const call: ToolCall = { ...place, form: 'native', callId, name, arguments: text };
      calls.push(call);
      latest.push(call);
      if (callId) byId.set(callId, call);
    } else if (block.type === 'tool_result' || isWrittenResult(block)) {
      const waiting = latest.filter(({ name, result }) => !result && name === (block.name ?? name));
      const call = byId.get(block.callId ?? '') ?? waiting[0];
      if (call) call.result ??= resultOf(block, exchange);
    } else if (kind !== 'side') {
      for (const { name, arguments: input, error } of writtenCallsOf(block)) {
        if (!name || error) continue;
        const call: ToolCall = { ...place, form: 'text', name, arguments: input };
        calls.push(call);
        latest.push(call);
      }
    }
  }
  // A log may hold one call both as the model's words and as the host read them.
  const native = new Set(calls.filter(({ form }) => form === 'native').map((call) => `${call.exchange} ${call.name}`));
  return calls.filter((call) => {
    if (call.form === 'native' || call.origin === 'history' || !native.has(`${call.exchange} ${call.name}`))
      return true;
    const twin = calls.find((other) => other.form === 'native' && other.turn > call.turn && other.name === call.name);
    if (twin) twin.result ??= call.result;
    return false;
  });
}
