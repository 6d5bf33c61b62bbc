import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import { diffWorkspaces, MAX_EDIT_LENGTH } from './diff.js';

const many = (word: string) => Array.from({ length: MAX_EDIT_LENGTH + 1 }, (_, index) => `${word} ${index}`).join('\n');

test.each([
  ['a changed line', 'a\nb\nc\n', 'a\nB\nc'],
  ['a long new text', '', many('new')],
  ['a long text that is replaced whole', many('old'), `${many('new')}\n`],
])('the diff of %s turns the old text into the new', (_, before, after) => {
  const [old, fresh] = [before, after].map((text) => new Map([['sites/a/a.txt', Buffer.from(text)]]));
  expect(applyPatch(before, diffWorkspaces(old!, fresh!)[0]!.diff)).toBe(after);
});
