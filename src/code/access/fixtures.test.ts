import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { expectLevels } from '../../../test/support/access.js';

function filesOf(name: string): Record<string, string> {
  const root = join(import.meta.dirname, '../../../test/fixtures/access', name);
  const paths = readdirSync(root, { recursive: true, withFileTypes: true }).flatMap((entry) =>
    entry.isFile() ? join(entry.parentPath, entry.name) : [],
  );
  return Object.fromEntries(
    paths.map((path) => [relative(root, path).replaceAll('\\', '/'), readFileSync(path, 'utf8')]),
  );
}

test('Express: a guard is known by what it does, and by its place in the chain', async () => {
  const routes = await expectLevels(filesOf('express'), 23);
  expect(routes.needs('/list-admin')).toEqual([['admin', 'owner']]);
  expect(routes.get('/middleware-user').evidence.map(({ file, line }) => `${file}:${line}`)).toEqual([
    'app.js:15',
    'guards.js:8',
    'guards.js:10',
  ]);
  expect(routes.get('/too-late-open').evidence[0]?.note).toContain('whether or not the caller is refused');
});

test('FastAPI: dependencies guard only if they raise', async () => {
  const routes = await expectLevels(filesOf('fastapi'), 13);
  expect(routes.needs('/factory-admin')).toEqual([['admin']]);
});

test('Django and its REST framework: decorators, mixins in their order, and defaults', async () => {
  const routes = await expectLevels(filesOf('django'), 26);
  expect(routes.needs('/wrapped-admin')).toEqual([['shop.refund']]);
  expect(routes.needs('/mixin-admin')).toEqual([['shop.refund']]);
  expect(routes.get('/api/anyone-open').declaredPublic).toBe(true);
  expect(routes.get('/plain-open').declaredPublic).toBeUndefined();
});

test('Spring Security: the first chain and the first pattern decide, and an annotation must be switched on', async () => {
  const routes = await expectLevels(filesOf('spring'), 17);
  expect(routes.needs('/methods/either-admin')).toEqual([['ADMIN', 'refund']]);
  expect(routes.get('/methods/switched-off-open').evidence.map(({ note }) => note)).toContainEqual(
    expect.stringContaining('securedEnabled'),
  );
});
