import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { auth, extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import { messageOf, ProbativeError } from '../../core/errors.js';
import { LOOPBACK, listenOn, stopListening } from '../../core/listening.js';
import { fetchByProxy } from '../../core/proxy.js';
import { PROBE_TIMEOUT_MS, SIGN_IN_TIMEOUT_MS } from '../limits.js';
import type { HttpTarget } from '../target.js';
import { Credentials } from './credentials.js';

/**
 * OAuth with PKCE: `show` gets the page for the user to open, and a loopback listener takes the reply.
 * It does not wait for a 401, because many servers list their tools freely and ask only when one is called.
 */
export async function signIn(target: HttpTarget, home: string, show: (page: URL) => void): Promise<void> {
  const state = randomBytes(24).toString('base64url');
  const listener = createServer((request, response) => {
    const reply = new URLSearchParams(request.url?.split('?').slice(1).join('?'));
    const ours = reply.get('state') === state;
    response.writeHead(ours ? 200 : 400, { 'content-type': 'text/plain', connection: 'close' });
    response.end(
      ours ? 'You can close this page and return to the terminal.' : 'This is not the sign-in in progress.',
      () => {
        if (ours) listener.emit('reply', reply);
      },
    );
  });
  try {
    const port = await listenOn(listener, target.oauth.callbackPort ?? 0);
    const credentials = new Credentials(target, home);
    const replied = once(listener, 'reply', { signal: AbortSignal.timeout(SIGN_IN_TIMEOUT_MS) });
    replied.catch(() => {});
    const challenge = await challengeOf(target);
    const scope = credentials.scopeWith(target.oauth.scope ?? challenge.scope);
    credentials.beginSignIn(`http://${LOOPBACK}:${port}/callback`, state, scope, show);
    const options = {
      serverUrl: target.url,
      resourceMetadataUrl: challenge.resourceMetadataUrl,
      scope,
      fetchFn: fetchByProxy,
    };
    await auth(credentials, options);
    const [reply] = (await replied.catch(() => {
      throw new Error(`nobody signed in within ${SIGN_IN_TIMEOUT_MS / 60_000} minutes`);
    })) as [URLSearchParams];
    const authorizationCode = reply.get('code');
    if (!authorizationCode) throw new Error(`the server answered ${reply.get('error') ?? 'without a code'}`);
    await auth(credentials, { ...options, authorizationCode, iss: reply.get('iss') ?? undefined });
  } catch (error) {
    const fix =
      'Try again. If the server registers no clients, set "oauth": {"clientId": …, "callbackPort": …} for it.';
    throw new ProbativeError('sign_in_failed', `Signing in failed: ${messageOf(error)}`, fix, { cause: error });
  } finally {
    await stopListening(listener);
  }
}

async function challengeOf({ kind, url, headers }: HttpTarget): Promise<{ resourceMetadataUrl?: URL; scope?: string }> {
  const response = await fetchByProxy(url, {
    headers: { ...headers, 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    signal: AbortSignal.timeout(PROBE_TIMEOUT_MS),
    redirect: 'manual',
    ...(kind === 'http' && { method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }) }),
  });
  await response.body?.cancel();
  return extractWWWAuthenticateParams(response);
}
