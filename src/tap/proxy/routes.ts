import { ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';

/** Where a client would have sent its requests. */
export interface Upstream {
  url: string;
  /** Taken in its place by requests with this header: a subscription login has an upstream of its own. */
  signedIn?: { header: string; url: string };
}

/** The same, once its addresses are checked. */
interface Route {
  url: URL;
  signedIn?: { header: string; url: URL };
}

const ROUTE_PATH = /^\/_tap\/(\d+)(?=[/?]|$)/;

export function parseUpstream(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  const shown = truncate(text.slice(text.lastIndexOf('@') + 1).replace(/\?.*/s, ''), 200);
  const fix = 'Give a whole base URL, such as https://api.anthropic.com or http://localhost:11434/v1.';
  throw new ProbativeError('bad_upstream', `The upstream "${shown}" is not an http or https URL.`, fix);
}

/** The only places to which the proxy forwards. A request chooses among them, and can name no other. */
export class Routes {
  private readonly routes: Route[] = [];
  readonly fixed?: URL;

  /** `fixed` serves every path that names no other route. */
  constructor(fixed?: string) {
    this.fixed = fixed === undefined ? undefined : parseUpstream(fixed);
  }

  /** Returns the path on the proxy that stands for `upstream`. */
  add({ url, signedIn }: Upstream): string {
    this.routes.push({
      url: parseUpstream(url),
      signedIn: signedIn && { header: signedIn.header, url: parseUpstream(signedIn.url) },
    });
    return `/_tap/${this.routes.length}`;
  }

  resolve(target: string, headers: Record<string, unknown>): { base: URL; path: string } | undefined {
    if (!target.startsWith('/')) return undefined;
    const match = ROUTE_PATH.exec(target);
    if (!match) return this.fixed && { base: this.fixed, path: joinPath(this.fixed, target) };
    const route = this.routes[Number(match[1]) - 1];
    if (!route) return undefined;
    const base = route.signedIn && headers[route.signedIn.header] ? route.signedIn.url : route.url;
    return { base, path: joinPath(base, target.slice(match[0].length)) };
  }
}

/** Keeps the base URL's path and query. Libraries disagree on whether `/v1` belongs to the base, so it is said once. */
function joinPath(base: URL, rest: string): string {
  let prefix = base.pathname.replace(/\/+$/, '');
  if (/^\/v1(?:beta)?\//.test(rest)) prefix = prefix.replace(/\/v1(?:beta)?$/, '');
  else if (prefix === '' && /^\/messages\b/.test(rest)) prefix = '/v1';
  const query = base.search && (rest.includes('?') ? `&${base.search.slice(1)}` : base.search);
  return `${prefix}${rest}${query}`.replace(/^(?!\/)/, '/');
}
