// What an agent run stores. The run's whole state is a fold over these, so resume and the console need nothing else.

import type { Spend } from '../../core/usage.js';
import type { CheckedClaim } from '../claims/check.js';
import type { Item } from '../context/items.js';
import type { KeptClaim } from '../context/summary.js';
import type { Edges, GraphStep } from '../graph.js';
import type { ModelCall, ModelFailure } from '../model/model.js';
import type { Price } from '../model/prices.js';
import type { Scope } from '../tools/scope.js';

export const AGENT_FORMAT = 1;

export type StopReason =
  /** An evaluator or the finishing tool accepted the work. */
  | 'sufficient_evidence'
  /** The model gave an answer, and the run had nothing to check it with. */
  | 'answered'
  | 'budget_steps'
  | 'budget_tool_calls'
  | 'budget_tokens'
  | 'budget_cost'
  | 'budget_time'
  | 'recovery_exhausted'
  | 'no_progress'
  | 'cycle'
  | 'context_overflow'
  | 'model_refused'
  | 'model_error'
  | 'awaiting_user'
  | 'interrupted';

export interface Budget {
  /** Model turns. */
  steps: number;
  /** Recoveries in a row, with no new evidence between them. */
  recoveries: number;
  toolCalls?: number;
  tokens?: number;
  /** US dollars. */
  cost?: number;
  /** Time spent waiting for the user is not counted. */
  seconds?: number;
}

export interface Outcome {
  reason: StopReason;
  detail: string;
  answer?: string;
  /** The arguments of the finishing tool's accepted call. */
  output?: unknown;
}

export interface Plan {
  /** The version of the requirement under which it was made. */
  requirement: number;
  text: string;
  /** `masked`: the stored arguments differ from the model's, because they held a secret. */
  calls: (Omit<ModelCall, 'providerData'> & { masked?: boolean })[];
  parseErrors: string[];
}

/** A raw result. `refused` and `malformed` calls never ran; an `unknown` one may have. */
export interface Result {
  call: string;
  tool: string;
  input: Record<string, unknown>;
  status: 'ok' | 'error' | 'refused' | 'malformed' | 'unknown';
  blob: string;
  /** The text came from outside the run, so a claim may cite it. */
  citable: boolean;
}

export interface Evidence {
  call: string;
  tool: string;
  status: Result['status'] | 'empty';
  /** How many of the result's characters the model is shown. */
  coverage: { shown: number; total: number };
  /** This call has not had this result before. */
  isNew: boolean;
  reasoning: string;
  hint?: string;
  /** The result's event, as `e12`, and the blob that holds its text. */
  event: string;
  blob: string;
  fingerprint: string;
}

export interface Verdict {
  sufficient: boolean;
  reasoning?: string;
  hint?: string;
}

export interface Problem {
  kind:
    | 'malformed'
    | 'empty'
    | 'cut_off'
    | 'overflow'
    | 'unfinished'
    | 'failed'
    | 'repeat'
    | 'cycle'
    | 'insufficient'
    | 'miscited'
    | 'evaluator_failed';
  /** A statement of fact, which the model is shown. */
  detail: string;
}

export interface Question {
  /** `approval`: may this call run? `doubt`: it began and never finished, so may it run again? */
  kind: 'approval' | 'doubt';
  call: string;
  tool: string;
  input: Record<string, unknown>;
  /** Why the call is not shown to be in scope, if that is why it is asked about. */
  reason?: string;
  /** Of the call, its tool and its arguments. An answer holds for this digest only. */
  digest: string;
}

export interface EventData {
  /** Each time a process takes the run up. */
  start: {
    format: number;
    model: string;
    /** Null where the model is unpriced. Older runs lack it. */
    price?: Price | null;
    graph: { start: string; edges: Edges };
    from: string;
    budget: Budget;
    scope: Scope;
    contextTokens: number;
    process: { pid: number; host: string };
  };
  /** The tools that each request lists. The blob holds their schemas. */
  tools: { names: string[]; blob: string; tokens: number };
  requirement: { text: string };
  item: Item;
  /** One HTTP request. The prompt of a `plan` request is the context at that event; the others keep theirs in a blob. */
  request: {
    purpose: 'plan' | 'summary' | 'judge';
    spend: Spend;
    estimate: number;
    milliseconds: number;
    failure?: ModelFailure;
    /** Its reply ended at the limit on output tokens. */
    cutOff?: true;
    retryInMs?: number;
    prompt?: string;
  };
  plan: Plan;
  question: Question;
  answer: { question: number; digest: string; allow: boolean };
  call: { call: string; tool: string; input: Record<string, unknown>; sideEffects: boolean };
  result: Result;
  evaluation: { signature: string; evidence: Evidence[]; verdict?: Verdict; problem?: Problem };
  problem: Problem;
  recovery: { problem: Problem; contextTokens?: number };
  /** `head` takes the place of the first `replaced` items. */
  compaction: {
    replaced: number;
    head: (number | Item)[];
    kept: KeptClaim[];
    checked: CheckedClaim[];
    tokensBefore: number;
    tokensAfter: number;
  };
  outcome: Outcome;
  step: GraphStep & { activeMs: number };
}

export type AgentEvent = {
  [Type in keyof EventData]: { seq: number; at: number; type: Type; data: EventData[Type] };
}[keyof EventData];
