import { groupBy } from '../../core/lists.js';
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

function resultOf({ text, isError, isDenied }: Block, exchange: number): ToolCall['result'] {
  return { exchange, text, isError: isError ?? false, isDenied };
}

/** The calls of the latest reply, for results that name no call. */
class Unanswered {
  private readonly byName = new Map<string | undefined, { calls: ToolCall[]; next: number }>();

  add(call: ToolCall): void {
    for (const name of [undefined, call.name]) {
      const queue = this.byName.get(name) ?? { calls: [], next: 0 };
      queue.calls.push(call);
      this.byName.set(name, queue);
    }
  }

  /** The first call with no result yet, of this tool or of any. */
  first(name: string | undefined): ToolCall | undefined {
    const queue = this.byName.get(name);
    while (queue?.calls[queue.next]?.result) queue.next++;
    return queue?.calls[queue.next];
  }
}

function callsIn({ id: conversation, kind, turns }: Conversation): ToolCall[] {
  const calls: ToolCall[] = [];
  const byId = new Map<string, ToolCall>();
  let latest = new Unanswered();
  let isReplying = false;
  const add = (call: ToolCall): void => {
    calls.push(call);
    latest.add(call);
    if (call.callId) byId.set(call.callId, call);
  };
  for (const [turn, { block, exchange, side }] of turns.entries()) {
    if (kind === 'side' && side === 'input') continue;
    if (block.role === 'assistant' && !isReplying) latest = new Unanswered();
    isReplying = block.role === 'assistant';
    const place = { conversation, exchange, turn, origin: side === 'output' ? 'reply' : 'history' } as const;
    if (block.type === 'tool_call') {
      add({ ...place, form: 'native', callId: block.callId, name: block.name ?? '', arguments: block.text });
    } else if (block.type === 'tool_result' || isWrittenResult(block)) {
      const call = byId.get(block.callId ?? '') ?? latest.first(block.name);
      if (call) call.result ??= resultOf(block, exchange);
    } else if (kind !== 'side') {
      for (const { name, arguments: input, error } of writtenCallsOf(block)) {
        if (name && !error) add({ ...place, form: 'text', name, arguments: input });
      }
    }
  }
  return withoutWrittenTwins(calls);
}

/** A log may hold one call both as the model's words and as the host read them. They are paired in order. */
function withoutWrittenTwins(calls: ToolCall[]): ToolCall[] {
  const keyOf = ({ exchange, name }: ToolCall): string => `${exchange} ${name}`;
  const made = calls.filter(({ form, origin }) => form === 'native' && origin === 'reply');
  const natives = groupBy(made.reverse(), keyOf);
  return calls.filter((call) => {
    const twins = call.form === 'text' && call.origin === 'reply' ? natives.get(keyOf(call)) : undefined;
    const twin = twins?.pop();
    if (twin) twin.result ??= call.result;
    return twins === undefined;
  });
}
