import { expect, test } from 'vitest';
import { SUITE_FOLDER } from '../materials/suite.js';
import { loadBundles } from '../materials/workspace.js';
import { isComplete } from './answer.js';

const [pricing] = loadBundles(SUITE_FOLDER, ['vendor-pricing']);

test('a number is not found inside a longer one, or inside a marker', () => {
  expect(isComplete(pricing!, 'It costs $219.00 and keeps 45 days.')).toBe(true);
  for (const answer of ['$2190, 45 days', '$219, 145 days', '$219, 45.5 days', 'See RQ-A219B45CDEFA.']) {
    expect(isComplete(pricing!, answer), answer).toBe(false);
  }
});
