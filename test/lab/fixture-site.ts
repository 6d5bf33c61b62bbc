import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { onTestFinished } from 'vitest';
import { mediaTypeOf } from '../../src/lab/site/media-types.js';

export type Routes = Record<string, string | ((response: ServerResponse, request: IncomingMessage) => unknown)>;

/** A server on loopback, closed when the test ends. `requests` holds each one's host and path. */
export async function loopbackSite(routes: Routes) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(`${request.headers.host}${request.url}`);
    const path = request.url!.split('?')[0]!;
    const route = routes[path];
    if (typeof route === 'function') return void route(response, request);
    const type = /\.\w+$/.test(path) ? mediaTypeOf(path) : 'text/html';
    response.writeHead(route === undefined ? 404 : 200, { 'content-type': `${type}; charset=utf-8` }).end(route);
  });
  const site = { origin: '', port: 0, requests, connections: 0 };
  server.on('connection', () => site.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  site.port = (server.address() as AddressInfo).port;
  site.origin = `http://127.0.0.1:${site.port}`;
  return site;
}

export const redirect = (location: string) => (response: ServerResponse) => response.writeHead(302, { location }).end();

const picture = (colour: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40"><rect width="80" height="40" rx="9" fill="${colour}"/></svg>`;
const HEAD = '<!doctype html><link rel="stylesheet" href="/css/site.css?v=3">';

/** Several pages, with the ways in which real sites refer to their assets. `/app` is built by a script. */
export const fixtureSite = () =>
  loopbackSite({
    '/': (response, { headers }) =>
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'content-encoding': 'gzip' }).end(
        gzipSync(`${HEAD}<h1>Harbour — café</h1><img src="http://${headers.host}/img/logo.svg">
<img srcset="/img/red.svg 1x, /img/large.svg 2x"><div class="box" style="background: url('img/red.svg')"></div>
<a href="/guide">Guide</a> <a href="news.php?id=7#top">News</a> <a href="/app">App</a>
<form action="/login" method="post"><input name="user"><button>Sign in</button></form>`),
      ),
    '/guide': redirect('/guide/'),
    '/guide/': `${HEAD}<base href="/img/"><style>@import "../css/extra.css"; h2::after { content: "url(x)" }</style>
<h2>Guide</h2><img src="图%20片.svg"><div class="box wide"></div><a href="/">Home</a>`,
    '/news.php': (response) =>
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(iconv.encode(`${HEAD}<meta charset="gbk"><h1>新闻 News</h1>`, 'gbk')),
    '/app': `${HEAD}<div id="root"></div><x-card></x-card><script src="/app.js"></script>`,
    '/app.js': `document.head.appendChild(document.createElement('style')).sheet.insertRule('li { color: #b04 }');
document.querySelector('x-card').attachShadow({ mode: 'open' }).innerHTML = '<b>Card</b><img src="/img/red.svg">';
fetch('/items.json').then((reply) => reply.json()).then((items) => {
  root.innerHTML = items.map((item) => '<li>' + item).join('') + '<img src="/img/logo.svg">';
});`,
    '/items.json': '["Ropes", "Sails"]',
    '/css/site.css': '@import url(colours.css); .box { width: 160px; height: 40px } body { font: 18px serif; } }',
    '/css/colours.css':
      '@import "site.css?v=3"; h1 { color: #157; background: url("../img/logo.svg") right no-repeat }',
    '/css/extra.css': '.wide { background: image-set("../img/red.svg" 1x) }',
    '/img/logo.svg': picture('#157'),
    '/img/red.svg': picture('#c33'),
    '/img/large.svg': picture('#c33'),
    '/img/%E5%9B%BE%20%E7%89%87.svg': picture('#393'),
  });
