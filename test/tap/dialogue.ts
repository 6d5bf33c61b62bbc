// Writes a conversation as the rows of a home-made log, and reads it back as the product does.
import { recordingOf } from '../../src/tap/import/imported.js';
import { readRows } from '../../src/tap/import/json-lines.js';
import { Scrubber } from '../../src/tap/record/scrub.js';
import { analyse, buildReport } from '../../src/tap/report/build.js';

export type Step =
  | { user: string; afterSeconds?: number }
  | { system: string }
  | { reply: string }
  | { call: string; input: object; result: string }
  /** Replaces the history. */
  | { summary: string };

export interface Setting {
  system?: (round: number) => string;
  tools?: (round: number) => object[];
  usage?: (round: number) => object;
  history?: object[];
  model?: string;
}

export const tool = (name: string, description = `Does ${name}`) => ({
  type: 'function',
  function: { name, description, parameters: { type: 'object' } },
});

/** About `count` tokens of text that differs with `seed`. */
export const filler = (count: number, seed = 0): string =>
  Array.from({ length: count / 4 }, (_, index) => `item ${(index * 7 + seed) % 900} ok`).join(' ');

export function rowsOf(steps: Step[], setting: Setting = {}): any[] {
  const rows: object[] = [];
  let messages = [...(setting.history ?? [])];
  let ts = 1_790_000_000;
  let round = 0;
  const ask = (content: string, calls: object[]) => {
    round++;
    const system = { role: 'system', content: setting.system?.(round) ?? 'You are an agent.' };
    const model = setting.model ?? 'claude-sonnet-4-5';
    rows.push({
      ts,
      kind: 'llm_request',
      round,
      model,
      messages: [system, ...messages],
      tools: setting.tools?.(round),
    });
    ts += 2;
    rows.push({ ts, kind: 'llm_response', round, content, native_calls: calls, usage: setting.usage?.(round) });
    ts += 0.05;
    messages.push({ role: 'assistant', content, tool_calls: calls });
  };
  for (const step of steps) {
    if ('user' in step) {
      ts += step.afterSeconds ?? 20;
      messages.push({ role: 'user', content: step.user });
    } else if ('system' in step) messages.push({ role: 'system', content: step.system });
    else if ('summary' in step) messages = [{ role: 'user', content: step.summary }];
    else if ('reply' in step) ask(step.reply, []);
    else {
      const id = `call_${round}`;
      ask('', [{ id, name: step.call, arguments: step.input }]);
      messages.push({ role: 'tool', tool_call_id: id, content: step.result });
    }
  }
  return rows;
}

export function recordingOfRows(rows: object[]) {
  const imported = readRows(rows.map((value, index) => ({ place: `log:${index + 1}`, value, bytes: 0 })));
  return recordingOf({ id: 'file', title: 'log', startedAt: 0 }, imported, new Scrubber());
}

export const reportOf = (steps: Step[], setting?: Setting) =>
  buildReport(analyse(recordingOfRows(rowsOf(steps, setting))));

export const diagnosesOf = (kind: string, steps: Step[], setting?: Setting) =>
  reportOf(steps, setting).diagnoses.filter((diagnosis) => diagnosis.kind === kind);

/** A message that a host sends in the user's name, as soon as the reply is in. */
export const host = (text: string): Step => ({ user: text, afterSeconds: 0 });
export const shell = (command: string, result = 'done'): Step => ({ call: 'bash', input: { command }, result });
export const DONE: Step = { reply: 'Done.' };
