import type { IncomingHttpHeaders } from 'node:http';

/** `input` includes cache reads and writes, and `output` includes reasoning, whatever the protocol's own rule. */
export interface ScriptedUsage {
  input: number;
  output: number;
  cacheRead: number;
  /** Only Anthropic Messages has a field for it. */
  cacheWrite: number;
  reasoning: number;
}

/** A request, the same for every protocol. */
export interface ModelRequest {
  /** Counts from 0 over the server's life. */
  index: number;
  protocol: 'anthropic' | 'chat' | 'responses' | 'gemini';
  path: string;
  headers: IncomingHttpHeaders;
  /** The body as text, after any content encoding, and parsed. */
  raw: string;
  body: any;
  model: string;
  stream: boolean;
  system: string;
  /** Each tool result is a message of its own. */
  messages: {
    role: 'user' | 'assistant' | 'tool' | 'system';
    text: string;
    toolCalls: { id: string; name: string; arguments: any }[];
    toolCallId?: string;
  }[];
  tools: { name: string; description?: string; schema?: any; namespace?: string; custom?: boolean }[];
  /** The system prompt and the text of every message. */
  text: string;
  lastText: string;
  toolResults: string[];
  /** How many assistant messages the request holds: 0 on a conversation's first request. */
  turn: number;
  /** Set once the script has answered. */
  reply?: ScriptedReply;
  billed?: ScriptedUsage;
}

export interface ScriptedReply {
  text?: string;
  reasoning?: string;
  /** `rawArguments` is sent as it is, so it can be broken JSON. For a custom tool, `arguments` is its text. */
  toolCalls?: { name: string; arguments?: unknown; rawArguments?: string; id?: string }[];
  /** By default, a quarter of the bytes each way. */
  usage?: Partial<ScriptedUsage>;
  finish?: 'stop' | 'tool_calls' | 'length' | 'refusal';
  /**
   * - `rate_limit`: 429 with `retryAfter`. `server_error`: `status`, or 500. `auth`: 401.
   * - `overflow`: the provider's 400 for a prompt that is too long.
   * - `cut`: the connection drops before the closing events; with `cleanly`, the body just ends there.
   * - `empty`: a 200 with no content. `refusal`: the provider's stop reason for one. `hang`: no answer at all.
   * - `raw`: `status`, `headers` and `body` as given, each chunk written apart.
   */
  fault?: 'rate_limit' | 'server_error' | 'auth' | 'overflow' | 'cut' | 'empty' | 'refusal' | 'hang' | 'raw';
  retryAfter?: number | string;
  status?: number;
  message?: string;
  cleanly?: boolean;
  headers?: Record<string, string>;
  body?: string | Uint8Array | (string | Uint8Array)[];
}

export type Script = (request: ModelRequest) => string | ScriptedReply | Promise<string | ScriptedReply>;

/** Whose own rules the server enforces, as `providers.mjs` has them. All but the first speak Chat Completions. */
export type ScriptedProvider = 'anthropic' | 'deepseek' | 'dashscope' | 'gemini' | 'ollama';

export interface ModelServer {
  /** `http://127.0.0.1:PORT`, and the same with `/v1`. */
  url: string;
  baseUrl: string;
  port: number;
  /** May be replaced between requests. */
  script: Script;
  provider?: ScriptedProvider;
  requests: ModelRequest[];
  /** The requests that broke the provider's rules. They never reached the script. */
  refused: ModelRequest[];
  billed: ScriptedUsage & { requests: number };
  /** What the script threw. The client got a 400. */
  errors: unknown[];
  close(): Promise<void>;
}

export function startModelServer(
  script: Script,
  options?: { port?: number; provider?: ScriptedProvider },
): Promise<ModelServer>;
export function inOrder(...replies: (string | ScriptedReply | Script)[]): Script;
export function callTool(name: string, input?: unknown, text?: string): ScriptedReply;
