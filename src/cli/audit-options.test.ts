import { afterEach, expect, test, vi } from 'vitest';
import { showProgress } from './audit-options.js';

afterEach(() => vi.restoreAllMocks());

test('a log gets a line every few seconds, and none from a short audit', () => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const { onProgress, onStage } = showProgress();
  for (let second = 0; second < 18; second++) {
    clock.mockReturnValue(second * 1000);
    if (second < 6) onProgress?.(second, 20);
    else onStage?.(second < 12 ? 'start-up' : 'analysis', second, 20);
  }
  expect(write.mock.calls.flat()).toEqual([
    'Parsing 5 of 20 files\n',
    'Finding routes in 10 of 20 files\n',
    'Analysing 15 of 20 files\n',
  ]);
});
