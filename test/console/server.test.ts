import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { MAX_BODY_BYTES } from '../../src/server/limits.js';
import { smallWorkspace } from '../lab/support.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { startedConsole } from './support.js';

/** `fetch` would not let us set Host. */
function statusOf(url: string, headers: Record<string, string>, method = 'GET'): Promise<number | undefined> {
  return new Promise((resolve, reject) => {
    request(url, { method, headers }, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end();
  });
}

test('a request with no token, or a foreign Host or Origin, is refused', async () => {
  const { url, headers, child, exit, cli } = await startedConsole();
  const runs = `${url.origin}/api/runs`;
  const token = url.hash.replace('#token=', '');
  expect(url.hostname).toBe('127.0.0.1');
  expect(await statusOf(runs, headers)).toBe(200);
  expect(await statusOf(runs, { ...headers, origin: url.origin })).toBe(200);
  expect(await statusOf(runs, { ...headers, host: `localhost:${url.port}` })).toBe(200);

  const withoutToken = [{}, { authorization: 'Bearer wrong' }, { cookie: `token=${token}` }] as Record<
    string,
    string
  >[];
  for (const given of withoutToken) expect(await statusOf(`${runs}?token=${token}`, given)).toBe(401);
  for (const path of ['api', 'api/unknown', '%61pi/runs'])
    expect(await statusOf(`${url.origin}/${path}`, {})).toBe(401);
  expect(await statusOf(`${url.origin}/api/audits`, {}, 'POST')).toBe(401);
  for (const host of [`rebound.example:${url.port}`, '127.0.0.1:1']) {
    expect([await statusOf(runs, { ...headers, host }), await statusOf(url.origin, { host })]).toEqual([403, 403]);
  }
  for (const origin of ['https://other.example', 'http://127.0.0.1:1', 'null']) {
    expect(await statusOf(runs, { ...headers, origin })).toBe(403);
  }

  const page = await fetch(url);
  expect(page.headers.get('content-security-policy')).toMatch(
    /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
  );
  expect(page.headers.has('set-cookie')).toBe(false);
  expect(await cli('console', '--port', url.port)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('in use'),
  });
  child.kill('SIGINT');
  expect((await exit)[0]).toBe(0);
});

test('bad input names its cause, and source is read masked and only where the report points', async () => {
  const { api } = await startedConsole();
  const key = `ghp_${'aB3dE6gH9jK2'.repeat(3)}`;
  const path = scratchFolder({
    'app.js': `const token = '${key}';\nrequire('express')().get('/', (req) => eval(req.query.code));\n`,
    'routes.js': "require('express')().get('/other', require('./handler'));\n",
    'handler.js': 'module.exports = (req, res) => res.end();\n',
    'notes.txt': 'private',
  });
  expect(await api('POST', '/audits', { path: join(path, 'missing') })).toMatchObject({
    status: 404,
    body: { error: { code: 'path_not_found' } },
  });
  expect((await api('POST', '/audits', { path: 7 })).body.error.message).toContain('path');
  expect((await api('POST', '/audits')).body.error.message).toBe('The body is not JSON.');
  expect((await api('POST', '/audits', 'x'.repeat(MAX_BODY_BYTES))).status).toBe(413);
  expect((await api('GET', '/runs?limit=many')).status).toBe(400);
  expect((await api('GET', '/runs')).body).toEqual([]);

  const stopped = (await api('POST', '/audits', { path })).body.id;
  await api('POST', `/audits/${stopped}/stop`);
  expect((await api('GET', `/audits/${stopped}`)).body).toMatchObject({
    stoppable: false,
    run: { endedAt: expect.any(Number) },
  });

  const audit = `/audits/${(await api('POST', '/audits', { path })).body.id}`;
  await vi.waitFor(async () => expect((await api('GET', audit)).body.run.stopReason).toBe('completed'), {
    timeout: 100_000,
    interval: 200,
  });
  const { lines } = (await api('GET', `${audit}/source?file=app.js&line=2`)).body;
  expect(lines).toEqual([expect.not.stringContaining(key), expect.stringContaining('eval(req.query.code)')]);
  expect((await api('GET', `${audit}/source?file=handler.js&line=1`)).body.holds).toBe(true);
  for (const file of ['notes.txt', '../app.js'])
    expect((await api('GET', `${audit}/source?file=${file}&line=1`)).status).toBe(404);
  const { report, folders } = (await api('GET', `${audit}/report`)).body;
  expect(folders).toMatchObject([{ folder: '', analysed: 4, unseen: 0 }]);
  const unreasoned = await api('PUT', `${audit}/triage/${report.findings[0].id}`, {
    status: 'false_positive',
    reason: ' ',
  });
  expect(unreasoned.body.error.message).toContain('needs a reason');
});

test("a draft is not saved over another's edit, and its preview has its own origin and a sandbox", async () => {
  const { api, cwd, url, cli } = await startedConsole(scratchFolder(), scratchFolder(smallWorkspace()));
  const file = '/lab/file?file=sites/docs/about.html';
  const { digest } = (await api('GET', file)).body;
  writeFiles(cwd, { 'sites/docs/about.html': '<link href="/style.css">' });
  expect((await api('PUT', file, { text: 'mine', basedOn: digest })).body.error.code).toBe('draft_changed');
  expect((await api('PUT', file, { text: '', basedOn: null })).body.error.code).toBe('already_exists');
  expect((await api('PUT', '/lab/file?file=../out.txt', { text: '', basedOn: null })).status).toBe(400);

  const site = new URL((await api('POST', '/lab/preview', { scenario: 'docs', target: '/' })).body.site);
  const about = await fetch(`${site}/about.html`);
  expect(site.port).not.toBe(url.port);
  expect(about.headers.get('content-security-policy')).toMatch(/^sandbox; default-src 'none';/);
  expect(await about.text()).toBe(`<link href="${site.pathname}/style.css">`);
  for (const path of ['guess/about.html', 'api/runs']) expect((await fetch(`${site.origin}/${path}`)).status).toBe(404);

  await cli('lab', 'publish', '--no-start', '--port', site.port);
  expect((await cli('console', '--port', site.port)).stderr).toContain('belongs to a lab listener');
});
