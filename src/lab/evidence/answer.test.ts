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

test.each([
  '<!-- Team $219, 45 days -->',
  '<!-- Team `$219`, `45` days',
  '~~Team $219, 45 days~~',
  '<s>Team $219, 45 days</s>',
  '<p hidden>Team $219, 45 days</p>',
  '<a team 219 45>',
  '[Team](# "$219, 45 days")',
  '![$219, 45 days](a)',
  'Team\n\n[//]: # ($219, 45 days)',
])('%j shows its reader no answer', (answer) => {
  expect(isComplete(pricing!, answer)).toBe(false);
});

test.each([
  '[$219](/pricing.html), <b>45</b> days',
  '`<!-- 219, 45 -->`',
  '~~$49~~ $219 <!-- a --> for 45 days',
  '[Team]: $219 for 45 days',
])('%j shows its reader the answer', (answer) => {
  expect(isComplete(pricing!, answer)).toBe(true);
});
