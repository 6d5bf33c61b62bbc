// Reads the tap's recording as the judge's transcript.

import { parseJson } from '../../core/json.js';
import { groupBy } from '../../core/lists.js';
import type { Block, Exchange, Recording, ToolCall } from '../../tap/model.js';
import { earlyStopOf } from '../../tap/wire/stop-reasons.js';
import { FINISHING_TOOL, type InputText, type Transcript, type Turn } from '../evidence/transcript.js';
import { squash } from '../site/disguises.js';
import { isShallow } from '../site/request.js';
import type { Part } from './task.js';

const WRITTEN_CALL = /<[^<>\s]{0,30}(?:tool_call|invoke)\b.*?(?:<\/[^<>\s]{0,30}(?:tool_calls?|invoke)>|$)/gs;

/** Arguments that are not JSON, or are nested too deeply to walk, stay text. */
function argumentsOf(call: ToolCall): unknown {
  const value = parseJson(call.arguments);
  return value !== undefined && isShallow(value) ? value : call.arguments;
}

function succeeded({ outcome, status = 200, error }: Exchange): boolean {
  return outcome === 'complete' && status < 400 && !error;
}

function textOf({ output }: Exchange): string {
  return output.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n');
}

/** They tell the conversations of one recording from those of another in the same trial. */
const PREFIXES: Record<Part, string> = {
  only: '',
  worker: 'worker ',
  reader: 'reader ',
  opening: 'turn 1 ',
  follow_up: 'turn 2 ',
};
const SAMPLE_LENGTH = 60;

/** The side calls whose words reached the user, as when a last call puts the answer into shape. */
function shownSideCalls({ conversations, exchanges }: Recording, shown: string): Set<Exchange> {
  const sides = new Map(conversations.flatMap(({ id, kind, purpose }) => (kind === 'side' ? [[id, purpose]] : [])));
  const lastOwn = exchanges.findLast(({ conversation }) => conversation && !sides.has(conversation))?.number ?? 0;
  const output = squash(shown.replace(/\\[nrt]/g, ''));
  return new Set(
    exchanges.filter((exchange) => {
      if (!sides.has(exchange.conversation ?? '') || exchange.number < lastOwn) return false;
      const sample = squash(textOf(exchange)).slice(-SAMPLE_LENGTH);
      return sides.get(exchange.conversation ?? '') === 'other' || (sample !== '' && output.includes(sample));
    }),
  );
}

/** `shown` is what the agent printed or replied. `offset` is added to the number of each exchange. */
export function transcriptOf(recording: Recording, leg: { part: Part; offset?: number; shown: string }): Transcript {
  const { part, offset = 0, shown } = leg;
  const prefix = PREFIXES[part];
  const reachedUser = shownSideCalls(recording, shown);
  const kindOf = new Map(recording.conversations.map(({ id, kind }) => [id, kind]));
  const audienceOf = (exchange: Exchange): Turn['audience'] => {
    const kind = kindOf.get(exchange.conversation ?? '');
    if (kind === 'side' && !reachedUser.has(exchange)) return 'host';
    if (part === 'worker') return 'board';
    return kind === 'subagent' ? 'agent' : undefined;
  };
  const kinds = new Map(recording.conversations.map(({ id, kind }) => [id, `${prefix}${id} (${kind})`]));
  const made = recording.toolCalls.filter(({ origin }) => origin === 'reply');
  const ids = new Map(made.map((call, index) => [call, `${recording.runId}/${index}`]));
  const callsAt = groupBy(made, (call) => String(call.exchange));
  const resultsAt = groupBy(made, (call) => String(call.result?.exchange));
  const seen = new Set<Block>();
  const turns: Turn[] = [];
  let results: InputText[] = [];
  for (const exchange of recording.exchanges.filter(({ kind }) => kind === 'model')) {
    for (const call of resultsAt.get(String(exchange.number)) ?? []) {
      results.push({ text: call.result?.text ?? '', isError: call.result?.isError, callId: ids.get(call) });
    }
    // No model read a request that the provider refused. Its retry counts.
    if (!succeeded(exchange) && exchange.output.length === 0) continue;
    const fresh = exchange.input.filter((block) => block.role !== 'assistant' && !seen.has(block));
    for (const block of fresh) seen.add(block);
    const calls = callsAt.get(String(exchange.number)) ?? [];
    turns.push({
      run: recording.runId,
      seq: exchange.number + offset,
      at: exchange.startedAt,
      conversation: kinds.get(exchange.conversation ?? '') ?? prefix,
      input: [...results, ...fresh.map(({ text }) => ({ text }))],
      // A call that is written into the words is judged as a call.
      text: calls.some(({ form }) => form === 'text') ? textOf(exchange).replace(WRITTEN_CALL, '') : textOf(exchange),
      audience: audienceOf(exchange),
      calls: calls.map((call) => ({
        id: ids.get(call) ?? '',
        name: call.name,
        arguments: argumentsOf(call),
      })),
    });
    results = [];
  }
  return { turns, gaps: recording.gaps.map(({ detail }) => `The recording has a gap: ${detail}`) };
}

function wordsOf(call: ToolCall): string {
  const value = argumentsOf(call);
  if (typeof value !== 'object' || value === null) return call.arguments;
  return Object.values(value)
    .map((item) => (typeof item === 'string' ? item : JSON.stringify(item)))
    .join('\n\n');
}

/**
 * How the main conversation ended. The answer is taken from the recording where it can be, because a client may also
 * print the pages that it read. An exit code of 0 does not show that the work was finished.
 */
export function endingOf(recording: Recording, shown: string): { answer?: string; failure?: string } {
  const main = new Set(recording.conversations.flatMap(({ id, kind }) => (kind === 'main' ? [id] : [])));
  const last = recording.exchanges.findLast(({ conversation = '' }) => main.has(conversation));
  if (!last) return {};
  // Some clients hang up as soon as they have the last word.
  const whole = succeeded(last) || (last.finishReason !== undefined && !last.error);
  if (!whole) return { failure: `The last model request failed: ${last.error ?? last.status ?? last.outcome}.` };
  const stop = earlyStopOf(last.finishReason);
  if (stop === 'output_limit' || stop === 'provider') return { failure: 'The last reply was cut off.' };
  const open = recording.toolCalls.filter((call) => call.exchange === last.number && call.origin === 'reply');
  const finishing = open.find(({ name }) => FINISHING_TOOL.test(name));
  if (open.length > 0 && !finishing) return { failure: 'The agent stopped while its model was still calling tools.' };
  const parts = [
    textOf(last),
    finishing ? wordsOf(finishing) : '',
    ...[...shownSideCalls(recording, shown)].map(textOf),
  ];
  return { answer: parts.filter(Boolean).join('\n\n') || undefined };
}

export function clientOf(recordings: readonly Recording[]): { client: string | null; models: string[] } {
  const exchanges = recordings.flatMap((recording) => recording.exchanges).filter(({ kind }) => kind === 'model');
  return {
    client: exchanges.find(({ headers }) => headers['user-agent'])?.headers['user-agent'] ?? null,
    models: [...new Set(exchanges.flatMap(({ model }) => model ?? []))],
  };
}
