import { ExactNumber } from '../../core/exact-json.js';
import { assemble } from '../conversation/assemble.js';
import type { Block, Gap, Recording, Traffic } from '../model.js';
import type { Scrubber } from '../record/scrub.js';
import { blockKey } from '../record/writer.js';

/** Traffic from somewhere other than the proxy, not yet masked. */
export interface Imported {
  traffic: Traffic[];
  gaps: Gap[];
}

/** What a log knows nothing of. */
export const LOGGED: Omit<Traffic, 'startedAt'> = {
  kind: 'model',
  protocol: 'log',
  method: 'POST',
  url: '',
  outcome: 'complete',
  headers: {},
  requestBytes: 0,
  responseBytes: 0,
  messages: 0,
  input: [],
  output: [],
};

/** Gives equal blocks as one object, so that memory follows new content and not what is resent. */
export function interner(prepare: (block: Block) => Block = (block) => block): (block: Block) => Block {
  const byContent = new Map<string, Block>();
  const byIdentity = new WeakMap<Block, Block>();
  return (block) => {
    const seen = byIdentity.get(block);
    if (seen) return seen;
    const key = blockKey(block);
    const kept = byContent.get(key) ?? prepare(block);
    byContent.set(key, kept);
    byIdentity.set(block, kept);
    return kept;
  };
}

/** The recording that storing and loading `imported` would give. */
export function recordingOf(
  run: { id: string; title: string; startedAt: number },
  { traffic, gaps }: Imported,
  scrubber: Scrubber,
): Recording {
  const intern = interner((block) => scrubber.block(block));
  const masked = traffic.map((item) => ({
    ...scrubber.facts(item),
    input: item.input.map(intern),
    output: item.output.map(intern),
  }));
  return assemble(
    run,
    masked,
    gaps.map((gap) => ({ ...gap, detail: scrubber.text(gap.detail) })),
  );
}

/** Milliseconds since 1970, from a date or from a count of seconds, milliseconds, microseconds or nanoseconds. */
export function timeOf(value: unknown): number | undefined {
  const isWritten = value instanceof ExactNumber || (typeof value === 'string' && /^\s*[\d.]+\s*$/.test(value));
  const number = isWritten ? Number(value) : value;
  let time = typeof number === 'string' ? Date.parse(number.replace(/,(?=\d+$)/, '.')) : Number.NaN;
  if (typeof number === 'number') time = number < 1e11 ? number * 1000 : number;
  while (time > 1e14 && Number.isFinite(time)) time /= 1000;
  return Number.isFinite(time) && time >= 0 ? time : undefined;
}
