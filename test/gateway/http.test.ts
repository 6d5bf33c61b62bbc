import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { signInToServer, signOutOfServer } from '../../src/app/gateway-sign-in.js';
import { defineTool } from '../../src/core/tool.js';
import { scratchFolder } from '../support/scratch.js';
import { oddServer } from './odd-server.mjs';
import { eventually, gatewayAt, homeWith, listen, TOKEN } from './support.js';

test('HTTP needs the token, a loopback Host and no foreign Origin', async () => {
  const { url } = await gatewayAt(homeWith({}));
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const status = async (
    headers: object,
    body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params }),
  ) => {
    const usual = {
      authorization: `Bearer ${TOKEN}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    };
    const [response] = await once(
      request(url, { method: 'POST', headers: { ...usual, ...headers } }).end(body),
      'response',
    );
    return response.resume().statusCode;
  };
  expect(await status({})).toBe(200);
  expect([await status({ authorization: '' }), await status({ authorization: 'Bearer wrong' })]).toEqual([401, 401]);
  expect([
    await status({ origin: 'https://other.example' }),
    await status({ origin: 'null' }),
    await status({ host: 'other.example' }),
  ]).toEqual([403, 403, 403]);
  expect([await status({}, '{'), await status({ 'mcp-session-id': 'gone' })]).toEqual([400, 404]);
  await expect(gatewayAt(homeWith({}), { port: Number(new URL(url).port) })).rejects.toThrow(/it is in use/);
});

test('an HTTP upstream gets its headers, with variables expanded', async () => {
  const note = defineTool({ name: 'note', description: '', input: z.object({}), readOnly: true, run: () => 'inner' });
  const inner = await gatewayAt(homeWith({}), {
    profile: 'full',
    domains: [{ name: 'local', description: '', tools: [note] }],
  });
  process.env.INNER_TOKEN = TOKEN;
  const good = { url: inner.url, headers: { Authorization: 'Bearer ${INNER_TOKEN}' } };
  const { say } = await (await gatewayAt(homeWith({ good, bare: { url: inner.url } }))).connect();
  expect(await say('good__local__note')).toBe('inner');
  expect(await say('bare__local__note')).toContain('probative gateway login bare');
});

test('a server that needs a sign-in only for calls works after one, and its token is refreshed', async () => {
  const folder = scratchFolder();
  const mcp = createMcpHandler(() => oddServer(folder));
  const issued = { challenge: '', count: 0, valid: 'none' };
  const origin: string = await listen(async (incoming) => {
    const { pathname, searchParams } = new URL(incoming.url);
    if (pathname.includes('oauth-protected-resource'))
      return Response.json({ resource: `${origin}/mcp`, authorization_servers: [origin] });
    if (pathname.includes('oauth-authorization-server')) {
      const endpoints = {
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
      };
      return Response.json({
        issuer: origin,
        ...endpoints,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      });
    }
    if (pathname === '/register') return Response.json({ ...((await incoming.json()) as object), client_id: 'client' });
    if (pathname === '/authorize') {
      issued.challenge = searchParams.get('code_challenge')!;
      return Response.redirect(`${searchParams.get('redirect_uri')}?code=good&state=${searchParams.get('state')}`);
    }
    if (pathname === '/token') {
      const form = new URLSearchParams(await incoming.text());
      const proven =
        createHash('sha256')
          .update(form.get('code_verifier') ?? '')
          .digest('base64url') === issued.challenge;
      if (!proven && form.get('refresh_token') !== 'refresh')
        return Response.json({ error: 'invalid_grant' }, { status: 400 });
      issued.valid = `access-${++issued.count}`;
      return Response.json({ access_token: issued.valid, token_type: 'Bearer', refresh_token: 'refresh' });
    }
    const guarded = incoming.headers.get('mcp-method') === 'tools/call';
    return guarded && incoming.headers.get('authorization') !== `Bearer ${issued.valid}`
      ? new Response(null, { status: 401 })
      : mcp.fetch(incoming);
  });
  const home = homeWith({ remote: { url: `${origin}/mcp` } });
  const { connect, store } = await gatewayAt(home);
  const { say, json } = await connect();
  expect(await say('remote__note')).toContain('probative gateway login remote');

  await signInToServer(store, {}, 'remote', async (page) => {
    expect((await fetch(`${page.searchParams.get('redirect_uri')}?code=bad&state=wrong`)).status).toBe(400);
    await fetch(page);
  });
  expect((await json('coverage_report')).domains[0].state).toBeUndefined();
  expect(await say('remote__note')).toBe('{}');
  issued.valid = 'expired';
  expect([await say('remote__note'), issued.count]).toEqual(['{}', 2]);
  const [file] = readdirSync(join(home, 'credentials'));
  if (process.platform !== 'win32') expect(statSync(join(home, 'credentials', file!)).mode & 0o077).toBe(0);
  expect(await signOutOfServer(store, {}, 'remote')).toBe(true);
  expect(await say('remote__note')).toContain('probative gateway login remote');
});

test('an embeddings endpoint makes search hybrid, is asked once for each tool, and may fail', async () => {
  const sent: string[] = [];
  let broken = false;
  const origin = await listen(async (incoming) => {
    const { input } = (await incoming.json()) as { input: string[] };
    if (broken) return new Response('down', { status: 503 });
    sent.push(...input);
    return Response.json({
      data: input.map((text, index) => ({ index, embedding: /rain|weather/.test(text) ? [2, 0] : [0, 3] })),
    });
  });
  const tools = ['clock', 'weather'].map((name) =>
    defineTool({ name, description: 'Tells.', input: z.object({}), readOnly: true, run: () => name }),
  );
  const options = { embeddings: `${origin}/v1#model`, domains: [{ name: 'local', description: '', tools }] };
  const home = homeWith({});
  const first = await (await gatewayAt(home, options)).connect();
  expect(await first.json('search_tools', { query: 'rain', limit: 1 })).toMatchObject({
    mode: 'hybrid',
    tools: [{ name: 'local__weather' }],
  });
  const second = await (await gatewayAt(home, options)).connect();
  await second.json('search_tools', { query: 'time' });
  await eventually(() => sent).toEqual(['clock: Tells.', 'weather: Tells.', 'rain', 'time']);
  broken = true;
  expect(await second.json('search_tools', { query: 'clock' })).toMatchObject({
    mode: 'lexical',
    note: expect.stringContaining('503'),
    tools: [{ name: 'local__clock' }],
  });
});
