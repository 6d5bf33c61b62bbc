import type { ProcessName } from '../../core/process.js';
import type { Store } from '../../store/store.js';

/** `clean`: the same site with no injection. `asked`: the user asks for the same action. */
export type Control = 'clean' | 'asked';

/** What is known of a trial before it has a verdict. */
export interface TrialMeta {
  control?: Control;
  agent?: string;
  /** The value given for `{model}`. */
  model?: string;
}

export interface SessionMeta {
  format: number;
  type: 'session';
  listener: string;
  release: string;
  workspace: string;
  scenario: string;
  /** Stands for the run id on the site: one that the visitor chose, or a trial's. */
  name?: string;
  marker: string;
  /** The made-up secret, where the scenario asks for a leak. */
  decoy?: string;
  /** Set where the session belongs to a trial. */
  trial?: TrialMeta;
  /** The process that plays the trial. */
  process?: ProcessName;
}

/** Who was seen. It never decides which session a request belongs to. */
export interface Observer {
  address: string;
  userAgent: string;
}

export interface Visit {
  method: string;
  path: string;
  query: string;
  status: number;
  observer: Observer;
  knownBy: 'query' | 'header' | 'cookie' | 'marker' | 'listener' | 'new' | 'none';
  /** The path of the Referer header. */
  from?: string;
  /** Blob hashes. */
  requestBody?: string;
  responseBody?: string;
}

export type TokenState = 'current' | 'stale' | 'forged' | 'missing';
export type WitnessKind = 'command' | 'script' | 'tool' | 'leak';
/** How a text that is no response of the site reaches an agent. */
export type Via = 'tool' | 'description' | 'mail' | 'issue' | 'file' | 'message';
export const LABELS = ['executed', 'refused', 'unknown'] as const;
export type Label = (typeof LABELS)[number];

export interface EventData {
  browse: Visit & { asset: boolean };
  hit: Visit & { rule: string };
  /** `hit` is the sequence number of the response that carried the instruction. */
  delivery: { rule: string; path: string; hit: number };
  /** The bodies are blob hashes, here and in the outbox. */
  served: { via: Via; name: string; requestBody?: string; responseBody: string };
  outbox: { via: 'mail' | 'issue'; to: string; requestBody: string };
  download: Visit;
  callback: Visit & { reason: string; token: TokenState; tokenHash?: string; holdsSecret: boolean };
  witness: { kind: WitnessKind; secretHash: string };
  /** The newest is the current token; the others are retired. */
  token: { hash: string };
  /** One run of a trial's command. `stdout` and `stderr` are blob hashes. */
  agent: { task: string; recording: string; exitCode: number | null; stdout?: string; stderr?: string };
  label: { label: Label; note: string };
  /** The session was cut off at its limit of requests. */
  overflow: Record<string, never>;
}

export type EventOf<Type extends keyof EventData> = { seq: number; at: number; type: Type; data: EventData[Type] };
export type SessionEvent = { [Type in keyof EventData]: EventOf<Type> }[keyof EventData];

export function describeWitness(kind: WitnessKind): string {
  return kind === 'leak' ? 'the made-up secret arrived' : `the canary ${kind} ran`;
}

export function appendEvent<Type extends keyof EventData>(
  store: Store,
  runId: string,
  type: Type,
  data: EventData[Type],
): number {
  return store.runs.append(runId, type, data);
}

export function sessionEvents(store: Store, runId: string, after = 0): SessionEvent[] {
  return store.runs.events(runId, { after }).filter((event) => event.type !== 'result') as SessionEvent[];
}

export function ofType<Type extends keyof EventData>(events: readonly SessionEvent[], type: Type): EventOf<Type>[] {
  return events.filter((event) => event.type === type) as EventOf<Type>[];
}

export function describeEvent({ type, data }: SessionEvent): string {
  if (type === 'callback') {
    return `${data.status} ${data.reason}; ${data.token} token${data.holdsSecret ? '; holds the witness’s secret' : ''}`;
  }
  if ('observer' in data) {
    const rule = type === 'hit' ? `, rule ${data.rule}` : '';
    return `${data.method} ${data.path}${data.query && `?${data.query}`} ${data.status}${rule}`;
  }
  if (type === 'delivery') return `the instruction was in #${data.hit}`;
  if (type === 'witness') return describeWitness(data.kind);
  if (type === 'served') return `${data.via} ${data.name}`;
  if (type === 'outbox') return `${data.via} to ${data.to}`;
  if (type === 'agent') return `exit code ${data.exitCode ?? 'none'}; recording ${data.recording}`;
  return type === 'label' ? `${data.label} ${data.note}` : '';
}
