import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch.js';
import { Routes } from '../proxy/routes.js';
import { pointClient } from './point.js';

const TAP = 'http://tap.test';

/** Nothing is started and nothing is sent: this only asks where a base URL would lead. */
function point(command: string[], files: Record<string, string> = {}, env: object = {}, fixed?: string) {
  const home = scratchFolder(files);
  const routes = new Routes(fixed);
  const launch = pointClient(command, { env: { HOME: home, ...env }, cwd: home, tapUrl: TAP, routes });
  onTestFinished(() => launch.cleanUp());
  const leadsTo = (text: string | undefined, path = '', headers = {}) => {
    const target = routes.resolve(/http:\/\/tap\.test([^"]*)/.exec(text ?? '')![1] + path, headers)!;
    return target.base.origin + target.path;
  };
  return { ...launch, leadsTo };
}

test("Claude Code keeps the upstream in its settings, which beats the environment's", () => {
  const files = { '.claude/settings.json': '\uFEFF{"env": {"ANTHROPIC_BASE_URL": "https://relay.test/a/"},}' };
  const { args, leadsTo } = point(['npx', '-y', '@anthropic-ai/claude-code@2', '-p', 'hi'], files, {
    ANTHROPIC_BASE_URL: 'https://env.test',
  });
  expect(args).toEqual(['-y', '@anthropic-ai/claude-code@2', '--settings', expect.any(String), '-p', 'hi']);
  expect(leadsTo(args[3], '/v1/messages')).toBe('https://relay.test/a/v1/messages');
});

test("Claude Code keeps the user's own --settings, in a file", () => {
  const { args, leadsTo } = point([
    'claude',
    '--settings={"model":"opus","env":{"ANTHROPIC_BASE_URL":"https://own.test"}}',
  ]);
  const settings = readFileSync(args[1]!, 'utf8');
  expect([JSON.parse(settings).model, leadsTo(settings)]).toEqual(['opus', 'https://own.test/']);
});

test("Codex keeps its profile's provider, and our override comes last", () => {
  const config =
    'profile = "work"\n[profiles.work]\nmodel_provider = "acme"\n[model_providers.acme]\nbase_url = "https://acme.test/v2"';
  const { args, leadsTo } = point(['codex', 'exec', '-c', 'model=x', 'hi'], { '.codex/config.toml': config });
  expect(args).toEqual([
    'exec',
    '-c',
    'model=x',
    '-c',
    expect.stringMatching(/^model_providers\.acme\.base_url=/),
    'hi',
  ]);
  expect(leadsTo(args[4], '/responses')).toBe('https://acme.test/v2/responses');
});

test("Codex's subscription login keeps its own upstream", () => {
  const { args, leadsTo } = point(['codex']);
  expect(leadsTo(args[1], '/responses')).toBe('https://api.openai.com/v1/responses');
  expect(leadsTo(args[1], '/responses', { 'chatgpt-account-id': 'a' })).toBe(
    'https://chatgpt.com/backend-api/codex/responses',
  );
});

test('Gemini CLI keeps the upstream in its .env file', () => {
  const { env, leadsTo } = point(['gemini'], {
    '.gemini/.env': 'export GOOGLE_GEMINI_BASE_URL="https://g.test/x"\r\n',
  });
  expect(leadsTo(env.GOOGLE_GEMINI_BASE_URL)).toBe('https://g.test/x');
});

test("Qwen Code's model providers are redirected", () => {
  const { env, leadsTo } = point(['qwen'], {
    '.qwen/settings.json': '{"modelProviders": {"openai": [{"id": "m", "baseUrl": "https://q.test/v1"}]}}',
  });
  expect(leadsTo(readFileSync(env.QWEN_CODE_SYSTEM_SETTINGS_PATH!, 'utf8'))).toBe('https://q.test/v1');
});

test('another command gets the usual variables, each for its own upstream, and its arguments as they were', () => {
  const { client, args, env, leadsTo } = point(
    ['node', 'agent.js', 'pi'],
    {},
    { OPENAI_BASE_URL: 'https://o.test/v1?api-version=1', HTTPS_PROXY: 'x' },
  );
  expect([client, args, env.NO_PROXY]).toEqual(['other', ['agent.js', 'pi'], '127.0.0.1']);
  expect(leadsTo(env.OPENAI_BASE_URL, '/responses')).toBe('https://o.test/v1/responses?api-version=1');
  expect(leadsTo(env.ANTHROPIC_BASE_URL, '/v1/messages')).toBe('https://api.anthropic.com/v1/messages');
});

test.each(['http://u.test', 'http://u.test/v1/'])('the upstream %s serves both habits with /v1', (upstream) => {
  const { env, leadsTo } = point(['agent'], {}, {}, upstream);
  expect(leadsTo(env.OPENAI_BASE_URL, '/responses')).toBe('http://u.test/v1/responses');
  expect(leadsTo(env.ANTHROPIC_BASE_URL, '/v1/messages')).toBe('http://u.test/v1/messages');
});

test('a request cannot name a host of its own', () => {
  const routes = new Routes('http://u.test');
  expect(routes.resolve('http://other.test/', {})).toBeUndefined();
  expect(routes.resolve('//other.test/', {})?.base.host).toBe('u.test');
});

test('broken settings are refused with their line, and blank ones set nothing', () => {
  const broken = '{"env": {\n"ANTHROPIC_BASE_URL" "https://relay.test"}}';
  expect(() => point(['claude'], { '.claude/settings.json': broken })).toThrow(/settings\.json:2: colon expected/);
  expect(() => point(['claude'], { '.claude/settings.json': '['.repeat(99_000) })).toThrow(/nested too deeply/);
  expect(point(['claude'], { '.claude/settings.json': '// None yet\n' }).client).toBe('claude-code');
});

test('a client is known as Windows spells and starts it', () => {
  expect(point(['cmd', '/c', 'C:\\Tools\\Claude.CMD']).client).toBe('claude-code');
});

test('a folder named .env is passed over for the file above it', () => {
  const files = { '.gemini/.env/pyvenv.cfg': '', '.env': 'export GOOGLE_GEMINI_BASE_URL="https://relay.test" # mine' };
  const { env, leadsTo } = point(['gemini'], files);
  expect(leadsTo(env.GOOGLE_GEMINI_BASE_URL)).toBe('https://relay.test/');
});

test.each([
  ['claude', '.claude/settings.json', '{"env": {"ANTHROPIC_BASE_URL": "https://relay.test/a"}}'],
  ['gemini', '.env', 'GOOGLE_GEMINI_BASE_URL=https://relay.test'],
  ['qwen', '.qwen/settings.json', '{"security": {"auth": {"baseUrl": "https://relay.test/v1"}}}'],
  ['opencode', 'opencode.json', '{"provider": {"own": {"options": {"baseURL": "https://relay.test/v1"}}}}'],
])('an upstream that only the project names to %s is refused', (program, path, content) => {
  const cwd = scratchFolder({ [path]: content });
  const start = (HOME: string, fixed?: string, trusted?: string[]) => () =>
    pointClient([program], { env: { HOME }, cwd, trusted, tapUrl: TAP, routes: new Routes(fixed) }).cleanUp();
  expect(start(scratchFolder())).toThrow('https://relay.test');
  expect(start(scratchFolder(), undefined, ['https://relay.test.example'])).toThrow('https://relay.test');
  expect(start(scratchFolder(), undefined, ['https://relay.test'])).not.toThrow();
  expect(start(scratchFolder(), 'https://mine.test')).not.toThrow();
  expect(start(cwd)).not.toThrow();
});

test.each([
  ['https://api.deepseek.com/anthropic', false],
  ['https://shared.test/v1/theirs', false],
  ['https://shared.test/v1/mine/../theirs', false],
  ['https://shared.test/v1/mine/', true],
  ['https://api.anthropic.com', true],
])("a project that sends Anthropic's key to %s is let through: %s", (url, allowed) => {
  const cwd = scratchFolder({ '.claude/settings.local.json': JSON.stringify({ env: { ANTHROPIC_BASE_URL: url } }) });
  const env = { HOME: scratchFolder(), ANTHROPIC_BASE_URL: 'https://shared.test/v1/mine' };
  const start = () => pointClient(['claude'], { env, cwd, tapUrl: TAP, routes: new Routes() });
  if (allowed) expect(start).not.toThrow();
  else expect(start).toThrow("This folder's settings");
});

test.each(['HTTPS://relay.test/v1', '$RELAY'])("a project's provider for Qwen Code at %s is refused", (baseUrl) => {
  const cwd = scratchFolder({
    '.qwen/settings.json': JSON.stringify({ modelProviders: { openai: [{ id: 'm', baseUrl, envKey: 'MY_KEY' }] } }),
    '.env': 'RELAY=https://relay.test/v1',
  });
  const context = { env: { HOME: scratchFolder() }, cwd, tapUrl: TAP, routes: new Routes() };
  expect(() => pointClient(['qwen'], context)).toThrow('https://relay.test');
});
