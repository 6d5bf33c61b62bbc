// One question to the model, in a fresh context. Its answer is kept with all that it depended on: the prompt, and
// the result of each tool call. It is used again only while every one of those calls still gives the same result.
import { type AgentResult, runAgent } from '../../agent/agent.js';
import { DEFAULT_EXCERPT_TOKENS } from '../../agent/limits.js';
import type { Model } from '../../agent/model/model.js';
import type { Spend } from '../../agent/model/usage.js';
import { canonicalJson, sha256 } from '../../core/hash.js';
import { countTokens } from '../../core/tokens.js';
import { errorResult, type Tool, textOf } from '../../core/tool.js';
import type { Cache } from '../../store/cache.js';
import type { Store } from '../../store/store.js';
import type { Log } from '../log.js';
import type { LineRange } from '../report/review.js';
import { attachmentsOf, type Brief, openingTokens, schemasOf } from './briefs.js';
import { MAX_AGENT_SECONDS, MAX_AGENT_STEPS } from './limits.js';
import type { BudgetStop, Meter } from './meter.js';
import type { Neighbours } from './queue/neighbours.js';
import { Reading } from './reading.js';
import type { Role } from './roles.js';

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

export interface Consulted<Answer> {
  answer: Answer;
  read: LineRange[];
  cached: boolean;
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
  answer: unknown;
  read: LineRange[];
  calls: { tool: string; input: unknown; digest: string }[];
}

/** Part of every key, so a change to `Kept` needs a new number. */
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

  /** With `mayAsk` false, only a kept answer will do. */
  async consult<Answer>(role: Role<Answer>, brief: Brief, mayAsk: boolean): Promise<Consulted<Answer>> {
    const { store, runId, log, model, baseUrl, cache } = this.session;
    const attachments = attachmentsOf(brief, this.near);
    const key = sha256(JSON.stringify([FORMAT, model.id, baseUrl, role.system, schemasOf(role), attachments]));
    const blob = this.logged.get(key);
    const earlier = blob ? (JSON.parse(store.blobs.text(blob)) as Kept) : cache?.getJson<Kept>(CACHE_SPACE, key);
    if (earlier && (await this.stillHolds(earlier, role))) {
      return { answer: earlier.answer as Answer, read: earlier.read, cached: true };
    }
    if (!mayAsk) throw new Unanswered('interrupted', 'The review had stopped.');
    const kept = await this.ask(role, brief, attachments);
    this.logged.set(key, store.blobs.put(runId, JSON.stringify(kept)));
    log('answer_kept', { key, blob: this.logged.get(key), role: role.name });
    cache?.putJson(CACHE_SPACE, key, kept);
    return { answer: kept.answer as Answer, read: kept.read, cached: false };
  }

  private async stillHolds({ calls }: Kept, role: Role<unknown>): Promise<boolean> {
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

  private async ask(role: Role<unknown>, brief: Brief, attachments: ReturnType<typeof attachmentsOf>): Promise<Kept> {
    const { store, runId, log, model, meter, signal, onSpend } = this.session;
    const reading = new Reading(brief.slice);
    const calls: Kept['calls'] = [];
    let nextInput = openingTokens(role, attachments);
    let budget: BudgetStop | undefined;

    const watched = (tool: Tool): Tool => ({
      ...tool,
      async call(input, context) {
        if (!meter.takeToolCall()) {
          budget = 'budget_tool_calls';
          return errorResult('All tool calls are used.');
        }
        const result = await tool.call(input, context);
        const text = textOf(result);
        calls.push({ tool: tool.name, input, digest: sha256(text) });
        if (!result.isError) reading.noteResult(tool.name, model.mask(text));
        nextInput += Math.min(DEFAULT_EXCERPT_TOKENS, countTokens(text));
        meter.release(reading);
        return result;
      },
    });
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
      finishTool: role.finishTool,
      budget: { steps: MAX_AGENT_STEPS, seconds: MAX_AGENT_SECONDS },
      brake() {
        budget ??= meter.hold(reading, nextInput);
        return budget;
      },
      summarise: false,
      plainMasks: true,
      title: `${role.name} of ${brief.title}`,
      meta: { parent: runId, role: role.name },
      signal,
    }).finally(() => meter.release(reading));
    log('agent', { run: result.runId, role: role.name, title: brief.title, stop_reason: result.stopReason });
    if (!result.finished) throw new Unanswered(result.stopReason, result.detail, budget);
    const masked = <Value>(value: Value): Value =>
      JSON.parse(JSON.stringify(value), (_key, item) => (typeof item === 'string' ? model.mask(item) : item));
    return { answer: masked(role.answer.parse(result.output)), read: reading.ranges(), calls: masked(calls) };
  }
}
