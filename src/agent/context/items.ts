import { stringifyExactJson } from '../../core/exact-json.js';
import { sumOf } from '../../core/lists.js';
import { countTokens } from '../../core/tokens.js';
import type { ModelCall, ModelMessage, ModelRequest, Reasoning } from '../model/model.js';
import { fence } from './fence.js';

export type Authority = 'operator' | 'user' | 'host' | 'data';

export type ItemContent =
  | { kind: 'policy' | 'constraint' | 'note'; text: string }
  | { kind: 'requirement'; text: string; version: number; superseded?: boolean }
  | { kind: 'attachment' | 'skills' | 'memory' | 'summary' | 'evaluation'; text: string; source: string }
  | { kind: 'plan'; text: string; calls: ModelCall[]; reasoning: Reasoning[] }
  /** `note` is the host's evidence about the result, and `text` is an excerpt of it. */
  | { kind: 'result'; text: string; note: string; call: string; name: string; source: string; event: string };

/** One piece of a prompt. */
export type Item = ItemContent & { source: string; authority: Authority; tokens: number };

/** The kind alone decides. Nothing that an item says can raise it, and the model's own words rank as data. */
const AUTHORITIES: Record<Item['kind'], Authority> = {
  policy: 'operator',
  constraint: 'user',
  requirement: 'user',
  note: 'host',
  attachment: 'data',
  skills: 'data',
  memory: 'data',
  summary: 'data',
  evaluation: 'data',
  plan: 'data',
  result: 'data',
};
const PINNED: ReadonlySet<Item['kind']> = new Set(['policy', 'constraint', 'requirement', 'attachment', 'skills']);
/** What a provider adds around a message or a call. */
const FRAME_TOKENS = 8;

export function makeItem(content: ItemContent): Item {
  const authority = AUTHORITIES[content.kind];
  const source = 'source' in content ? content.source : content.kind === 'plan' ? 'model' : authority;
  const parts =
    content.kind === 'plan'
      ? [
          ...content.reasoning.map(({ text }) => text),
          ...content.calls.map(({ name, input }) => name + stringifyExactJson(input)),
        ]
      : [];
  const tokens = sumOf([renderItem(content), ...parts], (text) => countTokens(text) + FRAME_TOKENS);
  return { ...content, source, authority, tokens };
}

/** Compaction never removes a pinned item. */
export function isPinned(item: Item): boolean {
  return PINNED.has(item.kind);
}

export function tokensOf(items: readonly Item[]): number {
  return sumOf(items, ({ tokens }) => tokens);
}

export function renderItem(item: ItemContent): string {
  switch (item.kind) {
    case 'policy':
    case 'plan':
      return item.text;
    case 'constraint':
      return fence('user', { kind: 'standing constraint' }, item.text);
    case 'requirement': {
      const replaces = item.version > 1 ? `requirement ${item.version - 1} is superseded` : undefined;
      return fence(
        'user',
        { requirement: String(item.version), status: item.superseded ? 'superseded' : replaces },
        item.text,
      );
    }
    case 'note':
      return fence('host', {}, item.text);
    case 'result': {
      const data = item.text === '' ? [] : [fence('data', { event: item.event, source: item.source }, item.text)];
      return [fence('host', {}, item.note), ...data].join('\n');
    }
    default:
      return fence('data', { source: item.source }, item.text);
  }
}

/** Items keep their order, so a prompt that gained items starts with the bytes of the one before. */
export function assemble(items: readonly Item[]): Pick<ModelRequest, 'system' | 'messages'> {
  const system: string[] = [];
  const messages: ModelMessage[] = [];
  for (const item of items) {
    const text = renderItem(item);
    const last = messages.at(-1);
    if (item.kind === 'policy') system.push(text);
    else if (item.kind === 'plan')
      messages.push({ role: 'assistant', text, calls: item.calls, reasoning: item.reasoning });
    else if (item.kind === 'result') messages.push({ role: 'tool', callId: item.call, name: item.name, text });
    else if (last?.role === 'user') last.text += `\n${text}`;
    else messages.push({ role: 'user', text });
  }
  return { system: system.join('\n\n'), messages };
}
