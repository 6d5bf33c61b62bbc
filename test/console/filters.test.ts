import { expect, test } from 'vitest';
import { fromRoot, matches } from '../../web/format.js';

test.each([
  ['/srv/my shop/lib/a.py:6', true],
  ['./lib/a.py:6', true],
  ['~/my shop/lib/a.py:6', true],
  ['~/other/lib/a.py:6', false],
  ['lib\\a.py:6', true],
  ['lib/a.py:6:12', true],
  ['App\\Shell', true],
  ['/srv/other/lib/a.py:6', false],
  ['./lib/a.py:60', false],
])('the filter %s finds the place: %s', (filter, isFound) => {
  expect(matches(fromRoot(filter, '/srv/my shop'), 'lib/a.py:6', 'App\\Shell')).toBe(isFound);
});
