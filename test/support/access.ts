import { expect } from 'vitest';
import type { RouteAccess } from '../../src/code/access/result.js';
import { openCodebase } from './engine.js';

const LEVELS: Record<string, string> = { open: 'open', user: 'signed_in', admin: 'restricted', unknown: 'unknown' };
const SAYS_LEVEL = /[-_](open|user|admin|unknown)(?:\.php)?(?:\/[:{<[]?\w*[}>\]]?)?$/;

/** Holds the access map to the last word of each path: `open`, `user`, `admin` or `unknown`. `count` routes have one. */
export async function expectLevels(files: Record<string, string>, count: number, rules?: string) {
  const routes = (await openCodebase(files, { rules })).access();
  const worded = routes.filter(({ point }) => SAYS_LEVEL.test(point.path));
  const wrong = worded.filter(({ point, level }) => level !== LEVELS[SAYS_LEVEL.exec(point.path)?.[1] ?? '']);
  const told = wrong.map(
    ({ point, level, evidence }) =>
      `${point.method} ${point.path} is ${level}: ${evidence.map(({ line, note }) => `${line} ${note}`).join('; ')}`,
  );
  expect(told.join('\n')).toBe('');
  expect(worded).toHaveLength(count);
  const get = (path: string): RouteAccess => routes.find(({ point }) => point.path === path) as RouteAccess;
  return { get, needs: (path: string): string[][] => get(path).requirements.map(({ anyOf }) => anyOf) };
}
