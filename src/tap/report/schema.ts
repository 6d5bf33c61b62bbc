// What `tap report --format json` prints. Tokens under `billed` are the provider's; all others are estimates.
import type { Diagnosis } from '../diagnose/diagnosis.js';
import type { Conversation, Exchange, Gap, SidePurpose } from '../model.js';
import type { Composition, Part } from './composition.js';

export const REPORT_SCHEMA_VERSION = 1;

/** `input` includes cache reads and writes, and `output` includes reasoning. */
export interface Billed {
  input: number;
  output: number;
  cache_read: number;
  cache_write: number;
  reasoning: number;
}

export interface Totals {
  requests: number;
  /** Over the requests for which the provider reported usage. */
  billed: Billed;
  requests_without_usage: number;
  /** Those of them that may have been billed all the same, which makes the sums a floor. */
  requests_unreported: number;
  /** Requests whose usage is `partial`. They make the sums a floor too. */
  requests_partial: number;
  /** The recording has a gap that may hold requests. That makes the sums a floor too. */
  unrecorded?: true;
  /** US dollars. Null if any billed request is unpriced, or if no usage was reported at all. */
  cost: number | null;
  /** The cost of the requests that do have a price. */
  priced_cost: number;
  unpriced_models: string[];
  estimated: Composition;
}

export interface RequestRow
  extends Pick<
    Exchange,
    | 'number'
    | 'kind'
    | 'conversation'
    | 'protocol'
    | 'model'
    | 'method'
    | 'url'
    | 'status'
    | 'outcome'
    | 'error'
    | 'unread'
    | 'messages'
  > {
  started_at: string;
  first_byte_ms?: number;
  duration_ms?: number;
  request_bytes: number;
  response_bytes: number;
  billed: Billed | null;
  /** Set where it has no usage and may have been billed all the same. One that the provider turned away was not. */
  unreported?: true;
  /** Set where the reply gave usage and never reached its end, so that more may have been billed. */
  partial?: true;
  cost: number | null;
  estimated: Composition;
  /** The names of the tools that its reply called. */
  calls: string[];
  /** Set where the reply stops short: at the limit on output, for a cause of the provider's, or with no stop reason. */
  cut_off?: 'output_limit' | 'provider' | 'no_stop_reason';
  /** Set where a reply came to its end with nothing in it. */
  empty?: true;
  /** Set where the model would not answer, or the provider would not let it. */
  refused?: 'refusal' | 'content_filter';
}

export interface ConversationRow {
  id: string;
  kind: Conversation['kind'];
  purpose?: SidePurpose;
  parent?: string;
  /** The user's first words. */
  opening: string;
  requests: number[];
  compacted_at: number[];
  totals: Totals;
}

export interface ToolRow {
  name: string;
  server?: string;
  /** Of its schema, once. */
  tokens: number;
  requests: number;
  calls: number;
  total_tokens: number;
}

export interface CallRow {
  conversation: string;
  request: number;
  origin: 'reply' | 'history';
  form: 'native' | 'text';
  name: string;
  /** Shortened, as is the result's excerpt. */
  arguments: string;
  result: { request: number; tokens: number; is_error: boolean; is_denied?: boolean; excerpt: string } | null;
}

export interface JudgeOutcome {
  model: string;
  requests: number;
  tokens: number;
  cost: number | null;
  /** Requests with no usage, and with partial usage. Either makes the cost a floor. */
  unreported: number;
  partial?: number;
  accepted: number;
  /** Findings whose quotes were not in the recording, with the reason. */
  rejected: string[];
  /** Why a part of the recording was not judged. */
  incomplete?: string;
}

export interface TapReport {
  schema_version: number;
  run: { id: string; title: string; started_at: string };
  /** `sampled` is the share of the text that was tokenised. */
  estimator: { encoding: string; sampled: number };
  totals: Totals;
  conversations: ConversationRow[];
  requests: RequestRow[];
  tools: ToolRow[];
  servers: { name: string; tools: number; tokens: number; calls: number; total_tokens: number }[];
  tool_calls: CallRow[];
  skill_loads: { name: string; conversation: string; request: number; tokens: number }[];
  diagnoses: Diagnosis[];
  /** How many more there were, in kinds that had too many to list. */
  diagnoses_omitted: number;
  /** What the diagnoses cannot have seen. It is empty only if the judge read all of the recording. */
  not_checked: string[];
  gaps: Gap[];
  judge?: JudgeOutcome;
}

export interface BlockRow {
  type: string;
  role: string;
  name?: string;
  text: string;
  tokens: number;
  /** Where a block mixes parts, the largest. Absent in a reply. */
  part?: Part;
  new: boolean;
  /** It is the previous request's reply, sent back for the first time. */
  returned?: true;
}

/** One request in full, against the one before it. */
export interface RequestDetail {
  schema_version: number;
  request: RequestRow;
  previous?: number;
  input: BlockRow[];
  output: BlockRow[];
  /** What the previous request held and this one does not. */
  removed: BlockRow[];
}
