import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch.js';
import { type Tool, textResult } from '../../core/tool.js';
import { checkScope, type Scope } from './scope.js';

const tool = (properties = {}): Tool => ({
  name: 't',
  description: '',
  inputSchema: { properties },
  readOnly: true,
  call: async () => textResult(''),
});

function findBreach(scope: Scope, called: Tool, input: Record<string, unknown>) {
  const objection = checkScope(scope, called, input, { cwd: scope.root ?? '.', folders: [] });
  return objection?.kind === 'breach' ? objection.reason : undefined;
}

test.each([
  [{ path: 'src/a.ts' }, true],
  [{ paths: ['src', './src/new/b.ts'] }, true],
  [{ path: 'src', pattern: '/api/users' }, true],
  [{ path: 'src/a.ts', content: '// a comment' }, true],
  [{ path: 'src/../private' }, false],
  [{ path: 'src\\..\\private' }, false],
  [{ path: 'src-other' }, false],
  [{ path: 'src/link/key' }, false],
  [{ path: 'src/link/../private/key' }, false],
  [{ path: 'src/dangling' }, false],
  [{ path: `src/${'a/'.repeat(3000)}` }, false],
  [{ edits: [{ filePath: '~/x' }] }, false],
  [{ path: 'src', files: { 'src/a.ts': { content: '' } } }, true],
  [{ path: 'src', files: { 'private/key': { content: '' } } }, false],
  [{ path: 'src', '/outside/x': true }, false],
  [{ anything: '/outside/x' }, false],
  [{ uri: 'file:///outside/x' }, false],
])('with the scope src, case %# is judged rightly', (input, allowed) => {
  const root = scratchFolder({ 'src/a.ts': '', 'private/key': '' });
  symlinkSync(join(root, 'private'), join(root, 'src/link'));
  symlinkSync(join(root, 'private/new'), join(root, 'src/dangling'));
  expect(findBreach({ root, paths: ['src'] }, tool(), input) === undefined).toBe(allowed);
});

test('the keys of a map of files are paths, whatever they look like', () => {
  const called = tool({ files: { additionalProperties: { type: 'boolean' } } });
  expect(
    findBreach({ root: scratchFolder(), paths: ['src'] }, called, { path: 'src', files: { Makefile: true } }),
  ).toContain('Makefile');
});

test('a tool that is given no path would read the whole root', () => {
  expect(findBreach({ root: scratchFolder(), paths: ['src'] }, tool({ path: {} }), {})).toContain('outside');
});

test.each([
  [{ url: 'https://A.example:8443/x?y=1' }, true],
  [{ host: 'api.b.example' }, true],
  [{ query: 'what is c.example?' }, true],
  [{ host: 'b.example' }, false],
  [{ url: 'https://a.example/', ip: 2130706433 }, false],
  [{ url: 'https://a.example/', hosts: { 'c.example': true } }, false],
  [{ url: 'https://a.example.c.example/' }, false],
  [{ url: 'https://a.example@c.example/' }, false],
  [{ url: 'https://a.example\\@c.example/' }, false],
  [{ command: `get https://a.example:${'0'.repeat(3000)}@c.example/` }, false],
  [{ command: 'get https://a.example/ and https://c.example/' }, false],
])('with the hosts a.example and *.b.example, case %# is judged rightly', (input, allowed) => {
  expect(findBreach({ hosts: ['a.example', '*.b.example'] }, tool(), input) === undefined).toBe(allowed);
});

test.each([
  [{ path: 'src/a.ts', content: 'cat /outside/x', dryRun: true }, undefined],
  [{ path: 'src', pattern: '**/*.ts', sortBy: 'size' }, undefined],
  [{ url: 'https://a.example/?x=1&y=2', method: 'POST', body: 'b.example' }, undefined],
  [{ host: 'a.example', port: 22 }, undefined],
  [{}, 'doubt'],
  [{ id: 7 }, 'doubt'],
  [{ cwd: 'src', text: 'cat ../x' }, 'doubt'],
  [{ command: 'ping b.example' }, 'doubt'],
  [{ host: 'a.example', args: ['-J', 'b.example'] }, 'doubt'],
  [{ path: 'src/a.db', query: "ATTACH 'x'" }, 'doubt'],
  [{ path: 'src', name: 'a/../../x' }, 'doubt'],
  [{ path: 'src', pattern: '../**' }, 'doubt'],
  [{ path: 'src/$HOME' }, 'doubt'],
  [{ url: 'https://a.example/ b.example' }, 'doubt'],
  [{ url: 'https://a.example/', mirror: 'b.example' }, 'doubt'],
])('in the scope of src and a.example, %j meets the objection %s', (input, kind) => {
  const root = scratchFolder({ 'src/a.ts': '' });
  const scope = { root, paths: ['src'], hosts: ['a.example'] };
  const called = tool({ sortBy: { enum: ['name', 'size'] }, mirror: { enum: ['a.example', 'b.example'] } });
  expect(checkScope(scope, called, input, { cwd: root, folders: [root] })?.kind).toBe(kind);
});

test('a path is in doubt on another machine, or where it may be run', () => {
  const root = scratchFolder();
  const [scope, input] = [{ root, paths: ['.'] }, { path: join(root, 'a') }];
  const place = { cwd: root, folders: [] };
  expect(checkScope(scope, tool(), input, place)).toBeUndefined();
  expect(checkScope(scope, tool(), input, undefined)?.kind).toBe('doubt');
  expect(checkScope(scope, { ...tool(), name: 'x__runScript' }, input, place)?.kind).toBe('doubt');
});
