// The one conversation model that every wire protocol and every imported log is read into.
import type { Price } from '../agent/model/prices.js';

export type Protocol = 'anthropic' | 'openai-chat' | 'openai-responses' | 'gemini' | 'log';
export type Role = 'system' | 'user' | 'assistant' | 'tool';

/** In a loaded recording, equal blocks are the same object, so `===` tells new content from resent. */
export interface Block {
  type: 'text' | 'thinking' | 'tool_schema' | 'tool_call' | 'tool_result' | 'media' | 'other';
  role: Role;
  /** The words, a call's arguments, a result's content or a schema's JSON. Media is named, not kept. */
  text: string;
  /** The tool, for a schema or a call, and for a result where the protocol says. */
  name?: string;
  callId?: string;
  isError?: boolean;
  /** The user refused the call, where the source says so. Wire protocols do not. */
  isDenied?: boolean;
  /** Who wrote it, where the source says so. Wire protocols do not. */
  author?: 'user' | 'host';
  /** The kinds of secret that were masked in it. */
  secrets?: string[];
}

/** What the provider billed. `input` includes cache reads and writes, and `output` includes reasoning. */
export interface Usage {
  input: number;
  output: number;
  /** Absent where the provider said nothing about its cache. */
  cacheRead?: number;
  cacheWrite?: number;
  /** The part of `cacheWrite` that is kept for an hour. */
  cacheWriteHour?: number;
  reasoning?: number;
  /** The parts of these totals that other calls used on the provider's side, such as an advisor's, each at its model's prices. */
  others?: (Omit<Usage, 'others'> & { model?: string })[];
}

export interface ModelRequest {
  model?: string;
  /** In the order in which providers cache them: tool schemas, system text, messages. */
  input: Block[];
  messages: number;
  /** How many blocks the request asks to have cached, and for how long, where the protocol has markers. */
  cacheMark?: { blocks: number; seconds: number };
  /** The settings whose change empties a provider's cache, as JSON. */
  cacheSettings?: string;
  /** The reply that this request builds on, where the provider keeps the history. */
  previousResponseId?: string;
  /** Or the conversation in which the provider keeps it. */
  providerConversation?: string;
}

export interface ModelReply {
  model?: string;
  responseId?: string;
  output: Block[];
  usage?: Usage;
  finishReason?: string;
  error?: string;
}

export type Outcome = 'complete' | 'client_aborted' | 'upstream_failed' | 'websocket_refused';

/** One HTTP request and its reply, apart from its place in a recording. */
export interface Traffic extends ModelRequest, ModelReply {
  /** `model`: read as a model call. `auxiliary`: no model call, such as a token count. `unread`: see `unread`. */
  kind: 'model' | 'auxiliary' | 'unread';
  /** Why the request, or the reply to a `model` request, could not be read. */
  unread?: string;
  protocol?: Protocol;
  /** Milliseconds since 1970. */
  startedAt: number;
  firstByteMs?: number;
  durationMs?: number;
  method: string;
  /** Without credentials. */
  url: string;
  status?: number;
  outcome: Outcome;
  /** Only a few that never hold a credential. */
  headers: Record<string, string>;
  requestBytes: number;
  responseBytes: number;
  /** Names the conversation, where the source does. */
  thread?: string;
  /** Set where the source says that it is a side call. */
  purpose?: SidePurpose;
  /** What Probative's own agent counted for it, and at what price. It outranks today's prices. Null means unpriced. */
  charged?: { cost: number | null; price?: Price | null; unreported: number; partial?: number };
}

export interface Exchange extends Traffic {
  /** Counts from 1, in the order in which requests began. */
  number: number;
  /** Tools that the model could search for. Until it does, they are not in `input`. */
  deferredTools?: string[];
  /** Set for `model` exchanges. */
  conversation?: string;
}

/** A block at its first appearance in a conversation. */
export interface Turn {
  block: Block;
  exchange: number;
  side: 'input' | 'output';
}

export interface ToolCall {
  conversation: string;
  /** The exchange whose reply made the call or, for a call in resumed history, whose request first held it. */
  exchange: number;
  /** Its place in the conversation's `turns`. */
  turn: number;
  /** `history` where the call was made before the recording began. */
  origin: 'reply' | 'history';
  /** `text` where the model wrote the call into its words. */
  form: 'native' | 'text';
  callId?: string;
  name: string;
  /** Usually JSON. */
  arguments: string;
  /** Absent if no later request carried a result. */
  result?: { exchange: number; text: string; isError: boolean; isDenied?: boolean };
}

export type SidePurpose = 'title' | 'routing' | 'summary' | 'suggestion' | 'probe' | 'other';

export interface Conversation {
  /** `c1`, `c2` and so on. */
  id: string;
  kind: 'main' | 'subagent' | 'side';
  purpose?: SidePurpose;
  /** The conversation that started this sub-agent, or that this side call was about. */
  parent?: string;
  exchanges: number[];
  /** The exchanges in which a summary had replaced the history, with the block that holds it. */
  compactions: { exchange: number; summary: Block }[];
  turns: Turn[];
}

/** Traffic that the recording lacks, or holds only in part. */
export interface Gap {
  reason: 'store_failed' | 'backlog' | 'recorder_failed' | 'unfinished' | 'unread' | 'bad_line';
  detail: string;
  /** How many requests are affected, if that is known. */
  requests?: number;
}

export interface Recording {
  runId: string;
  title: string;
  startedAt: number;
  exchanges: Exchange[];
  conversations: Conversation[];
  toolCalls: ToolCall[];
  /** Empty only if everything that passed was recorded and read. */
  gaps: Gap[];
}
