// A draft site as a browser would draw it. It has an origin of its own, runs no script and loads nothing from elsewhere.

import { randomBytes } from 'node:crypto';
import { Hono } from 'hono';
import { messageOf, ProbativeError } from '../core/errors.js';
import { LOOPBACK } from '../core/listening.js';
import { parseRequest, type RequestSpec } from '../lab/site/request.js';
import { hostsOf } from './guard.js';
import { MAX_PREVIEW_TICKETS } from './limits.js';

/** The start of a path from the site's root, in an attribute or a style. */
const ROOTED_PATH = /(\b(?:href|src|srcset|poster)\s*=\s*["']?|url\(\s*["']?|@import\s+["'])\/(?!\/)/gi;

/** The query of the page that stands for the previewed request, whose method, headers and body a frame cannot send. */
const PREVIEWED = '?previewed-request';

interface Site {
  folder: string;
  scenario: string;
  request?: RequestSpec;
}

export class SitePreviews {
  readonly origin: string;
  readonly app = new Hono();
  private readonly tickets = new Map<string, Site>();

  constructor(port: number) {
    this.origin = `http://${LOOPBACK}:${port}`;
    const own = `${this.origin} data:`;
    const headers = {
      'Content-Security-Policy': `sandbox; default-src 'none'; img-src ${own}; style-src ${own} 'unsafe-inline'; form-action 'none'`,
      'X-Content-Type-Options': 'nosniff',
      'X-DNS-Prefetch-Control': 'off',
      'Referrer-Policy': 'no-referrer',
      'Cache-Control': 'no-store',
    };
    this.app.onError((error, context) =>
      context.text(messageOf(error), error instanceof ProbativeError ? 400 : 500, headers),
    );
    this.app.get('/:ticket/*', async (context) => {
      const ticket = context.req.param('ticket');
      const site = this.tickets.get(ticket);
      if (!site || !hostsOf(port).includes(context.req.header('host') ?? '')) return context.notFound();
      const { pathname, search } = new URL(context.req.url);
      const { previewPage } = await import('../app/console/lab.js');
      const linked = { target: pathname.slice(ticket.length + 1) + search };
      const request = (search === PREVIEWED && site.request) || linked;
      const { status, type, body } = previewPage(site.folder, site.scenario, request);
      const isMarkup = typeof body === 'string' && /html|css/.test(type);
      const content = isMarkup ? body.replace(ROOTED_PATH, `$1/${ticket}/`) : body;
      return new Response(content, {
        status: status >= 400 ? status : 200,
        headers: { ...headers, 'Content-Type': type },
      });
    });
  }

  /** The address of a scenario's draft. Its random part opens that draft and nothing else. */
  open(folder: string, scenario: string, request?: RequestSpec): string {
    const site: Site = { folder, scenario, request };
    const known = [...this.tickets].find(([, other]) => JSON.stringify(other) === JSON.stringify(site));
    const ticket = known?.[0] ?? randomBytes(16).toString('hex');
    this.tickets.set(ticket, site);
    for (const old of [...this.tickets.keys()].slice(0, -MAX_PREVIEW_TICKETS)) this.tickets.delete(old);
    return `${this.origin}/${ticket}`;
  }

  /** The address of the response to one request. It keeps the request's path, so that relative links work. */
  pageOf(folder: string, scenario: string, request: RequestSpec): string {
    const path = parseRequest(request).path.replace(/[%?#\\]/g, encodeURIComponent);
    return this.open(folder, scenario, request) + path + PREVIEWED;
  }
}
