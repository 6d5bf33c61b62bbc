// What a gateway is doing or did, read from the store alone. No server is started.
import { parseExactJson } from '../core/exact-json.js';
import { fieldsOf } from '../core/json.js';
import { groupBy } from '../core/lists.js';
import { errorResult } from '../core/tool.js';
import type { CallEvent, GatewayEvents, GatewayRunMeta, RecordedTool } from '../gateway/events.js';
import type { Run, RunEvent } from '../store/runs.js';
import type { Store } from '../store/store.js';
import type { Activation } from '../tools/activation.js';
import { Catalogue, type CatalogueTool, type SearchResult } from '../tools/catalogue.js';
import { gatewayCommand } from '../tools/command-line.js';
import { tokensOf } from '../tools/definition.js';
import { openEmbedder } from '../tools/search/embedder.js';
import { Vectors } from '../tools/search/vectors.js';
import { signatureOf } from '../tools/signature.js';
import { stateOf } from './runs/state.js';

export interface GatewayStatus {
  run: Run<GatewayRunMeta>;
  state: string;
  /** Each server's latest health, and when it began, if that is known. No server outlives its gateway. Denied tools are not counted. */
  servers: (GatewayEvents['health'] & { since?: number })[];
  /** Each way in which a server has failed, with its last time, newest first. A restart does not hide it. */
  failures: { server: string; at: number; reason?: string; times: number }[];
  active: (Activation & { session: number; secondsLeft: number })[];
  changes: GatewayEvents['definition_changed'][];
}

/** A search box asks on every keystroke, so the last catalogue keeps its indexes. */
let lastSearched: { key: string; store: Store; catalogue: Catalogue } | undefined;

/** The status is polled, so the last catalogue keeps its counts. */
let lastCounted: { blob: string | undefined; counts: Map<string, number> } | undefined;

export function gatewayStatus(store: Store, runId: string, now: number = Date.now()): GatewayStatus {
  const run = store.runs.require<GatewayRunMeta>(runId, 'gateway');
  const state = stateOf(store, run);
  const isOver = state === 'killed' || run.endedAt !== undefined;
  const health = eventsOf(store, runId, 'health');
  const servers = new Map(health.map(({ at, data }) => [data.server, { ...data, since: at }]));
  const reason = state === 'killed' ? 'its gateway was killed' : 'its gateway has ended';
  for (const server of isOver ? servers.values() : []) {
    if (['idle', 'starting', 'ready'].includes(server.state))
      Object.assign(server, { state: 'stopped', reason, since: run.endedAt });
  }
  const offered = offeredCounts(store, catalogueBlob(store, runId));
  const sessions = new Map(eventsOf(store, runId, 'activation').map(({ data }) => [data.session, data.active]));
  const active = [...sessions].flatMap(([session, activations]) =>
    activations.map((activation) => ({
      ...activation,
      session,
      secondsLeft: Math.ceil((activation.expiresAt - now) / 1000),
    })),
  );
  return {
    run,
    state,
    servers: [...servers.values()].map((each) => ({ ...each, tools: offered.get(each.server) ?? 0 })),
    failures: failuresIn(health),
    active: isOver ? [] : active.filter(({ secondsLeft }) => secondsLeft > 0),
    changes: eventsOf(store, runId, 'definition_changed').map(({ data }) => data),
  };
}

function offeredCounts(store: Store, blob: string | undefined): Map<string, number> {
  if (!lastCounted || lastCounted.blob !== blob) {
    const byServer = groupBy(offeredTools(store, blob), ({ domain }) => domain);
    lastCounted = { blob, counts: new Map([...byServer].map(([server, tools]) => [server, tools.length])) };
  }
  return lastCounted.counts;
}

function failuresIn(health: RunEvent<GatewayEvents['health']>[]): GatewayStatus['failures'] {
  const failed = health.filter(({ data }) => data.state === 'failed').reverse();
  return [...groupBy(failed, ({ data }) => `${data.server}\0${data.reason}`).values()].flatMap((all) =>
    all.slice(0, 1).map(({ at, data: { server, reason } }) => ({ server, at, reason, times: all.length })),
  );
}

/** Oldest first. `after` is the `seq` of the last one already read. */
export function gatewayCalls(
  store: Store,
  runId: string,
  page: { after?: number; limit?: number } = {},
): RunEvent<CallEvent>[] {
  store.runs.require(runId, 'gateway');
  return store.runs.events<CallEvent>(runId, { ...page, type: 'call' });
}

export interface ListedTool extends RecordedTool {
  /** What it costs to list. */
  tokens: number;
  /** It has no rule and is not marked read-only, so whether it runs unasked depends on the client and on allowances. */
  mayAsk: boolean;
  /** Of a held tool: the command that shows its change. */
  reviewWith?: string;
}

/** The run's latest catalogue, denied and held tools included. */
export function gatewayCatalogue(store: Store, runId: string): ListedTool[] {
  const { config } = store.runs.require<GatewayRunMeta>(runId, 'gateway').meta;
  return recordedTools(store, catalogueBlob(store, runId)).map((tool) => ({
    ...tool,
    tokens: tokensOf(inertTool(tool)),
    mayAsk: !tool.permission && fieldsOf(tool.definition.annotations).readOnlyHint !== true,
    reviewWith: tool.state === 'held' ? gatewayCommand(config, 'changes') : undefined,
  }));
}

/** The search that the run's clients get, with its scores. */
export async function searchGatewayRun(
  store: Store,
  runId: string,
  query: string,
  limit = 10,
): Promise<
  Omit<SearchResult, 'hits'> & {
    hits: { name: string; domain: string; description: string; arguments: string; score: number }[];
  }
> {
  const blob = catalogueBlob(store, runId);
  const { embeddings } = store.runs.require<GatewayRunMeta>(runId).meta;
  const key = JSON.stringify([blob, embeddings]);
  if (lastSearched?.key !== key || lastSearched.store !== store) {
    const tools = offeredTools(store, blob);
    const vectors =
      embeddings === undefined ? undefined : new Vectors(openEmbedder(embeddings, store.home), store.cache);
    lastSearched = { key, store, catalogue: new Catalogue(tools.map(inertTool), vectors) };
  }
  const result = await lastSearched.catalogue.search(query, limit);
  const hits = result.hits.map(({ tool: { name, domain, description, inputSchema }, score }) => ({
    name,
    domain,
    description,
    arguments: signatureOf(inputSchema),
    score,
  }));
  return { ...result, hits };
}

function eventsOf<Type extends keyof GatewayEvents>(
  store: Store,
  runId: string,
  type: Type,
): RunEvent<GatewayEvents[Type]>[] {
  return store.runs.events<GatewayEvents[Type]>(runId, { type });
}

function catalogueBlob(store: Store, runId: string): string | undefined {
  store.runs.require(runId, 'gateway');
  return eventsOf(store, runId, 'catalogue').at(-1)?.data.blob;
}

function recordedTools(store: Store, blob: string | undefined): RecordedTool[] {
  return blob === undefined ? [] : (parseExactJson(store.blobs.text(blob)) as RecordedTool[]);
}

function offeredTools(store: Store, blob: string | undefined): RecordedTool[] {
  return recordedTools(store, blob).filter(({ state }) => state !== 'denied');
}

function inertTool({ domain, ownName, definition }: RecordedTool): CatalogueTool {
  const { name, description = '', inputSchema, ...details } = definition;
  const call = async () => errorResult('A recorded tool cannot be called.');
  return { name, description, inputSchema, details, domain, ownName, readOnly: false, call };
}
