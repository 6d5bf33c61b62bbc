import { ProbativeError } from '../core/errors.js';
import type { Store } from '../store/store.js';
import type { HttpTarget } from '../tools/target.js';
import { Credentials } from '../tools/upstream/credentials.js';
import { signIn } from '../tools/upstream/sign-in.js';
import { type GatewaySources, loadSources } from './gateway.js';

/** Resolves when the user has signed in on the page given to `show`. A running gateway picks the tokens up. */
export async function signInToServer(
  store: Store,
  sources: GatewaySources,
  name: string,
  show: (page: URL) => void,
): Promise<void> {
  await signIn(await httpTargetOf(store, sources, name), store.home, show);
}

/** Forgets a server's tokens. Returns whether there were any. */
export async function signOutOfServer(store: Store, sources: GatewaySources, name: string): Promise<boolean> {
  return new Credentials(await httpTargetOf(store, sources, name), store.home).signOut();
}

async function httpTargetOf(store: Store, sources: GatewaySources, name: string): Promise<HttpTarget> {
  const { servers } = (await loadSources(store, sources)).config;
  const target = servers.find((server) => server.name === name)?.target;
  if (target && 'url' in target) return target;
  if (target?.kind === 'unusable') throw new ProbativeError('bad_server', `${name} cannot be used.`, target.reason);
  const choices = servers.filter((server) => 'url' in server.target).map((server) => server.name);
  const fix = choices.length > 0 ? `Use one of: ${choices.join(', ')}.` : 'Only a server with a "url" has a sign-in.';
  throw new ProbativeError('unknown_server', `The config has no HTTP server named ${name}.`, fix);
}
