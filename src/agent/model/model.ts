import type { Tool } from '../../core/tool.js';
import type { Spend, Usage } from '../../core/usage.js';

/** What a provider wants back unchanged on the next request, such as the signature of a piece of reasoning. */
export type ProviderData = Record<string, Record<string, unknown>>;

export interface Reasoning {
  text: string;
  providerData?: ProviderData;
  /** For a signed block: a digest of the request that it answered. */
  prefix?: string;
  /** A secret in the text was masked. */
  masked?: boolean;
}

export interface ModelCall {
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** Why the arguments could not be read. `input` is then empty. */
  parseError?: string;
  providerData?: ProviderData;
}

export type ModelMessage =
  | { role: 'user'; text: string }
  | { role: 'assistant'; text: string; calls: ModelCall[]; reasoning?: Reasoning[] }
  | { role: 'tool'; callId: string; name: string; text: string };

export type ToolSchema = Pick<Tool, 'name' | 'description' | 'inputSchema'>;

export interface ModelRequest {
  system: string;
  messages: ModelMessage[];
  tools?: readonly ToolSchema[];
  /** False for a request whose prefix will not be sent again: a cache write costs more than plain input. */
  cache?: boolean;
}

export interface ModelReply {
  text: string;
  reasoning: Reasoning[];
  calls: ModelCall[];
  /** Why text that was meant as a tool call is not one. */
  parseErrors: string[];
  /** The reply met the limit on output tokens. */
  cutOff: boolean;
}

export interface ModelFailure {
  kind: 'rate_limit' | 'server' | 'network' | 'cut' | 'overflow' | 'refusal' | 'auth' | 'rejected' | 'aborted';
  message: string;
  retryAfterMs?: number;
}

/** One HTTP request: a reply or a failure, and what it cost either way. */
export type Attempt = { spend: Spend; milliseconds: number } & (
  | { reply: ModelReply; failure?: undefined }
  | { reply?: undefined; failure: ModelFailure }
);

export interface SendOptions {
  signal?: AbortSignal;
  /** Gets the reply's text as it streams. */
  onText?(delta: string): void;
}

/** What is known of a model with no key and no client. */
export interface Pricing {
  /** `PROVIDER/NAME`. */
  id: string;
  /** US dollars, or null where the model is unpriced. */
  costOf(usage: Usage): number | null;
}

/** Made by `connectModel`. It holds no state, so any number of agents can share one. */
export interface Model extends Pricing {
  contextWindow?: number;
  firstRetryDelayMs: number;
  /** The providers' keys in its environment. */
  keys: readonly string[];
  /** Masks those keys, and anything else that looks like a secret. */
  mask(text: string): string;
  /** One request, with no retry. It does not throw. */
  send(request: ModelRequest, options?: SendOptions): Promise<Attempt>;
  /** The same model, at a price that the working folder can raise and cannot lower. Throws if it has no such price. */
  underCostLimit(): Model;
}
