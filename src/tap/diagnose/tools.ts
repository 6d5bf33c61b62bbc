import { fieldsOf } from '../../core/json.js';
import { groupBy } from '../../core/lists.js';
import { counted, grouped } from '../../core/numbers.js';
import { MAX_EVIDENCE } from '../limits.js';
import type { Exchange, Recording, ToolCall } from '../model.js';
import type { Meter } from '../report/meter.js';
import { splitToolName, type ToolUse } from '../report/tools.js';
import { readJson, stringOf } from '../wire/json.js';
import {
  callEvidence,
  carried,
  distinct,
  evidenceOf,
  type Finding,
  listed,
  type Subject,
  wasted,
} from './diagnosis.js';

const MIN_UNUSED_TOKENS = 500;
/** What the gateway costs in each request: its own tools take about 600 tokens, and the rest allows for searches. */
const GATEWAY_LIST_TOKENS = 1000;
const LOOKALIKE_SHARE = 0.75;

export function diagnoseUnusedTools(uses: ToolUse[], meter: Meter): Finding[] {
  const unused = uses.filter(({ calls, offers }) => calls === 0 && offers.length > 1);
  unused.sort((left, right) => meter.block(right.schema) - meter.block(left.schema));
  const perRequest = meter.blocks(unused.map(({ schema }) => schema));
  if (perRequest < MIN_UNUSED_TOKENS) return [];
  const loadsOf = (tools: ToolUse[], less: number): [Exchange, number][] =>
    Array.from(
      groupBy(
        tools.flatMap(({ offers }) => offers),
        ([exchange]) => exchange,
      ),
      ([exchange, offers]) => [
        exchange,
        Math.max(
          0,
          offers.reduce((sum, [, tokens]) => sum + tokens, -less),
        ),
      ],
    );
  const served = unused.filter(({ server }) => server);
  const saved = carried(meter, loadsOf(served.length > 0 ? served : unused, GATEWAY_LIST_TOKENS));
  const saving = `about ${grouped(saved.tokens)} tokens${saved.cost ? ` ($${saved.cost.toFixed(4)})` : ''} in this run`;
  const servers = listed([...new Set(served.map(({ server }) => server ?? ''))]);
  let fix =
    'Turn off the tools that this work does not need. `probative gateway` would save nothing on a list this short.';
  if (saved.tokens > 0 && served.length > 0)
    fix = `Put ${servers} behind \`probative gateway\`, which would have saved ${saving}.`;
  else if (saved.tokens > 0)
    fix = `Turn off the tools that this work does not need. If they come from MCP servers, \`probative gateway\` would have saved ${saving}.`;
  return [
    {
      kind: 'unused_tools',
      message: `${unused.length} of ${counted(uses.length, 'tool')} were never called, at ${grouped(perRequest)} tokens a request: ${listed(unused.map(({ name }) => name))}.`,
      confidence: 'high',
      ...carried(meter, loadsOf(unused, 0)),
      evidence: [],
      fix,
    },
  ];
}

function wordsOf({ name, schema }: ToolUse): Set<string> {
  const definition = fieldsOf(readJson(schema.text));
  const written = schema.text.startsWith('{') ? '' : schema.text;
  const description = stringOf(fieldsOf(definition.function ?? definition).description) ?? written;
  const text = `${splitToolName(name).tool.replace(/([a-z])([A-Z])/g, '$1 $2')} ${description.slice(0, 600)}`;
  return new Set(text.toLowerCase().match(/[a-z0-9]{2,}|\p{Script=Han}/gu));
}

export function diagnoseLookalikes(uses: ToolUse[], recording: Recording, meter: Meter): Finding[] {
  const tools = uses.map((use) => ({
    use,
    words: wordsOf(use),
    base: splitToolName(use.name).tool.toLowerCase().replace(/[_-]/g, ''),
  }));
  const holders = groupBy(
    tools.flatMap((tool) => [...tool.words, `=${tool.base}`].map((word) => ({ word, tool }))),
    ({ word }) => word,
  );
  const taken = new Set<ToolUse>();
  return tools.flatMap(({ use, words, base }): Finding[] => {
    if (taken.has(use)) return [];
    taken.add(use);
    // Two tools this much alike share one of the rarest quarter of their words, so only those holders are compared.
    const rarest = [...words].sort(
      (left, right) => (holders.get(left)?.length ?? 0) - (holders.get(right)?.length ?? 0),
    );
    const keys = [`=${base}`, ...rarest.slice(0, words.size * (1 - LOOKALIKE_SHARE) + 1)];
    const offeredIn = new Set(use.offers.map(([exchange]) => exchange));
    const twins = [
      ...new Set(
        keys.flatMap(
          (key) =>
            holders
              .get(key)
              ?.slice(0, 200)
              .map(({ tool }) => tool) ?? [],
        ),
      ),
    ]
      .filter((other) => {
        if (taken.has(other.use) || !other.use.offers.some(([exchange]) => offeredIn.has(exchange))) return false;
        const common = [...words].filter((word) => other.words.has(word)).length;
        return (
          other.base === base || (common >= 4 && common / (words.size + other.words.size - common) >= LOOKALIKE_SHARE)
        );
      })
      .map((twin) => twin.use);
    if (twins.length === 0) return [];
    for (const twin of twins) taken.add(twin);
    const group = [use, ...twins];
    return [
      {
        kind: 'lookalike_tools',
        message: `The model can hardly tell these tools apart: ${listed(group.map(({ name }) => name))}.`,
        confidence: 'medium',
        ...carried(
          meter,
          twins.flatMap(({ offers }) => offers),
        ),
        evidence: group
          .slice(0, MAX_EVIDENCE)
          .map(({ name, schema, offers }) =>
            evidenceOf(recording, name, { block: schema, exchange: offers.at(-1)?.[0].number ?? 0, side: 'input' }),
          ),
        fix: 'Keep one of them, or say in each description when to use it and not the other.',
      },
    ];
  });
}

const NO_SUCH_TOOL =
  /\b(?:unknown|no such|unsupported|invalid|unavailable|unrecogni[sz]ed) (?:tool|function|call)|\btool\b.{0,80}(?:not found|not available|does not exist|not registered)|未知的?工具|工具.{0,60}(?:不存在|未找到|未注册)|(?:没有|找不到)[^。\n]{0,20}工具/i;

/** Those of one reply's calls that name no tool of its request. */
function unknownAmong(calls: ToolCall[], { input = [], deferredTools = [] }: Partial<Exchange>): ToolCall[] {
  const listedNames = input.filter(({ type }) => type === 'tool_schema').map(({ name }) => name);
  const offered = new Set([...listedNames, ...deferredTools]);
  const unlisted = calls.filter(({ name }) => !offered.has(name));
  // A host may load a tool that it did not list, and name it only in its text.
  const told = unlisted.length > 0 ? input.filter(({ role, type }) => role !== 'assistant' && type === 'text') : [];
  return unlisted.filter(
    ({ name, result }) =>
      NO_SUCH_TOOL.test(result?.text.slice(0, 300) ?? '') ||
      (offered.size > 0 && !told.some(({ text }) => text.includes(name))),
  );
}

export function diagnoseUnknownTools(subject: Subject): Finding[] {
  const made = subject.calls.filter(({ origin }) => origin === 'reply');
  const unknown = [...groupBy(made, ({ exchange }) => exchange)].flatMap(([number, calls]) =>
    unknownAmong(calls, subject.recording.exchanges[number - 1] ?? {}),
  );
  return Array.from(
    groupBy(unknown, ({ name }) => name),
    ([name, calls]) => {
      const requests = distinct(calls.map(({ exchange }) => exchange));
      return {
        kind: 'unknown_tool',
        message: `The model called ${listed([name])}, which it was not offered (${counted(calls.length, 'call')}).`,
        confidence: 'high',
        requests,
        ...wasted(subject, requests),
        evidence: callEvidence(subject, 'the call', calls[0]),
        fix: 'Look for that name in the system text, skills and history, and answer such a call with the nearest real names.',
      };
    },
  );
}
