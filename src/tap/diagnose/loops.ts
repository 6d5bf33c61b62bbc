import { canonicalJson } from '../../core/hash.js';
import { MASK } from '../../core/redact.js';
import type { ToolCall } from '../model.js';
import { readJson } from '../wire/json.js';
import { callEvidence, distinct, type Finding, listed, type Subject, wasted } from './diagnosis.js';

const MIN_REPEATS = 3;
/** Equal calls further apart than this are separate pieces of work. */
const LOOP_WINDOW = 6;

/** The same call, with the same result, again and again, and no word from the user between. */
export function diagnoseLoops(subject: Subject): Finding[] {
  const spoken = new Set(subject.messages.filter(({ author }) => author === 'user').map(({ turn }) => turn.exchange));
  const runs: ToolCall[][] = [];
  let open = new Map<string, { calls: ToolCall[]; at: number; result?: string }>();
  const calls = subject.calls.filter(({ origin }) => origin === 'reply');
  for (const [at, call] of calls.entries()) {
    for (let number = (calls[at - 1]?.exchange ?? call.exchange) + 1; number <= call.exchange; number++) {
      if (spoken.has(number)) open = new Map();
    }
    // Two masks may stand for different values.
    if (`${call.arguments}${call.result?.text}`.includes(MASK)) continue;
    const key = `${call.name} ${canonicalJson(readJson(call.arguments) ?? call.arguments)}`;
    // Hosts stamp results with times, process ids and reminders.
    const result = call.result?.text.replace(
      /<system-reminder>[\s\S]*|^.{0,20}\b(?:time|PGID|chunk id|duration)\b.*/gim,
      '',
    );
    let run = open.get(key);
    if (!run || at - run.at > LOOP_WINDOW || (result !== undefined && result !== (run.result ?? result))) {
      run = { calls: [], at };
      runs.push(run.calls);
    }
    run.calls.push(call);
    open.set(key, { calls: run.calls, at, result: result ?? run.result });
  }
  return runs.flatMap(([first, ...repeats]): Finding[] => {
    if (!first || distinct([first, ...repeats].map(({ exchange }) => exchange)).length < MIN_REPEATS) return [];
    const requests = distinct(repeats.map(({ exchange }) => exchange));
    return [
      {
        kind: 'loop',
        message: `${listed([first.name])} was called ${repeats.length + 1} times with the same arguments, and its result did not change.`,
        confidence: 'high',
        requests: distinct([first.exchange, ...requests]),
        ...wasted(subject, requests),
        evidence: callEvidence(subject, 'the call', first),
        fix: 'Have the host refuse a repeat, and tell the model that it already has the result.',
      },
    ];
  });
}
