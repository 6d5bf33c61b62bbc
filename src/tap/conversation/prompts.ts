// From what a request carried to what the model read. A provider adds the history that it keeps, and holds back deferred tools.
import type { Block, Exchange, Gap } from '../model.js';
import { blockKey } from '../record/writer.js';
import { withWrittenTools } from './written-tools.js';

/** Rewrites each exchange's `input`, and gives the gaps where a part of it was not seen. */
export function completePrompts(exchanges: Exchange[]): Gap[] {
  const split = splitter();
  for (const exchange of exchanges) replaceBlocks(exchange, split);
  const gaps = restoreProviderHistory(exchanges);
  for (const exchange of exchanges) holdBackDeferred(exchange);
  return gaps;
}

/** The cache's marker counts blocks, so it moves with them. */
function replaceBlocks(exchange: Exchange, replace: (block: Block, place: number) => Block[]): void {
  const parts = exchange.input.map(replace);
  const { cacheMark } = exchange;
  if (cacheMark) exchange.cacheMark = { ...cacheMark, blocks: parts.slice(0, cacheMark.blocks).flat().length };
  exchange.input = parts.flat();
}

/** Equal pieces are one object, also where they come from system texts that differ. */
function splitter(): (block: Block) => Block[] {
  const known = new Map<Block, Block[]>();
  const pieces = new Map<string, Block>();
  const shared = (piece: Block): Block => {
    const key = blockKey(piece);
    if (!pieces.has(key)) pieces.set(key, piece);
    return pieces.get(key) as Block;
  };
  return (block) => {
    if (block.role !== 'system' || block.type !== 'text') return [block];
    if (!known.has(block)) known.set(block, withWrittenTools(block).map(shared));
    return known.get(block) as Block[];
  };
}

/** Where the provider keeps the history, the model still reads it and the user still pays for it. */
function restoreProviderHistory(exchanges: Exchange[]): Gap[] {
  const byResponse = new Map<string, Exchange>();
  const byConversation = new Map<string, Exchange>();
  const gaps: Gap[] = [];
  for (const exchange of exchanges) {
    const { previousResponseId, providerConversation, responseId } = exchange;
    const previous = byResponse.get(previousResponseId ?? '') ?? byConversation.get(providerConversation ?? '');
    if (previous) {
      const history = [...previous.input.filter((block) => block.role !== 'system'), ...previous.output];
      const end = exchange.input.findIndex((block) => block.role !== 'system');
      const head = end < 0 ? exchange.input : exchange.input.slice(0, end);
      exchange.input = [...head, ...history, ...exchange.input.slice(head.length)];
    } else if (previousResponseId) {
      const detail = `Request ${exchange.number} builds on a reply that the provider keeps and this run did not see.`;
      gaps.push({ reason: 'unread', detail, requests: 1 });
    }
    if (responseId) byResponse.set(responseId, exchange);
    // A request that failed adds nothing to its conversation.
    if (providerConversation && exchange.output.length > 0) byConversation.set(providerConversation, exchange);
  }
  return gaps;
}

const deferrals = new WeakMap<Block, boolean>();

function isDeferred(block: Block): boolean {
  if (block.type !== 'tool_schema') return false;
  if (!deferrals.has(block)) deferrals.set(block, block.text.includes('"defer_loading":true'));
  return deferrals.get(block) as boolean;
}

/** A deferred tool enters the prompt where a search result refers to it, and not before. */
function holdBackDeferred(exchange: Exchange): void {
  const firstMessage = exchange.input.findIndex(({ role }) => role !== 'system');
  const isHeldBack = (block: Block, place: number): boolean =>
    (firstMessage < 0 || place < firstMessage) && isDeferred(block);
  const waiting = new Map(exchange.input.filter(isHeldBack).map((block) => [block.name, block]));
  if (waiting.size === 0) return;
  exchange.deferredTools = [...waiting.keys()].map(String);
  replaceBlocks(exchange, (block, place) => {
    if (isHeldBack(block, place)) return [];
    const references = block.type === 'tool_result' ? [...block.text.matchAll(/"tool_name":"([^"]+)"/g)] : [];
    const loaded = references.flatMap(([, name]) => waiting.get(name) ?? []);
    for (const { name } of loaded) waiting.delete(name);
    return [block, ...new Set(loaded)];
  });
}
