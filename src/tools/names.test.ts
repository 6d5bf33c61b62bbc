import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assignNames, nearestNames } from './names.js';

test('names are unique, valid and within 64 characters, whatever servers send', () => {
  const part = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('a.b', 'a_b', 'a__b', 'a', '', 'x'.repeat(80)));
  fc.assert(
    fc.property(fc.array(fc.record({ prefix: part, name: part })), (entries) => {
      const names = assignNames(entries, ['a']);
      expect(new Set([...names, 'a']).size).toBe(entries.length + 1);
      for (const name of names) expect(name).toMatch(/^[\w-]{1,64}$/);
    }),
  );
});

test('a name that is valid as it stands keeps it, wherever it comes in the list', () => {
  const [dotted, plain] = assignNames(['a.b', 'a_b'].map((name) => ({ prefix: 's', name })));
  expect(plain).toBe('s__a_b');
  expect(dotted).toMatch(/^s__a_b_[0-9a-f]{6}$/);
});

test('a long prefix is shortened before the name of the tool', () => {
  expect(assignNames([{ prefix: 'p'.repeat(70), name: 'create_issue' }])[0]).toContain('__create_issue_');
});

test.each(['fs__raed_file', 'readFile', 'files__read_file', 'fs.read_file'])(
  '%s is nearest to fs__read_file',
  (name) => {
    expect(nearestNames(name, ['fs__write_file', 'fs__read_files', 'fs__read_file', 'git__log'])[0]).toBe(
      'fs__read_file',
    );
  },
);
