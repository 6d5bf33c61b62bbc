import type { Exchange, Gap, Recording, Traffic } from '../model.js';
import { completePrompts } from './prompts.js';
import { findConversations } from './threads.js';
import { toolCallsOf } from './tool-calls.js';
import { turnsOf } from './turns.js';

/** Orders traffic and finds its conversations and tool calls. Equal blocks must already be one object. */
export function assemble(
  run: { id: string; title: string; startedAt: number },
  traffic: Traffic[],
  gaps: Gap[],
): Recording {
  const exchanges: Exchange[] = traffic
    .toSorted((left, right) => left.startedAt - right.startedAt)
    .map((item, index) => ({ ...item, number: index + 1 }));
  const unread = [...completePrompts(exchanges), ...exchanges.flatMap(unreadGap)];
  const conversations = findConversations(exchanges);
  for (const conversation of conversations) {
    conversation.turns = turnsOf(conversation.exchanges.flatMap((number) => exchanges[number - 1] ?? []));
  }
  const toolCalls = toolCallsOf(conversations);
  const { id: runId, title, startedAt } = run;
  return { runId, title, startedAt, exchanges, conversations, toolCalls, gaps: [...gaps, ...unread] };
}

function unreadGap({ number, method, url, unread }: Exchange): Gap[] {
  return unread
    ? [{ reason: 'unread', detail: `Request ${number} (${method} ${url}) is unread: ${unread}.`, requests: 1 }]
    : [];
}
