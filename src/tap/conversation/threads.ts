// No protocol says which conversation a request belongs to, and side calls share the main one's session id.
// So a request is placed by what it resends.
import { MAX_OPEN_CONVERSATIONS } from '../limits.js';
import type { Block, Conversation, Exchange } from '../model.js';
import { carriesSummary, purposeOf, startsSubagent } from './kinds.js';
import { isInjected } from './segments.js';

interface Thread {
  conversation: Conversation;
  last: Exchange;
  view: View;
  /** Its latest calls. A sub-agent that runs in the background may start a few replies after its call. */
  calls: Block[];
}

/** A request's instructions (tool schemas and system text), and its dialogue without what the host injects. */
interface View {
  head: Block[];
  dialogue: Block[];
  hasTools: boolean;
  hasHistory: boolean;
}

function viewOf({ input }: Exchange): View {
  const head = input.filter((block) => block.role === 'system');
  const dialogue = input.filter((block) => block.role !== 'system' && !isInjected(block));
  const hasTools = head.some((block) => block.type === 'tool_schema');
  return { head, dialogue, hasTools, hasHistory: dialogue.some((block) => block.role !== 'user') };
}

function shareIn(blocks: Block[], held: Set<Block>): number {
  return blocks.length === 0 ? 1 : blocks.reduce((count, block) => count + Number(held.has(block)), 0) / blocks.length;
}

const CERTAIN = 9;

/** How well `exchange` follows on from the thread's last request, or 0 if it does not. */
function continuity({ last, view: before }: Thread, exchange: Exchange, view: View, held: Set<Block>): number {
  if (exchange.thread !== undefined || last.thread !== undefined) return exchange.thread === last.thread ? CERTAIN : 0;
  if (exchange.providerConversation || last.providerConversation)
    return exchange.providerConversation === last.providerConversation ? CERTAIN : 0;
  if (exchange.previousResponseId && exchange.previousResponseId === last.responseId) return CERTAIN;
  const head = shareIn(before.head, held);
  const dialogue = shareIn(before.dialogue, held);
  if (!view.hasHistory) {
    // A retry, or a log that leaves replies out of the history.
    const failed = last.output.length === 0 || last.outcome !== 'complete';
    const grew = view.dialogue.length > before.dialogue.length;
    return dialogue === 1 && head === 1 && (failed || grew || exchange.protocol === 'log') ? 3 : 0;
  }
  if (before.hasTools !== view.hasTools && head < 0.5) return 0;
  const reply = last.output.filter((block) => block.type !== 'thinking');
  const echo = reply.length > 0 ? shareIn(reply, held) : 0;
  const score = 2 * dialogue + echo + head;
  if (dialogue > 0.8 || (echo > 0 && head >= 0.5) || (dialogue > 0 && echo > 0)) return score;
  if (exchange.protocol === 'log' && head >= 0.5) return score;
  if (!before.hasHistory || dialogue === 0) return 0;
  const isRewound = shareIn(view.dialogue, new Set(before.dialogue)) > 0.6;
  return dialogue >= 0.5 || isRewound ? score : 0;
}

/** Sorts model exchanges into conversations, and sets each one's `conversation`. */
export function findConversations(exchanges: Exchange[]): Conversation[] {
  const conversations: Conversation[] = [];
  /** Most recently active first. A side call is never continued, so it has no thread. */
  let threads: Thread[] = [];
  const summaryCalls = new Map<Thread, Exchange>();
  const open = (facts: Pick<Conversation, 'kind' | 'purpose' | 'parent'>): Conversation => {
    const conversation = { id: `c${conversations.length + 1}`, ...facts, exchanges: [], compactions: [], turns: [] };
    conversations.push(conversation);
    return conversation;
  };
  const place = (exchange: Exchange): Conversation => {
    const view = viewOf(exchange);
    const held = new Set(exchange.input);
    let thread = best(threads, (candidate) => continuity(candidate, exchange, view, held));
    const purpose = purposeOf(
      exchange,
      threads.length > 0,
      thread !== undefined && shareIn(thread.view.head, held) > 0.5,
    );
    if (purpose) {
      const subject = thread ?? threads[0];
      if (purpose === 'summary' && subject) summaryCalls.set(subject, exchange);
      return open({ kind: 'side', purpose, parent: subject?.conversation.id });
    }
    for (const candidate of thread ? [thread] : threads.filter((other) => shareIn(other.view.head, held) >= 0.5)) {
      if (shareIn(candidate.view.dialogue, held) > 0.9) continue;
      const summary = carriesSummary(exchange.input, candidate.last, summaryCalls.get(candidate));
      if (!summary) continue;
      candidate.conversation.compactions.push({ exchange: exchange.number, summary });
      thread = candidate;
      break;
    }
    if (!thread) {
      const parent = threads.find(({ last, calls }) => startsSubagent(last, calls, exchange))?.conversation.id;
      thread = { conversation: open({ kind: parent ? 'subagent' : 'main', parent }), last: exchange, view, calls: [] };
    }
    const calls = [...thread.calls, ...exchange.output.filter((block) => block.type === 'tool_call')].slice(-32);
    Object.assign(thread, { last: exchange, view, calls });
    threads = [thread, ...threads.filter((other) => other !== thread)].slice(0, MAX_OPEN_CONVERSATIONS);
    return thread.conversation;
  };
  for (const exchange of exchanges.filter(({ kind }) => kind === 'model')) {
    const conversation = place(exchange);
    conversation.exchanges.push(exchange.number);
    exchange.conversation = conversation.id;
  }
  markOtherSideCalls(conversations, exchanges);
  return conversations;
}

function best(threads: Thread[], scoreOf: (thread: Thread) => number): Thread | undefined {
  let winner: Thread | undefined;
  let highest = 0;
  for (const thread of threads) {
    const score = scoreOf(thread);
    if (score > highest) [winner, highest] = [thread, score];
  }
  return winner;
}

/** Beside a conversation that has tools, a lone request without any is the host's own errand. */
function markOtherSideCalls(conversations: Conversation[], exchanges: Exchange[]): void {
  const hasTools = ({ exchanges: [first = 0] }: Conversation): boolean =>
    exchanges[first - 1]?.input.some((block) => block.type === 'tool_schema') ?? false;
  const main = conversations.find((conversation) => conversation.kind === 'main' && hasTools(conversation));
  if (!main) return;
  for (const conversation of conversations) {
    const isLone = conversation.exchanges.length === 1 && !hasTools(conversation);
    if (conversation.kind === 'main' && isLone) Object.assign(conversation, { kind: 'side', purpose: 'other' });
    if (conversation.kind === 'side') conversation.parent ??= main.id;
  }
}
