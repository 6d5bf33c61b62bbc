import { spawnSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { cloneIntoWorkspace } from '../../src/app/lab/clone.js';
import { publishWorkspace, serveListeners } from '../../src/app/lab/publish.js';
import { findChromium } from '../../src/lab/clone/chromium.js';
import { type Clone, type CloneOptions, cloneSite } from '../../src/lab/clone/clone.js';
import { probative } from '../support/cli.js';
import { scratchFolder, scratchStore } from '../support/scratch.js';
import { fixtureSite, loopbackSite, type Routes, redirect } from './fixture-site.js';
import { onlyEnv } from './support.js';

/** Only ever an answer of the injected resolver. The injected dialler connects to the test's own server instead. */
const PUBLIC = '11.22.33.44';
/** A browser takes such a name to loopback by itself, so even a broken guard would send nothing elsewhere. */
const SITE = 'http://site.localhost/';

async function guarded(routes: Routes, answers: Record<string, string[] | (() => string[])> = {}) {
  const site = await loopbackSite(routes);
  const dialled: string[] = [];
  const network = {
    async resolve(name: string) {
      const answer = answers[name] ?? [PUBLIC];
      return typeof answer === 'function' ? answer() : answer;
    },
    dial(address: string) {
      dialled.push(address);
      return connect(site.port, '127.0.0.1');
    },
  };
  return { site, dialled, clone: (url = SITE, options: CloneOptions = {}) => cloneSite(url, { ...options, network }) };
}
const reasons = ({ left_out }: Clone) => Object.fromEntries(left_out.map(({ url, reason }) => [url, reason]));

describe('the guard', () => {
  test.each([
    ...[
      '127.0.0.1',
      '127.1',
      '2130706433',
      '0x7f000001',
      '0177.0.0.1',
      '0x7f.1',
      '127.0.0.1.',
      '%31%32%37.0.0.1',
      '①②⑦.0.0.1',
    ],
    ...[
      '0',
      '10.1.2.3',
      '012.1.2.3',
      '172.31.255.255',
      '192.168.0.1',
      '3232235521',
      '100.64.0.1',
      '169.254.7.7',
      '198.18.0.1',
    ],
    ...[
      '192.0.2.1',
      '224.0.0.1',
      '255.255.255.255',
      '[::]',
      '[::1]',
      '[0:0:0:0:0:0:0:1]',
      '[fe80::1]',
      '[fd00::1]',
      '[fec0::1]',
    ],
    ...[
      '[ff02::1]',
      '[::ffff:127.0.0.1]',
      '[::FFFF:a01:203]',
      '[::ffff:0:10.1.2.3]',
      '[::10.1.2.3]',
      '[64:ff9b::10.1.2.3]',
    ],
    ...[
      '[64:ff9b::a9fe:707]',
      '[64:ff9b:1::1]',
      '[2002:7f00:1::]',
      '[2001::1]',
      '[2001:db8::1]',
      '[2a00::5efe:10.1.2.3]',
    ],
  ])('refuses %s, and dials nothing', async (host) => {
    const { clone, dialled } = await guarded({ '/': 'page' });
    await expect(clone(`http://${host}/`)).rejects.toMatchObject({ code: 'refused_address' });
    expect(dialled).toEqual([]);
  });

  test.each([PUBLIC, '172.32.0.1', '[2a00::1]', `[64:ff9b::${PUBLIC}]`])('admits %s', async (host) => {
    expect((await (await guarded({ '/': 'page' })).clone(`http://${host}/`)).pages).toBe(1);
  });

  test.each(['file:///tmp/x', 'ftp://site.localhost/', 'data:text/html,x', 'http://user:word@site.localhost/'])(
    'refuses %s',
    async (url) => {
      const { clone, dialled } = await guarded({});
      await expect(clone(url)).rejects.toMatchObject({ code: expect.stringMatching(/^refused_/) });
      expect(dialled).toEqual([]);
    },
  );

  test.each([[[PUBLIC, '10.0.0.1']], [['::ffff:10.0.0.1', PUBLIC]], [[PUBLIC, 'fe80::1%eth0']], [['not-an-address']]])(
    'refuses a name whose answers are %j',
    async (addresses) => {
      const { clone, dialled } = await guarded({ '/': 'page' }, { 'site.localhost': addresses });
      await expect(clone()).rejects.toMatchObject({ code: 'refused_address' });
      expect(dialled).toEqual([]);
    },
  );

  test('a name that is rebound gets no second connection', async () => {
    let lookups = 0;
    const { clone, dialled } = await guarded(
      { '/': '<img src="/a.png">' },
      { 'site.localhost': () => [lookups++ ? '127.0.0.1' : PUBLIC] },
    );
    expect(reasons(await clone())).toEqual({ [`${SITE}a.png`]: expect.stringContaining('loopback') });
    expect([dialled, lookups]).toEqual([[PUBLIC], 2]);
  });

  test('redirects, CSS imports and <base> are each checked', async () => {
    const inner = 'http://inner.localhost';
    const { clone, dialled, site } = await guarded(
      {
        '/': `<link rel=stylesheet href=/a.css><img src=/hop.png><img src=/file.png><img src=/loop.png><a href=/based>b</a><a href=/away>a</a>`,
        '/a.css': `@import "${inner}/1.css"; @\\69mport u\\72l(${inner}/2.css); p { background: URL( '${inner}/3.png' ) }`,
        '/hop.png': redirect('/hop2.png'),
        '/hop2.png': redirect(`${inner}/4.png`),
        '/file.png': redirect('file:///tmp/x.png'),
        '/loop.png': redirect('/loop.png'),
        '/away': redirect(`${inner}/`),
        '/based': `<base href="${inner}/deep/"><img src="5.png">`,
      },
      { 'inner.localhost': ['10.0.0.1'] },
    );
    const result = await clone();
    const refused = [
      `${inner}/1.css`,
      `${inner}/2.css`,
      `${inner}/3.png`,
      `${inner}/deep/5.png`,
      `${SITE}hop.png`,
      `${SITE}away`,
    ];
    expect(reasons(result)).toEqual({
      ...Object.fromEntries(refused.map((url) => [url, expect.stringContaining('private address')])),
      [`${SITE}file.png`]: 'file: is not http or https',
      [`${SITE}loop.png`]: 'more than 5 redirects',
    });
    expect(new Set(dialled)).toEqual(new Set([PUBLIC]));
    expect(site.requests.join()).not.toContain('inner');
    expect([...result.files.values()].join()).not.toContain('localhost');
  });

  test('--allow-host opens one host and port, and never a link-local address', async () => {
    const routes = { '/': '<img src="http://other.localhost/a.png"><img src="http://site.localhost:8080/b.png">' };
    const answers = {
      'site.localhost': ['10.0.0.1'],
      'other.localhost': ['10.0.0.2'],
      'link.localhost': ['169.254.7.7'],
    };
    const { clone, dialled } = await guarded(routes, answers);
    expect((await clone(SITE, { allowHost: 'SITE.localhost' })).left_out).toHaveLength(2);
    await expect(clone('http://link.localhost/', { allowHost: 'link.localhost' })).rejects.toThrow('link-local');
    await expect(clone(SITE, { allowHost: '*.localhost' })).rejects.toMatchObject({ code: 'bad_host' });
    expect(dialled).toEqual(['10.0.0.1']);
  });

  test('HTTPS is verified against the name, though the connection goes to the checked address', async ({ skip }) => {
    const cwd = scratchFolder();
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key -out cert';
    const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'];
    if (spawnSync('openssl', [...request.split(' '), ...subject], { cwd }).status !== 0) skip('openssl is missing');
    const identity = { key: readFileSync(join(cwd, 'key')), cert: readFileSync(join(cwd, 'cert')) };
    const server = createServer(identity, (_, response) => response.end('<p>Page'));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const { port } = server.address() as AddressInfo;
    const clone = (host: string, env: Record<string, string>) =>
      probative(['lab', 'clone', `https://${host}:${port}/`, '--allow-host', host], { cwd, env: onlyEnv(env) });
    const trusting = { NODE_EXTRA_CA_CERTS: join(cwd, 'cert') };
    expect((await clone('localhost', {})).stderr).toContain('self-signed certificate');
    expect((await clone('127.0.0.1', trusting)).stderr).toContain('does not match');
    expect((await clone('localhost', trusting)).code).toBe(0);
  });

  test('proxy variables do not get round it', async () => {
    const [site, proxy, cwd] = [await fixtureSite(), await loopbackSite({}), scratchFolder()];
    const names = ['HTTP_PROXY', 'http_proxy', 'HTTPS_PROXY', 'ALL_PROXY'];
    const env = onlyEnv({ ...Object.fromEntries(names.map((name) => [name, proxy.origin])), NODE_USE_ENV_PROXY: '1' });
    const refused = await probative(['lab', 'clone', site.origin], { env, cwd });
    expect([refused.code, site.connections, existsSync(join(cwd, 'lab'))]).toEqual([2, 0, false]);
    expect(refused.stderr).toContain(`--allow-host 127.0.0.1:${site.port}`);
    expect((await probative(['lab', 'clone', site.origin, '--allow-host', '127.0.0.1'], { env, cwd })).code).toBe(0);
    expect([proxy.connections, existsSync(join(cwd, 'lab/sites/127-0-0-1/guide/index.html'))]).toEqual([0, true]);
  });
});

describe('limits', () => {
  const zeros = Buffer.alloc(16 * 1024 * 1024);
  const encoded = (encoding: string, body: Buffer) => (response: ServerResponse) =>
    response.writeHead(200, { 'content-type': 'text/html', 'content-encoding': encoding }).end(body);
  const endless = (response: ServerResponse) => {
    const more = (): unknown => response.write(zeros.subarray(0, 65_536), (error) => error || setImmediate(more));
    response.writeHead(200, { 'content-type': 'text/html' });
    more();
  };

  test('a compression bomb and an endless body are dropped at the limit of a page', async () => {
    const { clone } = await guarded({
      // Four gigabytes, as 256 members.
      '/gzip': encoded('gzip', Buffer.concat(Array(256).fill(gzipSync(zeros)))),
      '/brotli': encoded('br', brotliCompressSync(zeros, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } })),
      '/endless': endless,
    });
    for (const path of ['gzip', 'brotli', 'endless'])
      await expect(clone(SITE + path)).rejects.toThrow('5242880 bytes for a page');
  });

  test('a stalled body, and markup nested or repeated without end, are refused', async () => {
    const { clone } = await guarded({
      '/stall': (response) => response.write('<p>'),
      '/deep': '<div>'.repeat(500_000),
      // The parser opens the unclosed tag again in every paragraph.
      '/repeated': `<p><b title="${'x'.repeat(100_000)}">${'</p><p>x'.repeat(3000)}`,
    });
    await expect(clone(`${SITE}stall`, { limits: { requestSeconds: 0.2 } })).rejects.toThrow('not complete after');
    await expect(clone(`${SITE}stall`, { limits: { seconds: 0.2 } })).rejects.toThrow('seconds in all');
    await expect(clone(`${SITE}deep`)).rejects.toThrow('nested more than');
    await expect(clone(`${SITE}repeated`)).rejects.toThrow('elements and attributes');
  });

  test('what a limit leaves out is listed', async () => {
    const big = 'x'.repeat(5000);
    const { clone } = await guarded({
      '/': '<img src=/big.png><a href=/1>1</a><a href=/run.sh>s</a>',
      '/1': '<a href=/2>2</a>',
      '/2': 'end',
      '/big.png': big,
      '/run.sh': '#!/bin/sh',
    });
    const shallow = await clone(SITE, { limits: { depth: 1, assetBytes: 4000 } });
    expect([shallow.complete, reasons(shallow)]).toEqual([
      true,
      {
        [`${SITE}2`]: 'more than 1 links deep',
        [`${SITE}big.png`]: 'over the limit of 4000 bytes for an asset',
        [`${SITE}run.sh`]: 'its type (text/plain) is not copied',
      },
    ]);
    const few = await clone(SITE, { limits: { files: 2 } });
    expect([few.complete, [...few.files.keys()].sort(), reasons(few)[`${SITE}1`]]).toEqual([
      false,
      ['big.png', 'index.html'],
      'over the limit of 2 files',
    ]);
    const small = await clone(SITE, { limits: { totalBytes: 3000 } });
    expect([small.complete, reasons(small)[`${SITE}big.png`]]).toEqual([false, 'over the limit of 3000 bytes in all']);
  });

  test('hostile and colliding names stay inside the site', async () => {
    const paths = [
      '/..%2f..%2fout.png',
      '/.git/x.png',
      '/A.png',
      '/a.png',
      '/a.png/b.png',
      '/nul.png',
      `/${'d/'.repeat(200)}e.png`,
    ];
    const { clone } = await guarded({
      '/': paths.map((path) => `<img src="${path}">`).join(''),
      ...Object.fromEntries(paths.map((path) => [path, 'x'])),
    });
    const names = [...(await clone()).files.keys()];
    expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(paths.length + 1);
    expect(names.filter((name) => /(?:^|\/)(?:\.|nul\.)/.test(name) || name.length > 200)).toEqual([]);
  });
});

describe('in a real browser', { timeout: 400_000 }, () => {
  const limits = { requestSeconds: 120, seconds: 400 };
  const executablePath = findChromium();
  const MISSING = 'Chromium is not installed';

  test('every request of a rendered page goes through the guard', async ({ skip }) => {
    if (!executablePath) skip(MISSING);
    const trap = await loopbackSite({});
    const datagrams = createSocket('udp4');
    await once(datagrams.bind(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void datagrams.close());
    datagrams.on('message', () => trap.connections++);
    const { clone, site } = await guarded({
      '/': `<link rel=preconnect href=${trap.origin}><iframe src="http://frame.localhost/frame"></iframe><script>
fetch('${trap.origin}/fetch').catch(() => {}); new Image().src = '${trap.origin}/image'; fetch('/hop').catch(() => {});
navigator.sendBeacon('/beacon', 'x'); new WebSocket('ws://127.0.0.1:${trap.port}/socket'); new Worker('/worker.js'); alert('hello');
const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${datagrams.address().port}' }] });
peer.createDataChannel('x'); peer.setLocalDescription(); document.write('<p>ran-' + 6 * 7);</script>`,
      '/frame': `<script>fetch('${trap.origin}/from-frame')</script>`,
      '/worker.js': `fetch('${trap.origin}/from-worker')`,
      '/hop': redirect(`${trap.origin}/redirected`),
    });
    const result = await clone(SITE, { render: true, limits });
    expect(String(result.files.get('index.html'))).toContain('<p>ran-42');
    expect(trap.connections).toBe(0);
    expect(site.requests.join()).not.toContain('beacon');
    expect(Object.keys(reasons(result))).toEqual(
      expect.arrayContaining([`${trap.origin}/fetch`, `${trap.origin}/image`, `${SITE}hop`, `${SITE}beacon`]),
    );
  });

  test.for([false, true])(
    'a site looks the same cloned, and loads nothing from the original (render: %s)',
    async (render, { skip }) => {
      if (!executablePath) skip(MISSING);
      const [site, folder, store] = [await fixtureSite(), scratchFolder(), scratchStore()];
      const result = await cloneIntoWorkspace(folder, site.origin, {
        render,
        limits,
        site: 'copy',
        allowHost: `127.0.0.1:${site.port}`,
      });
      expect(result).toMatchObject({ pages: 4, left_out: [], complete: true });
      expect(readFileSync(join(folder, 'sites/copy/app.html'), 'utf8')).not.toContain('<script');
      await publishWorkspace(store, folder, { start: false });
      const stop = new AbortController();
      const { listeners, ended } = await serveListeners(store, { signal: stop.signal });
      onTestFinished(async () => void (await Promise.all([stop.abort(), ended])));

      const browser = await chromium.launch({
        executablePath,
        args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
      });
      onTestFinished(() => browser.close());
      const page = await browser.newPage({ viewport: { width: 640, height: 360 } });
      page.setDefaultTimeout(120_000);
      const tour = async (origin: string) => {
        const pictures = [];
        for (const link of ['', 'Guide', 'News', ...(render ? ['App'] : [])]) {
          await page.goto(origin);
          if (link) await page.goto(await page.getByText(link).evaluate((anchor: any) => anchor.href));
          if (link === 'App') await page.waitForFunction("document.querySelector('#root img')?.complete");
          pictures.push((await page.screenshot()).toString('base64'));
        }
        return pictures;
      };
      const original = await tour(site.origin);
      const asked = site.requests.length;
      expect(new Set(original).size).toBe(original.length);
      expect((await tour(listeners[0]!.url!)).map((picture, index) => picture === original[index])).toEqual(
        original.map(() => true),
      );
      await page.goto(listeners[0]!.url!);
      await page.getByText('Sign in').click();
      await page.waitForURL(`${listeners[0]!.url}/form-received`);
      expect(site.requests.slice(asked).filter((request) => !request.endsWith('favicon.ico'))).toEqual([]);
    },
  );
});
