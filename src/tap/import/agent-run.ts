// Probative's own agent keeps its context as events, from which each request can be made again.
import { type Item, renderItem } from '../../agent/context/items.js';
import { isLive } from '../../agent/control.js';
import type { AgentEvent, EventData } from '../../agent/loop/events.js';
import { apply, emptyState, spendAfterKill } from '../../agent/loop/state.js';
import type { ModelCall, ModelRequest, ToolSchema } from '../../agent/model/model.js';
import type { Store } from '../../store/store.js';
import type { Block, Gap, Traffic } from '../model.js';
import { callBlock, schemaBlock, thinkingBlocks } from '../wire/json.js';
import { type Imported, LOGGED } from './imported.js';

const KILLED: Gap = {
  reason: 'unfinished',
  detail: 'The agent was killed when it may have been waiting for a reply. Such a request is not recorded.',
};

function replyBlocks(text: string, calls: Pick<ModelCall, 'id' | 'name' | 'input'>[]): Block[] {
  const words: Block[] = text ? [{ type: 'text', role: 'assistant', text }] : [];
  return [...words, ...calls.map(({ id, name, input }) => callBlock(name, id, input))];
}

/** `failed` holds the handles of the results that the run records as an error, or as not run, and `denied` those that the user refused. */
function blocksOf(item: Item, failed: ReadonlySet<string>, denied: ReadonlySet<string>): Block[] {
  const text = renderItem(item);
  if (item.kind === 'policy') return [{ type: 'text', role: 'system', text }];
  if (item.kind === 'result') {
    const isError = failed.has(item.event) || undefined;
    const isDenied = denied.has(item.event) || undefined;
    return [{ type: 'tool_result', role: 'tool', name: item.name, callId: item.call, isError, isDenied, text }];
  }
  if (item.kind !== 'plan')
    return [{ type: 'text', role: 'user', author: item.authority === 'user' ? 'user' : 'host', text }];
  return [
    ...item.reasoning.flatMap((reasoning) => thinkingBlocks(reasoning.text)),
    ...replyBlocks(item.text, item.calls),
  ];
}

function asideBlocks({ system, messages }: ModelRequest): Block[] {
  const said = messages.map(({ text }): Block => ({ type: 'text', role: 'user', author: 'host', text }));
  return [{ type: 'text', role: 'system', text: system }, ...said];
}

/** In the words of a recording. */
function endingOf({ failure, cutOff }: EventData['request']): Partial<Traffic> {
  if (failure?.kind === 'refusal') return { finishReason: 'refusal' };
  if (failure?.kind === 'aborted') return { outcome: 'client_aborted' };
  if (failure) return { error: failure.message };
  return cutOff ? { finishReason: 'length' } : {};
}

function factsOf(at: number, start: EventData['start'] | undefined, request: EventData['request']): Traffic {
  const { spend, milliseconds, purpose } = request;
  const { input, output, cacheRead, cacheWrite, cacheWriteHour, reasoning } = spend;
  const model = start?.model ?? '';
  return {
    ...LOGGED,
    startedAt: at - milliseconds,
    durationMs: milliseconds,
    model: model.slice(model.indexOf('/') + 1),
    usage: input > 0 ? { input, output, cacheRead, cacheWrite, cacheWriteHour, reasoning } : undefined,
    charged: { cost: spend.cost, price: start?.price, unreported: spend.unreported, partial: spend.partial },
    ...endingOf(request),
    thread: purpose,
    purpose: ({ plan: undefined, summary: 'summary', judge: 'other' } as const)[purpose],
  };
}

export function readAgentRun(store: Store, runId: string): Imported {
  const state = emptyState();
  const traffic: Traffic[] = [];
  const failed = new Set<string>();
  const denied = new Set<string>();
  const asked = new Map<number, string>();
  const refused = new Set<string | undefined>();
  const rendered = new WeakMap<Item, Block[]>();
  const render = (item: Item): Block[] => {
    const blocks = rendered.get(item) ?? blocksOf(item, failed, denied);
    rendered.set(item, blocks);
    return blocks;
  };
  let schemas: Block[] = [];
  for (const event of store.runs.events(runId) as AgentEvent[]) {
    if (event.type === 'tools') {
      const tools = JSON.parse(store.blobs.text(event.data.blob)) as ToolSchema[];
      schemas = tools.map(({ name, description, inputSchema }) =>
        schemaBlock(name, { name, description, inputSchema }),
      );
    } else if (event.type === 'request') {
      const { prompt } = event.data;
      const facts = factsOf(event.at, state.start, event.data);
      const input = prompt
        ? asideBlocks(JSON.parse(store.blobs.text(prompt)))
        : [...schemas, ...state.items.flatMap(render)];
      // An event is stamped when it is committed, so only the order of the events is exact.
      const startedAt = Math.max(facts.startedAt, traffic.at(-1)?.startedAt ?? 0);
      traffic.push({ ...facts, startedAt, input, messages: prompt ? 1 : state.items.length });
    } else if (event.type === 'question') {
      asked.set(event.seq, event.data.call);
    } else if (event.type === 'answer') {
      if (!event.data.allow) refused.add(asked.get(event.data.question));
    } else if (event.type === 'result') {
      const hasFailed = !['ok', 'unknown'].includes(event.data.status);
      if (hasFailed) failed.add(`e${event.seq}`);
      if (refused.delete(event.data.call) && hasFailed) denied.add(`e${event.seq}`);
    } else if (event.type === 'plan') {
      const { text, calls } = event.data;
      const finishReason = traffic.at(-1)?.finishReason ?? 'stop';
      Object.assign(traffic.at(-1) ?? {}, { output: replyBlocks(text, calls), finishReason });
    }
    apply(state, event);
  }
  const { unrecorded } = isLive(store, runId) ? state.spend : spendAfterKill(state);
  return { traffic, gaps: unrecorded ? [KILLED] : [] };
}
