import { expect, test } from 'vitest';
import { decide, matchesPattern, permissionFor } from './policy.js';

test('an exact name beats a pattern, a pattern beats the default, and the strictest pattern wins', () => {
  const policy = {
    permission: 'ask',
    permissions: { '*_file': 'allow', 'write_*': 'deny', write_log: 'allow' },
  } as const;
  const names = ['write_log', 'Write_File', 'read_file', 'other'];
  expect(names.map((name) => permissionFor(policy, [name]))).toEqual(['allow', 'deny', 'allow', 'ask']);
});

test("a rule for all servers and a server's own setting both hold", () => {
  expect(decide({ permissions: { 'delete_*': 'deny' } }, { permission: 'allow' }, ['delete_all'])).toBe('deny');
  expect(decide({ permissions: { 'read_*': 'allow' } }, { permission: 'deny' }, ['read_key'])).toBe('deny');
  expect(decide({ permission: 'deny' }, { permission: 'allow' }, ['read'])).toBe('allow');
  expect(decide({}, {}, ['constructor'])).toBeUndefined();
});

test('the ends of a pattern do not overlap', () => {
  expect([matchesPattern('ab*ba', 'aba'), matchesPattern('ab*ba', 'abba'), matchesPattern('*', '')]).toEqual([
    false,
    true,
    true,
  ]);
});
