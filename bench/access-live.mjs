// Starts our four fixture applications on loopback, calls each route as a stranger, a user and an administrator, and holds the
// access map to the replies. Needs npm, Python, Java and Maven, with their registries.
// Usage: node bench/access-live.mjs [express|fastapi|django|spring]...
import { execFileSync, spawn } from 'node:child_process';
import { createHmac, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { accessOf } from './access-support.mjs';

const SECRET = randomBytes(32).toString('hex');
const PYTHON = [
  ['python3', '-m', 'venv', 'venv'],
  ['venv/bin/pip', 'install', '-q', '-r', 'requirements.txt'],
];
const APPLICATIONS = {
  express: { install: [['npm', 'install', '--silent', '--ignore-scripts']], start: () => [process.execPath, 'app.js'] },
  fastapi: {
    install: PYTHON,
    start: (port) => ['venv/bin/uvicorn', 'main:app', '--host', '127.0.0.1', '--port', port],
  },
  django: {
    install: PYTHON,
    start: (port) => [
      'venv/bin/python',
      '-m',
      'django',
      'runserver',
      `127.0.0.1:${port}`,
      '--noreload',
      '--settings=shop.settings',
    ],
  },
  spring: {
    install: [['mvn', '-q', '-B', 'package']],
    start: (port) => ['java', '-jar', 'target/app.jar', '--server.address=127.0.0.1', `--server.port=${port}`],
    authorization: (role) => `Basic ${btoa(`${role}:${SECRET}`)}`,
  },
};

function bearer(role) {
  const signed = [
    { alg: 'HS256', typ: 'JWT' },
    { sub: role, role },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `Bearer ${signed}.${createHmac('sha256', SECRET).update(signed).digest('base64url')}`;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}

/** The level that the replies show: the first caller who gets the route's effect. */
async function observe(origin, { method, path }, authorization) {
  const effects = async () => (await fetch(`${origin}/effects-open`, { redirect: 'manual' })).text();
  for (const [level, role] of [['open'], ['signed_in', 'user'], ['restricted', 'admin']]) {
    const before = await effects();
    const headers = role ? { authorization: authorization(role) } : {};
    const reply = await fetch(origin + path, {
      method: method === 'ANY' ? 'GET' : method,
      headers,
      redirect: 'manual',
    });
    const [text, after] = [await reply.text(), await effects()];
    if (/^"?done/.test(text) || (after.startsWith('done') && after !== before)) return level;
  }
  return 'nobody';
}

async function measure(name) {
  const { install, start, authorization = bearer } = APPLICATIONS[name];
  const source = fileURLToPath(new URL(`../test/fixtures/access/${name}`, import.meta.url));
  const rows = (await accessOf(source)).filter(({ path }) => !path.includes('*'));
  const cwd = mkdtempSync(join(tmpdir(), 'probative-access-'));
  cpSync(source, cwd, { recursive: true });
  for (const [program, ...args] of install)
    execFileSync(program, args, { cwd, stdio: ['ignore', 'inherit', 'inherit'] });
  const port = await freePort();
  const [program, ...args] = start(port);
  const server = spawn(program, args, { cwd, env: { ...process.env, SECRET, PORT: port }, stdio: 'ignore' });
  const origin = `http://127.0.0.1:${port}`;
  try {
    while (!(await fetch(origin, { redirect: 'manual' }).catch(() => undefined))) {
      if (server.exitCode !== null) throw new Error(`${name} did not start.`);
      await sleep(500);
    }
    let agreed = 0;
    for (const row of rows) {
      const seen = await observe(origin, row, authorization);
      if (seen === row.level) agreed++;
      else console.log(`  ${row.method} ${row.path}: the map says ${row.level}, and the replies ${seen}`);
    }
    console.log(`${name}: the map agrees with the replies on ${agreed} of ${rows.length} routes`);
    if (agreed < rows.length || rows.length === 0) process.exitCode = 1;
  } finally {
    server.kill();
    rmSync(cwd, { recursive: true, force: true });
  }
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(APPLICATIONS)) await measure(name);
