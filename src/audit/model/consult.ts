// One question to the model, in a fresh context. Its answers are kept with all that they depended on: the prompt, and
// the result of each tool call. They are used again only while every one of those calls still gives the same result.
import { type AgentResult, runAgent } from '../../agent/agent.js';
import type { Model } from '../../agent/model/model.js';
import { ProbativeError } from '../../core/errors.js';
import { canonicalJson, sha256 } from '../../core/hash.js';
import { countTokens } from '../../core/tokens.js';
import { errorResult, type Tool, type ToolResult, textOf, textResult } from '../../core/tool.js';
import type { Spend } from '../../core/usage.js';
import type { Cache } from '../../store/cache.js';
import type { Store } from '../../store/store.js';
import type { Log } from '../log.js';
import type { LineRange } from '../report/review.js';
import { PARTS, readAnswer } from './answers.js';
import type { Brief } from './briefs.js';
import type { Receipt } from './desk.js';
import { MAX_AGENT_SECONDS, MAX_AGENT_STEPS, MAX_RESULT_TOKENS } from './limits.js';
import type { BudgetStop, Meter } from './meter.js';
import type { Neighbours } from './queue/neighbours.js';
import { Reading } from './reading.js';
import { attachmentsOf, openingTokens, type Role, schemasOf } from './roles.js';

export interface Session {
  store: Store;
  runId: string;
  log: Log;
  model: Model;
  /** Two servers may give one name to different models. */
  baseUrl?: string;
  meter: Meter;
  cache?: Cache;
  signal: AbortSignal;
  onSpend(spend: Spend): void;
}

/** An answer, and the lines that its context had been shown by then. */
export interface Given {
  answer: unknown;
  read: LineRange[];
}

/** A context that ended without an answer. */
export class Unanswered extends Error {
  constructor(
    readonly reason: AgentResult['stopReason'],
    detail: string,
    /** Set if the audit's budget ended it, and not a fault of its own. */
    readonly budget?: BudgetStop,
  ) {
    super(detail);
  }
}

interface Kept {
  /** The first, and those that mend it. */
  answers: Given[];
  calls: { tool: string; input: unknown; digest: string }[];
  /** Other contexts' findings that it was shown, and so had no need to report. */
  claimed: string[];
}

/** Part of every key, as the prompts are. A change to `Kept` that leaves those as they were needs a new number. */
const FORMAT = 1;
const CACHE_SPACE = 'audit-model';

export class Consultant {
  /** The answers that this run has logged. A resume finds them even with no cache. */
  private readonly logged: Map<string, string>;
  private readonly digests = new Map<string, Promise<string | undefined>>();

  constructor(
    private readonly session: Session,
    private readonly near: Neighbours,
  ) {
    const events = session.store.runs.events<{ key: string; blob: string }>(session.runId, { type: 'answer_kept' });
    this.logged = new Map(events.map(({ data }) => [data.key, data.blob]));
  }

  /** The kept answers to this question, if they still hold. `claimed` is all that reviewers have reported so far. */
  async recall(role: Role, brief: Brief, claimed: ReadonlySet<string>): Promise<Given[] | undefined> {
    const { store, cache } = this.session;
    const key = this.keyOf(role, brief);
    const blob = this.logged.get(key);
    const kept = blob ? (JSON.parse(store.blobs.text(blob)) as Kept) : cache?.getJson<Kept>(CACHE_SPACE, key);
    const holds = kept?.claimed.every((row) => claimed.has(row)) && (await this.stillHolds(kept, role));
    return holds ? kept?.answers : undefined;
  }

  /** Each answer goes to `submit` as it comes. One that fails a check is sent back once, with the reasons. */
  async ask(role: Role, brief: Brief, submit: (given: Given) => Promise<Receipt>): Promise<void> {
    const { store, runId, log, model, meter, signal, onSpend, cache } = this.session;
    const attachments = attachmentsOf(brief, this.near);
    const reading = new Reading(brief.slice);
    const claimed = [...brief.claimed.filter((row) => row.startsWith('CWE-')), ...brief.confirmed.map(({ by }) => by)];
    const kept: Kept = { answers: [], calls: [], claimed };
    const masked = <Value>(value: Value): Value =>
      JSON.parse(JSON.stringify(value), (_key, item) => (typeof item === 'string' ? model.mask(item) : item));
    let nextInput = openingTokens(role, attachments);
    let budget: BudgetStop | undefined;
    let closings = 0;

    const watched = (tool: Tool): Tool => ({
      ...tool,
      async call(input, context) {
        if (!meter.takeToolCall()) {
          budget = 'budget_tool_calls';
          return errorResult('All tool calls are used.');
        }
        const result = await tool.call(input, context);
        const text = textOf(result);
        kept.calls.push({ tool: tool.name, input: masked(input), digest: sha256(text) });
        if (!result.isError) reading.noteResult(tool.name, model.mask(text));
        nextInput += Math.min(MAX_RESULT_TOKENS, countTokens(text));
        meter.release(reading);
        return result;
      },
    });
    const finish = async (input: unknown): Promise<ToolResult> => {
      const given = { answer: masked(input ?? {}), read: reading.ranges() };
      try {
        const missing = unjudged(given.answer, brief);
        if (missing.length > 0)
          return errorResult(`Nothing was taken. Give a verdict on every claim, also on ${missing.join(', ')}.`);
        const { rejected, closed } = await submit(given);
        // An answer that leaves the item open may still hold claims that were taken.
        kept.answers.push(given);
        if (closed) closings++;
        const isFinal = closed && (rejected.length === 0 || closings > 1);
        return isFinal ? textResult('Taken.') : errorResult(sentBack(rejected));
      } catch (error) {
        if (error instanceof ProbativeError) return errorResult(`${error.message} ${error.fix}`);
        throw error;
      }
    };
    // Every attempt passes here, retries and summaries too, so the sum is what the provider billed.
    const send: Model['send'] = async (request, options) => {
      reading.noteRequest(request);
      const attempt = await model.send(request, options);
      meter.release(reading);
      meter.charge(attempt.spend, nextInput);
      onSpend(attempt.spend);
      nextInput = attempt.spend.input + attempt.spend.output || nextInput;
      return attempt;
    };

    budget = meter.hold(reading, nextInput);
    if (budget) throw new Unanswered(budget, 'The budget is used.', budget);
    const result = await runAgent({
      store,
      model: { ...model, send },
      system: role.system,
      task: role.task,
      attachments,
      tools: role.tools.map(watched),
      finishTool: { ...role.finishTool, call: finish },
      budget: { steps: MAX_AGENT_STEPS, seconds: MAX_AGENT_SECONDS },
      brake() {
        budget ??= meter.hold(reading, nextInput);
        return budget;
      },
      excerptTokens: MAX_RESULT_TOKENS,
      summarise: false,
      plainMasks: true,
      title: `${role.name} of ${brief.title}`,
      meta: { parent: runId, role: role.name },
      signal,
    }).finally(() => meter.release(reading));
    log('agent', { run: result.runId, role: role.name, title: brief.title, stop_reason: result.stopReason });
    if (!result.finished) throw new Unanswered(result.stopReason, result.detail, budget);
    const key = this.keyOf(role, brief);
    this.logged.set(key, store.blobs.put(runId, JSON.stringify(kept)));
    log('answer_kept', { key, blob: this.logged.get(key), role: role.name });
    cache?.putJson(CACHE_SPACE, key, kept);
  }

  /** What other contexts had reported depends on which ended first, so it is no part of the key. */
  private keyOf(role: Role, brief: Brief): string {
    const { model, baseUrl } = this.session;
    const attachments = attachmentsOf({ ...brief, claimed: [], confirmed: [] }, this.near);
    return sha256(JSON.stringify([FORMAT, model.id, baseUrl, role.system, schemasOf(role), attachments]));
  }

  private async stillHolds({ calls }: Kept, role: Role): Promise<boolean> {
    for (const { tool, input, digest } of calls) {
      const call = canonicalJson([tool, input]);
      const replay = async (): Promise<string | undefined> => {
        const result = await role.tools.find(({ name }) => name === tool)?.call(input);
        return result && sha256(textOf(result));
      };
      if (!this.digests.has(call)) this.digests.set(call, replay());
      if ((await this.digests.get(call)) !== digest) return false;
    }
    return true;
  }
}

/** The numbers of the brief's claims on which the answer has no usable verdict. */
function unjudged(answer: unknown, { claims }: Brief): number[] {
  const judged = new Set(readAnswer(answer).verdicts.map((verdict) => PARTS.verdicts.safeParse(verdict).data?.claim));
  return claims.map((_, index) => index + 1).filter((number) => !judged.has(number));
}

function sentBack(rejected: Receipt['rejected']): string {
  const rows = rejected.map(({ path, title, reason }) => `${path} (${title}): ${reason}.`);
  return [
    'These failed a check. All else was taken. Hand in only these again, mended, or {} to give them up.',
    ...rows,
  ].join('\n');
}
