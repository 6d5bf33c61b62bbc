import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { Duplex } from 'node:stream';
import { addressOf, basicCredentials, openTunnel, proxyFor } from '../../core/proxy.js';

const HOP_BY_HOP = new Set(['connection', 'keep-alive', 'proxy-connection', 'proxy-authorization', 'expect', 'host']);

/** Raw headers, in their order and letter case, without those that concern only one connection. */
export function endToEndHeaders(raw: string[], alsoDropped?: string): string[] {
  return raw.filter((_value, index) => {
    const name = raw[index - (index % 2)]?.toLowerCase() ?? '';
    return !HOP_BY_HOP.has(name) && name !== alsoDropped;
  });
}

/** Reaches https upstreams through the user's `HTTPS_PROXY`, as the client would have. */
class TunnelAgent extends https.Agent {
  constructor(private readonly proxy: string) {
    super({ keepAlive: true });
  }

  override createConnection(
    { host, port }: https.RequestOptions,
    done?: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    const fail = done as ((error: Error) => void) | undefined;
    openTunnel(this.proxy, host ?? '', port ?? 443).then((socket) => done?.(null, socket), fail);
    return undefined;
  }
}

/** The connections to upstreams. */
export class Outbound {
  private readonly plain = new http.Agent({ keepAlive: true, timeout: 4_000 });
  private readonly secure = new https.Agent({ keepAlive: true, timeout: 4_000 });
  private tunnel?: TunnelAgent;

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  open(base: URL, path: string, from: IncomingMessage, extraHeaders: string[] = []): ClientRequest {
    const headers = ['Host', base.host, ...endToEndHeaders(from.rawHeaders), ...extraHeaders];
    if (base.username && !from.headers.authorization) headers.push('Authorization', basicCredentials(base));
    const { hostname, port } = addressOf(base);
    const options = { hostname, port, path, method: from.method, headers };
    if (base.protocol === 'http:') return http.request({ ...options, agent: this.plain });
    const proxy = proxyFor(base, this.env);
    if (proxy) this.tunnel ??= new TunnelAgent(proxy);
    return https.request({ ...options, agent: proxy ? this.tunnel : this.secure });
  }

  close(): void {
    for (const agent of [this.plain, this.secure, this.tunnel]) agent?.destroy();
  }
}
