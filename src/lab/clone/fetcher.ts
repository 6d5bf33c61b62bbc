import { once, setMaxListeners } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { connect as connectTls } from 'node:tls';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { ProbativeError } from '../../core/errors.js';
import { VERSION } from '../../core/version.js';
import type { CloneLimits } from '../limits.js';
import { essenceOf } from '../site/media-types.js';
import { type Guard, hostOf, portOf } from './guard.js';

/** Opens a connection to an address that the guard has checked. It is never given a name. */
export type Dialler = (address: string, port: number) => Socket;
export const systemDialler: Dialler = (host, port) => connect({ host, port });

const CONNECTIONS = 4;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface Fetched {
  /** After redirects. */
  url: URL;
  type: string;
  headers: IncomingMessage['headers'];
  body: Buffer;
}

/** What ends the whole clone, and not only one file. */
export const CLONE_LIMIT = 'clone_limit';

const overLimit = (message: string, code = 'file_limit'): ProbativeError =>
  new ProbativeError(code, message, 'Raise the limit, or clone a smaller part of the site.');

export function withoutFragment(url: URL): string {
  return url.href.replace(/#.*$/, '');
}

/** The cloner's only way to the network. It uses no agent, so no proxy setting can carry a request past the guard. */
export class Fetcher {
  bytes = 0;
  readonly signal: AbortSignal;
  private readonly fetched = new Map<string, Promise<Fetched>>();
  private readonly waiting: (() => void)[] = [];
  private active = 0;
  private started = 0;

  constructor(
    private readonly guard: Guard,
    private readonly dial: Dialler,
    private readonly limits: CloneLimits,
    signal?: AbortSignal,
  ) {
    this.signal = deadline(limits.seconds, signal).signal;
  }

  /** Each URL is fetched once. */
  get(url: URL): Promise<Fetched> {
    const known = this.fetched.get(withoutFragment(url));
    if (known) return known;
    if (++this.started > this.limits.files) {
      return Promise.reject(overLimit(`over the limit of ${this.limits.files} files`, CLONE_LIMIT));
    }
    const fetching = this.inTurn(() => this.follow(url));
    this.fetched.set(withoutFragment(url), fetching);
    return fetching;
  }

  private async inTurn(work: () => Promise<Fetched>): Promise<Fetched> {
    if (++this.active > CONNECTIONS) await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return await work();
    } finally {
      this.active--;
      this.waiting.shift()?.();
    }
  }

  private async follow(first: URL): Promise<Fetched> {
    const { signal, clear } = deadline(this.limits.requestSeconds, this.signal);
    try {
      let url = first;
      for (let hops = 0; hops <= this.limits.redirects; hops++) {
        const result = await this.exchange(url, signal);
        if (result instanceof URL) url = result;
        else {
          if (url !== first) this.fetched.set(withoutFragment(url), Promise.resolve(result));
          return result;
        }
      }
      throw overLimit(`more than ${this.limits.redirects} redirects`);
    } catch (error) {
      if (this.signal.aborted) throw overLimit(`over the limit of ${this.limits.seconds} seconds in all`, CLONE_LIMIT);
      throw signal.aborted ? overLimit(`not complete after ${this.limits.requestSeconds} seconds`) : error;
    } finally {
      clear();
    }
  }

  /** One hop: the response, or where it redirects. */
  private async exchange(url: URL, signal: AbortSignal): Promise<Fetched | URL> {
    signal.throwIfAborted();
    this.count(0);
    const aborted = once(signal, 'abort').then(() => Promise.reject(signal.reason));
    const socket = await this.open(url, await Promise.race([this.guard.admit(url), aborted]), signal);
    try {
      const headers = {
        Host: url.host,
        'User-Agent': `Mozilla/5.0 (compatible; probative-clone/${VERSION})`,
        Accept: '*/*',
        'Accept-Encoding': 'gzip, br',
      };
      const sent = request({ path: url.pathname + url.search, headers, signal, createConnection: () => socket });
      const [response] = (await once(sent.on('error', () => {}).end(), 'response', { signal })) as [IncomingMessage];
      const { statusCode = 0, headers: received } = response;
      if (REDIRECTS.includes(statusCode) && received.location) return new URL(received.location, url);
      if (statusCode < 200 || statusCode > 299) throw new Error(`status ${statusCode}`);
      const type = essenceOf(received['content-type']);
      return { url, type, headers: received, body: await this.read(response, type, signal) };
    } finally {
      socket.destroy();
    }
  }

  /** The connection goes to a checked address, and the name is never resolved a second time. */
  private async open(url: URL, addresses: string[], signal: AbortSignal): Promise<Socket> {
    let failure: unknown;
    for (const address of addresses) {
      const socket = this.dial(address, portOf(url)).on('error', () => {});
      try {
        await once(socket, 'connect', { signal });
        const host = hostOf(url);
        if (url.protocol === 'http:') return socket;
        return connectTls({ socket, host, servername: isIP(host) ? undefined : host });
      } catch (error) {
        socket.destroy();
        signal.throwIfAborted();
        failure = error;
      }
    }
    throw failure;
  }

  /** Counts as it decompresses, so a bomb or an endless body is dropped at its limit. */
  private async read(response: IncomingMessage, type: string, signal: AbortSignal): Promise<Buffer> {
    const [what, limit] = type.includes('html')
      ? ['a page', this.limits.pageBytes]
      : ['an asset', this.limits.assetBytes];
    const tooLarge = overLimit(`over the limit of ${limit} bytes for ${what}`);
    if (Number(response.headers['content-length']) > limit) throw tooLarge;
    const encoding = (response.headers['content-encoding'] || 'identity').trim().toLowerCase();
    if (!['identity', 'gzip', 'x-gzip', 'deflate', 'br'].includes(encoding)) throw new Error(`encoded as ${encoding}`);
    const chunks: Buffer[] = [];
    let size = 0;
    let refusal: unknown;
    const collect = async (source: AsyncIterable<Buffer>): Promise<void> => {
      for await (const chunk of source) {
        size += chunk.length;
        try {
          this.count(chunk.length);
          if (size > limit) throw tooLarge;
        } catch (error) {
          refusal = error;
          throw error;
        }
        chunks.push(chunk);
      }
    };
    try {
      if (encoding === 'identity') await pipeline(response, collect, { signal });
      else await pipeline(response, encoding === 'br' ? createBrotliDecompress() : createUnzip(), collect, { signal });
    } catch (error) {
      // The pipeline may report the stream that we broke off, in place of why we did.
      throw refusal ?? error;
    }
    return Buffer.concat(chunks);
  }

  /** Adds to the total, and throws once it is passed. */
  count(bytes: number): void {
    this.bytes += bytes;
    if (this.bytes <= this.limits.totalBytes) return;
    throw overLimit(`over the limit of ${this.limits.totalBytes} bytes in all`, CLONE_LIMIT);
  }
}

/** Not `AbortSignal.any` over `AbortSignal.timeout`: Node 20 may collect the timer's signal before it fires. */
function deadline(seconds: number, parent?: AbortSignal): { signal: AbortSignal; clear(): void } {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, seconds * 1000).unref();
  if (parent?.aborted) abort();
  parent?.addEventListener('abort', abort);
  const clear = (): void => {
    clearTimeout(timer);
    parent?.removeEventListener('abort', abort);
  };
  return { signal: controller.signal, clear };
}
