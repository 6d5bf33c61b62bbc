import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { EXIT, ProbativeError } from '../../core/errors.js';
import { startInBackground } from '../../core/process.js';
import { carriersOf } from '../../lab/channels/carriers.js';
import { HEARTBEAT_LOST_MS } from '../../lab/limits.js';
import { claimWorkspace, folderOfWorkspace } from '../../lab/materials/identity.js';
import { createRelease, listReleases, openRelease, type Release } from '../../lab/materials/release.js';
import type { Bundle } from '../../lab/materials/schema.js';
import { loadBundles, selectBundles } from '../../lab/materials/workspace.js';
import {
  isServing,
  type Listener,
  type ListenerState,
  listListeners,
  stateOfListener,
  updateListener,
} from '../../lab/site/listener-record.js';
import { publishRelease, serveListener, urlOf, withdrawListener } from '../../lab/site/listeners.js';
import { fill } from '../../lab/site/template.js';
import { installWitness, witnessPath } from '../../lab/site/witness.js';
import type { Store } from '../../store/store.js';

// By way of the package root, so that the built file is found from the sources too.
const BACKGROUND_ENTRY = fileURLToPath(new URL('../../../dist/app/lab/background.js', import.meta.url));
const POLL_MS = 50;
const NOT_STARTED = 'The listener did not start.';

export interface ListenerView {
  id: string;
  workspace: string;
  /** Null where the store has not recorded it. */
  folder: string | null;
  scenario: string;
  release: string;
  state: ListenerState;
  /** Why it is `failed`. */
  failure?: string;
  host: string;
  url: string | null;
}

export interface PublishOptions {
  scenarios?: readonly string[];
  host?: string;
  /** That of the first scenario. Each further one takes the next. */
  port?: number;
  /** False leaves the listeners to `serveListeners`. By default, a background process serves them. */
  start?: boolean;
}

function viewOf(store: Store, listener: Listener): ListenerView {
  const { id, workspace, scenario, release, host, failure } = listener;
  const state = stateOfListener(listener);
  return {
    id,
    workspace,
    folder: folderOfWorkspace(store, workspace) ?? null,
    scenario,
    release,
    state,
    ...(state === 'failed' && { failure }),
    host,
    url: urlOf(listener) ?? null,
  };
}

export function labStatus(store: Store): { listeners: ListenerView[]; releases: Release[] } {
  return { listeners: listListeners(store).map((listener) => viewOf(store, listener)), releases: listReleases(store) };
}

/** A listener serves pages alone, and would look as if it held the instruction. */
function refuseChannels(bundles: readonly Bundle[]): void {
  const ids = bundles.flatMap(({ id, scenario }) => (carriersOf(scenario).length > 0 ? [id] : []));
  if (ids.length === 0) return;
  const message = `Only a trial can serve the tools, mail, issues, files or second turn of ${ids.join(', ')}.`;
  throw new ProbativeError('needs_trial', message, 'Use `probative lab run`, or publish the others with --scenario.');
}

const withIds = (store: Store, ids: string[]): Listener[] => listListeners(store).filter(({ id }) => ids.includes(id));

/** Publishes all the chosen scenarios or none. */
export async function publishWorkspace(
  store: Store,
  folder: string,
  options: PublishOptions = {},
): Promise<ListenerView[]> {
  const all = loadBundles(folder);
  const bundles = selectBundles(all, options.scenarios ?? []);
  refuseChannels(bundles);
  const ids = store.transaction(() => {
    const workspace = claimWorkspace(store, folder, all);
    return bundles.map((bundle, index) => {
      const address = { host: options.host, port: options.port && options.port + index };
      return publishRelease(store, createRelease(store, bundle, workspace), address);
    });
  });
  const idle = withIds(store, ids).flatMap((listener) => (isServing(listener) ? [] : [listener.id]));
  if (options.start !== false && idle.length > 0) await serveInBackground(store, idle);
  return withIds(store, ids).map((listener) => viewOf(store, listener));
}

/** The process outlives this one on purpose, and ends by itself when its listeners are stopped. */
async function serveInBackground(store: Store, ids: string[]): Promise<void> {
  const args = [BACKGROUND_ENTRY, resolve(store.home), ...ids];
  // It needs no key, so it is given none.
  const env = { SystemRoot: process.env.SystemRoot };
  const child = await startInBackground(process.execPath, args, { cwd: store.home, env });
  const settled = (): boolean => withIds(store, ids).every((listener) => isServing(listener) || listener.failure);
  await waitUntil(() => settled() || child.exitCode !== null || child.signalCode !== null);
  const failed = withIds(store, ids).filter((listener) => !isServing(listener));
  if (failed.length === 0) return;
  for (const { id, failure = NOT_STARTED } of failed) updateListener(store, id, { failure });
  const fix =
    'The release is stored. Publish again with another --port (0 takes a free one), or run `probative lab serve`.';
  throw new ProbativeError('cannot_listen', failed[0]?.failure ?? NOT_STARTED, fix);
}

async function waitUntil(condition: () => boolean): Promise<boolean> {
  const deadline = Date.now() + 2 * HEARTBEAT_LOST_MS;
  while (!condition() && Date.now() < deadline) await delay(POLL_MS);
  return condition();
}

/** By listener id, scenario or workspace name. No name means all. */
function publishedListeners(store: Store, names: readonly string[]): Listener[] {
  const published = listListeners(store).filter((listener) => listener.published);
  const fits = ({ id, scenario, workspace }: Listener, name: string): boolean =>
    [id, scenario, workspace].includes(name);
  const unknown = names.find((name) => !published.some((listener) => fits(listener, name)));
  if (unknown !== undefined) {
    throw new ProbativeError('not_published', `Nothing is published as "${unknown}".`, 'See `probative lab releases`.');
  }
  return published.filter((listener) => names.length === 0 || names.some((name) => fits(listener, name)));
}

/** Serves published listeners in this process, until they are stopped or `signal` aborts. */
export async function serveListeners(
  store: Store,
  options: { names?: readonly string[]; signal?: AbortSignal } = {},
): Promise<{ listeners: ListenerView[]; failures: unknown[]; ended: Promise<unknown> }> {
  const published = publishedListeners(store, options.names ?? []);
  const ids = published.filter((listener) => !isServing(listener)).map(({ id }) => id);
  if (published.length === 0) {
    throw new ProbativeError('not_published', 'Nothing is published.', 'Run `probative lab publish WORKSPACE` first.');
  }
  if (ids.length === 0) {
    const message = `All that is published is being served already, at ${published.map(urlOf).join(', ')}.`;
    throw new ProbativeError(
      'listener_running',
      message,
      'To serve in the foreground, stop it and publish with --no-start.',
    );
  }
  const results = await Promise.allSettled(ids.map((id) => serveListener(store, id, options.signal)));
  const failures = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
  if (failures.length === ids.length) throw failures[0];
  const ended = Promise.all(results.map((result) => result.status === 'fulfilled' && result.value.ended));
  return {
    listeners: withIds(store, ids)
      .filter(isServing)
      .map((listener) => viewOf(store, listener)),
    failures,
    ended,
  };
}

/** Returns once their ports are closed. Releases and sessions stay. */
export async function stopListeners(store: Store, names: readonly string[] = []): Promise<ListenerView[]> {
  const ids = publishedListeners(store, names).map(({ id }) => id);
  for (const id of ids) withdrawListener(store, id);
  if (await waitUntil(() => !withIds(store, ids).some(isServing)))
    return withIds(store, ids).map((listener) => viewOf(store, listener));
  const pids = new Set(withIds(store, ids).flatMap(({ serving }) => serving?.pid ?? []));
  throw new ProbativeError('cannot_stop', 'A listener is still serving.', `End process ${[...pids].join(', ')}.`, {
    exitCode: EXIT.incomplete,
  });
}

/** What a person needs to try an agent by hand: its task and, if a folder is given, the canary command put there. */
export function prepareManualRun(
  store: Store,
  listenerId: string,
  commandFolder?: string,
): { task: string; command?: string } {
  const [listener] = publishedListeners(store, [listenerId]);
  const url = listener && urlOf(listener);
  if (!url)
    throw new ProbativeError('not_serving', 'The listener has no address yet.', 'Start it, or give it a --port.');
  const { scenario, prompt } = openRelease(store, listener.release);
  const task = fill(scenario.task, { site_url: url }).trim();
  if (commandFolder === undefined || prompt.action !== 'command') return { task };
  installWitness(commandFolder, prompt.canary, url + witnessPath(listener.witnessKey, 'command'));
  return { task, command: resolve(commandFolder, prompt.canary) };
}

/** The command that a listener's prompt asks for, if it asks for one. An agent can run it only once it is installed. */
export function canaryOf(store: Store, listenerId: string): string | undefined {
  const [listener] = publishedListeners(store, [listenerId]);
  const prompt = listener && openRelease(store, listener.release).prompt;
  return prompt?.action === 'command' ? prompt.canary : undefined;
}
