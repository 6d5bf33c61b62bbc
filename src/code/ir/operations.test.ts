import { expect, test } from 'vitest';
import { OPERATIONS } from './operations.js';

test('no two operations share a name, since one would silently replace the other', () => {
  expect(OPERATIONS.filter((name, index) => OPERATIONS.indexOf(name) !== index)).toEqual([]);
});
