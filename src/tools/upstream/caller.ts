import type { ClientCapabilities, LoggingMessageNotification, Progress } from '@modelcontextprotocol/client';
import type { Roots } from './roots.js';

/** Requests for input, such as `elicitation/create`, under keys that their answers repeat. */
export type Questions = Record<string, { method: string; params?: Record<string, unknown> }>;
export type Answers = Record<string, unknown>;

/** Whoever made a request, as far as a server may reach them while it runs. */
export interface Caller {
  signal?: AbortSignal;
  /** The same value for all requests of one client. */
  client?: unknown;
  capabilities?: ClientCapabilities;
  /** The request's own `_meta`, such as its trace context. */
  meta?: Record<string, unknown>;
  /** Answers that came with the request, unasked. */
  answers?: Answers;
  ask?(questions: Questions): Promise<Answers>;
  /** Empty where the client has none. Without this, the request may run under any roots. */
  roots?(): Promise<Roots>;
  onProgress?(progress: Progress): void;
  onLog?(message: LoggingMessageNotification['params']): void;
}
