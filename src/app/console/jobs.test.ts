import { once } from 'node:events';
import { expect, test } from 'vitest';
import { Jobs } from './jobs.js';

test('a job that asks a question after it was stopped does not hold up the stop', async () => {
  const jobs = new Jobs();
  const { id } = jobs.start(({ signal, ask }) => once(signal, 'abort').then(() => ask('Go on?')));
  await jobs.stop();
  expect(jobs.get(id)).toMatchObject({ state: 'done', result: '', question: undefined });
});
