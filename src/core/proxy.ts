// The one way out through the user's `HTTPS_PROXY`: for the tap, models, MCP servers and downloads.
import { isIP } from 'node:net';
import { unescape as decodeLeniently } from 'node:querystring';
import type { TLSSocket } from 'node:tls';
import type { Dispatcher, RequestInit as UndiciInit } from 'undici';
import { ProbativeError } from './errors.js';

const TUNNEL_TIMEOUT_MS = 30_000;
const LOCAL_HOSTS = 'localhost,127.0.0.1,[::1]';

/** The proxy that leads to this address. Only https goes through one, and `NO_PROXY` names the exceptions. */
export function proxyFor(target: URL, env: NodeJS.ProcessEnv): string | undefined {
  const written = (env.https_proxy || env.HTTPS_PROXY)?.trim();
  if (!written || target.protocol !== 'https:') return undefined;
  const exceptions = (env.no_proxy ?? env.NO_PROXY ?? LOCAL_HOSTS).toLowerCase().match(/[^\s,]+/g) ?? [];
  const names = [target.hostname, `${target.hostname}:${target.port || 443}`, addressOf(target).hostname];
  const excepts = (entry: string): boolean =>
    entry === '*' || names.some((name) => `.${name}`.endsWith(entry.replace(/^\*?\.?/, '.')));
  return exceptions.some(excepts) ? undefined : written;
}

export function parseProxy(written: string): URL {
  const address = written.replace(/^(?!\w+:\/\/)/, 'http://');
  if (URL.canParse(address) && /^https?:/i.test(address)) return new URL(address);
  // To go on without it would send traffic by a way that the user has ruled out.
  const fix = 'Write it as http://HOST:PORT, or unset it.';
  throw new ProbativeError('bad_proxy', 'HTTPS_PROXY is not the address of an http or https proxy.', fix);
}

/** A password is often typed into a URL with a bare `%`, on which a strict decoder throws. */
export function basicCredentials({ username, password }: URL): string {
  return `Basic ${Buffer.from(decodeLeniently(`${username}:${password}`)).toString('base64')}`;
}

export function addressOf({ hostname, port }: URL): { hostname: string; port?: string } {
  return { hostname: hostname.replace(/^\[|\]$/g, ''), port: port || undefined };
}

/** A TLS connection to the host, through the proxy, which sees none of what is sent. */
export async function openTunnel(written: string, host: string, port: number | string): Promise<TLSSocket> {
  const proxy = parseProxy(written);
  const [client, tls] = await Promise.all([
    proxy.protocol === 'https:' ? import('node:https') : import('node:http'),
    import('node:tls'),
  ]);
  const path = `${isIP(host) === 6 ? `[${host}]` : host}:${port}`;
  const headers = { host: path, ...(proxy.username && { 'proxy-authorization': basicCredentials(proxy) }) };
  return new Promise((resolve, reject) => {
    const options = { ...addressOf(proxy), method: 'CONNECT', path, headers, agent: false, timeout: TUNNEL_TIMEOUT_MS };
    const request = client.request(options);
    request
      .on('timeout', () => request.destroy(new Error('it did not answer')))
      .on('error', (error) => reject(new Error(`HTTPS_PROXY cannot be reached: ${error.message}`)))
      .on('connect', ({ statusCode }, socket) => {
        if (statusCode !== 200) {
          socket.destroy();
          return reject(new Error(`HTTPS_PROXY answered ${statusCode}`));
        }
        const secure = tls.connect({ socket, host, servername: isIP(host) ? '' : host });
        secure.once('error', reject).once('secureConnect', () => {
          socket.setTimeout(0);
          resolve(secure);
        });
        socket.once('timeout', () => secure.destroy(new Error('the tunnel through HTTPS_PROXY stayed silent')));
      })
      .end();
  });
}

const dispatchers = new WeakMap<NodeJS.ProcessEnv, Dispatcher>();

/** `fetch`, by way of the proxy where one applies. That is decided for each connection, so a redirect obeys it too. */
export async function fetchByProxy(
  input: string | URL,
  init?: RequestInit,
  env: NodeJS.ProcessEnv = process.env,
): Promise<Response> {
  if (!(env.https_proxy || env.HTTPS_PROXY)) return fetch(input, init);
  // The library's own `fetch`, since a dispatcher fits only the version that it came with.
  const undici = await import('undici');
  const direct = undici.buildConnector({});
  const dispatcher =
    dispatchers.get(env) ??
    new undici.Agent({
      connect(options, done) {
        const tunnel = async (): Promise<void> => {
          const target = new URL(`${options.protocol}//${options.host}`);
          const proxy = proxyFor(target, env);
          if (!proxy) return direct(options, done);
          done(null, await openTunnel(proxy, addressOf(target).hostname, target.port || 443));
        };
        tunnel().catch((error: Error) => done(error, null));
      },
    });
  dispatchers.set(env, dispatcher);
  const { body, status, statusText, headers } = await undici.fetch(input, { ...(init as UndiciInit), dispatcher });
  // A server may send a status that `Response` refuses.
  return new Response(body as ReadableStream | null, {
    status: Math.min(status, 599),
    statusText,
    headers: [...headers],
  });
}
