import type { Exchange, Gap, Recording, Traffic } from '../model.js';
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
  const unread = [...restoreProviderHistory(exchanges), ...exchanges.flatMap(unreadGap)];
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

/** Where the provider keeps the history, the model still reads it and the user still pays for it. */
function restoreProviderHistory(exchanges: Exchange[]): Gap[] {
  const byResponse = new Map<string, Exchange>();
  const gaps: Gap[] = [];
  for (const exchange of exchanges) {
    const previous = byResponse.get(exchange.previousResponseId ?? '');
    if (previous) {
      const history = [...previous.input.filter((block) => block.role !== 'system'), ...previous.output];
      const end = exchange.input.findIndex((block) => block.role !== 'system');
      const head = end < 0 ? exchange.input : exchange.input.slice(0, end);
      exchange.input = [...head, ...history, ...exchange.input.slice(head.length)];
    } else if (exchange.previousResponseId) {
      const detail = `Request ${exchange.number} builds on a reply that the provider keeps and this run did not see.`;
      gaps.push({ reason: 'unread', detail, requests: 1 });
    }
    if (exchange.responseId) byResponse.set(exchange.responseId, exchange);
  }
  return gaps;
}
