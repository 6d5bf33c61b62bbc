import { expect, test } from 'vitest';
import { findSecrets, MASK, redactText, redactValue } from './redact.js';

// Built from parts so that secret scanners do not take this file for a leak.
const awsKey = ['AKIA', 'Q3T7ZK2MW9XB4LPD'].join('');

test('a recognisable secret is masked and named', () => {
  expect(redactText(`key = ${awsKey};`)).toBe(`key = ${MASK};`);
  expect(findSecrets(awsKey)).toEqual([{ kind: 'aws-access-key', start: 0, end: 20 }]);
  expect(redactText('postgres://app:hunter22@db/app')).toBe(`postgres://app:${MASK}@db/app`);
});

test('ordinary text and placeholders stay', () => {
  const text = 'task-list risk-assessment-of-the-whole-thing http://localhost:8080/a@b postgres://app:${PASSWORD}@db';
  expect(redactText(text)).toBe(text);
});

test('masking a private key keeps the line count', () => {
  const text = `-----BEGIN RSA ${'PRIVATE'} KEY-----\n${'QUJD'.repeat(16)}\n${'REVG'.repeat(16)}\n-----END`;
  expect(redactText(text).split('\n').slice(1)).toEqual([MASK, MASK, '-----END']);
});

test('a value is masked by field name, by shape and by known value', () => {
  const value = { headers: { Authorization: 'x' }, max_tokens: 5, notes: [awsKey, 'a plain-word b'] };
  expect(redactValue(value, ['plain-word'])).toEqual({
    headers: { Authorization: MASK },
    max_tokens: 5,
    notes: [MASK, `a ${MASK} b`],
  });
});
