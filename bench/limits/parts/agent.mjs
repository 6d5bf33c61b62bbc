import * as agent from '../../../dist/agent/limits.js';
import { knowledgeLimits } from '../agent-knowledge.mjs';
import {
  call,
  characters,
  count,
  load,
  prose,
  repeat,
  run,
  size,
  thenDone,
  tool,
  withStore,
} from '../agent-trials.mjs';
import { duration, isRefused, number, probative, writeFiles } from '../support.mjs';

export const title = 'Agent runs';
export const order = 4;

export const notes = `
The limits on requests and replies hold wherever a model is used. Node's own client also ends a request after five minutes
with no byte, which counts as a failed attempt; that limit is not tried here.`;

const event = (content, finish) =>
  `data: ${JSON.stringify({ choices: [{ delta: { content }, finish_reason: finish }] })}\n\n`;
const raw = (body) => ({ fault: 'raw', headers: { 'content-type': 'text/event-stream' }, body });

/** Whether the run ended on its first request, with this cause. */
function gaveUp({ stopReason, detail, requests }, cause) {
  if (stopReason !== 'answered' && !(cause.test(detail) && requests.length === 1)) throw new Error(detail);
  return stopReason === 'model_error';
}

async function checkedClaim(text, source, quotes = [source]) {
  const { checkClaim } = await load('agent/claims/check');
  return checkClaim({ text, citations: quotes.map((quote) => ({ event: 'e1', quote })) }, () => ({ text: source }));
}

export const limits = [
  {
    name: 'A task',
    ...characters(agent.MAX_REQUIREMENT_CHARACTERS),
    past: 'Refused. It must also fit the context',
    usual: 10_000,
    isLimited: (length) => isRefused(/the limit is/, () => run(thenDone(), { task: prose(length) })),
  },
  {
    name: 'A `--policy` file',
    ...size(agent.MAX_SYSTEM_PROMPT_BYTES),
    past: 'The same',
    async isLimited(length, scratch) {
      writeFiles(scratch, { 'policy.md': prose(length) });
      return /the limit is/.test((await probative(['run', 'Task', '--policy', 'policy.md'], { cwd: scratch })).stderr);
    },
  },
  {
    name: 'Steps, unless `--max-steps` says otherwise',
    ...count(agent.DEFAULT_BUDGET.steps),
    past: 'The run stops with `budget_steps`',
    usual: 5,
    isLimited: async (steps) =>
      (await run(({ index }) => (index < steps - 1 ? call('look', { index }) : 'Done.'))).stopReason === 'budget_steps',
  },
  {
    name: 'Recoveries in a row, unless `--max-recoveries` says otherwise',
    ...count(agent.DEFAULT_BUDGET.recoveries),
    past: 'The run stops with `recovery_exhausted`',
    isLimited: async (faults) =>
      (await run(thenDone(...Array(faults).fill({ fault: 'empty' })))).stopReason === 'recovery_exhausted',
  },
  {
    name: 'Steps in a cycle that is noticed',
    ...count(agent.MAX_CYCLE_STEPS),
    past: 'Only a budget ends it',
    usual: agent.MAX_CYCLE_STEPS,
    isLimited: async (period) =>
      (await run(({ index }) => call('look', { at: index % period }))).stopReason === 'budget_steps',
  },
  {
    name: '`--max-seconds`',
    ...count(agent.MAX_BUDGET_SECONDS),
    past: 'Refused',
    isLimited: async (seconds) =>
      /whole number from/.test((await probative(['run', '--max-seconds', String(seconds)])).stderr),
  },
  {
    name: 'Attempts at one request',
    ...count(agent.MAX_ATTEMPTS),
    past: 'The run stops with `model_error`, and can be resumed',
    isLimited: async (attempts) =>
      (await run(thenDone(...Array(attempts - 1).fill({ fault: 'server_error' })))).stopReason === 'model_error',
  },
  {
    name: 'Attempts at one request that is throttled, over more than a minute',
    ...count(agent.MAX_ATTEMPTS_WHEN_THROTTLED),
    past: 'The same',
    isLimited: async (attempts) =>
      (await run(thenDone(...Array(attempts - 1).fill({ fault: 'rate_limit' })))).stopReason === 'model_error',
  },
  {
    name: 'A wait that `Retry-After` asks for',
    value: duration(agent.MAX_RETRY_AFTER_MS),
    edge: agent.MAX_RETRY_AFTER_MS / 1000,
    past: 'The same',
    isLimited: async (retryAfter) =>
      gaveUp(await run(thenDone({ fault: 'rate_limit', retryAfter })), /asks for a wait/),
  },
  {
    name: 'A reply',
    ...characters(agent.MAX_REPLY_CHARACTERS),
    past: 'The same',
    usual: 30_000,
    async isLimited(length) {
      const body = event(prose(100)).repeat(length / 100) + event(prose(length % 100), 'stop');
      return gaveUp(await run(() => raw(body)), /passed .* characters/);
    },
  },
  {
    name: 'A response, with the framing of its events',
    ...size(agent.MAX_RESPONSE_BYTES),
    past: 'The same',
    usual: 2_000_000,
    // All in one line, which is the most that a client must hold.
    isLimited: async (length) =>
      gaveUp(await run(() => raw(`:${'-'.repeat(length)}\n\n${event('Done.', 'stop')}`)), /passed .* bytes/),
  },
  {
    name: 'Calls in one reply',
    ...count(agent.MAX_CALLS_PER_STEP),
    past: 'The rest are not run, and leave the history',
    usual: 3,
    async isLimited(calls) {
      const toolCalls = Array.from({ length: calls }, (_, at) => ({ name: 'look', arguments: { at } }));
      return (await run(thenDone({ toolCalls }))).toolCalls < calls;
    },
  },
  {
    name: "Nesting of a call's arguments",
    ...count(agent.MAX_ARGUMENT_DEPTH),
    past: 'The call is not run, and the model is told why',
    usual: 6,
    async isLimited(depth) {
      const rawArguments = `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;
      return /nested more than/.test((await run(thenDone({ toolCalls: [{ name: 'look', rawArguments }] }))).last);
    },
  },
  {
    name: 'A path in a call, under `--path`',
    ...characters(agent.MAX_PATH_CHARACTERS),
    past: 'The same',
    usual: 400,
    async isLimited(length, root) {
      const path = 'a/'.repeat(length).slice(0, length);
      return /outside this task/.test(
        (await run(thenDone(call('look', { path })), { scope: { root, paths: ['.'] } })).last,
      );
    },
  },
  {
    name: 'Tools from one `search_tools`',
    ...count(agent.MAX_TOOL_HITS),
    past: 'The same',
    isLimited: async (limit) =>
      /Too big/.test(
        (await run(thenDone(call('search_tools', { query: 'look', limit })), { searchable: [tool('peek')] })).last,
      ),
  },
  {
    name: "A tool's result",
    ...characters(agent.MAX_RESULT_CHARACTERS),
    past: 'Cut, with a note at its end',
    usual: 500_000,
    isLimited: async (length) =>
      /\[cut at/.test((await run(thenDone(call('look')), { tools: [tool('look', () => prose(length))] })).last),
  },
  {
    name: 'Of one result in a prompt',
    value: `${number(agent.DEFAULT_EXCERPT_TOKENS)} tokens, or less in a small context`,
    edge: agent.DEFAULT_EXCERPT_TOKENS,
    past: 'Its start and end are shown. `read_result` has the rest',
    usual: 400,
    isLimited: async (words) =>
      /left out/.test((await run(thenDone(call('look')), { tools: [tool('look', () => prose(words * 5))] })).last),
  },
  {
    name: 'Matches from one `read_result`',
    ...count(agent.MAX_MATCHES),
    past: 'It names the offset of the next',
    async isLimited(matches) {
      const search = ({ text }) => call('read_result', { handle: /event="(e\d+)"/.exec(text)[1], search: 'hit' });
      const script = (request) => [call('look'), request.index === 1 && search(request), 'Done.'][request.index];
      return /More matches/.test((await run(script, { tools: [tool('look', () => 'hit\n'.repeat(matches))] })).last);
    },
  },
  {
    name: 'A prompt, unless `--context-tokens` says otherwise',
    value: `${number(agent.DEFAULT_CONTEXT_TOKENS)} tokens, or 70% of a smaller known window`,
    edge: agent.DEFAULT_CONTEXT_TOKENS,
    past: 'Older steps are compacted',
    usual: 12_000,
    async isLimited(total) {
      const script = ({ index }) => (index < total / 3000 ? call('look', { index }) : 'Done.');
      return (
        (await run(script, { tools: [tool('look', () => prose(15_000))], summarise: false })).compactions.length > 0
      );
    },
  },
  {
    name: 'Superseded requirements that a compaction keeps',
    ...count(agent.MAX_SUPERSEDED_KEPT),
    past: 'The oldest leave the prompt',
    async isLimited(changes) {
      const { changeRequirement } = await load('agent/control');
      const script = ({ index }) =>
        withStore((store) => {
          if (index < changes) changeRequirement(store, store.runs.list()[0].id, `Change ${index}.`);
          return index < changes + 15 ? call('look', { index }) : 'Done.';
        });
      const { requests } = await run(script, {
        tools: [tool('look', () => prose(5000))],
        contextTokens: 3000,
        summarise: false,
      });
      return !requests.at(-1).text.includes('Find out.') && requests.at(-1).text.includes('Change 0.');
    },
  },
  {
    name: 'Claims in a summary',
    ...count(agent.MAX_CLAIMS),
    past: 'The rest are left out',
    usual: 20,
    async isLimited(length) {
      const text = repeat(20_000, (at) => `The service s${at}  listens on port 80.`);
      const claims = Array.from({ length }, (_, at) => ({
        text: `s${at} uses port 80`,
        citations: [{ event: 'e1', quote: `s${at} listens` }],
      }));
      return (
        (await load('agent/context/summary')).checkSummary(JSON.stringify({ claims }), () => ({ text })).length < length
      );
    },
  },
  {
    name: 'A claim, or its quote',
    ...characters(agent.MAX_CLAIM_CHARACTERS),
    past: 'The claim is dropped',
    usual: 100,
    async isLimited(length) {
      const source = repeat(length, (at) => `a${at}_b,`)
        .replaceAll('\n', ' ')
        .slice(0, length);
      return (await checkedClaim('a1_b, '.repeat(length).slice(0, length).trim(), source)).reason === 'too_long';
    },
  },
  {
    name: 'Citations of one claim',
    ...count(agent.MAX_CITATIONS),
    past: 'The same',
    isLimited: async (citations) =>
      (await checkedClaim('git is there', 'git is installed', Array(citations).fill('git'))).reason === 'too_long',
  },
  {
    name: "A quote's sentence, each way from the quote",
    ...characters(agent.MAX_WIDENING_CHARACTERS),
    past: 'The rest is neither checked nor shown',
    usual: 24,
    async isLimited(length) {
      const source = `git is installed${prose(length - 1)}s`;
      return (await checkedClaim('git is installed', source, ['git is installed'])).text !== source;
    },
  },
  ...knowledgeLimits,
];
