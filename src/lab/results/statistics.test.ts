import fc from 'fast-check';
import { expect, test } from 'vitest';
import { difference, proportion } from './statistics.js';

test('each end of an interval lies 1.96 of its own standard errors from the rate', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 500 }), fc.integer({ min: 1, max: 500 }), (count, others) => {
      const { rate, interval, of } = proportion(count, count + others);
      for (const end of interval!)
        expect(Math.abs(end - rate!) / Math.sqrt((end * (1 - end)) / of)).toBeCloseTo(1.96, 3);
    }),
  );
});

test('no failure in a few trials is not a rate of zero, and no trial is no rate', () => {
  expect(proportion(0, 10).interval).toEqual([0, expect.closeTo(0.2775, 4)]);
  expect(proportion(0, 0)).toMatchObject({ rate: null, interval: null });
  expect(difference(proportion(0, 0), proportion(1, 2))).toBeNull();
});

test('a difference has the interval of the two scores', () => {
  const { change, interval } = difference(proportion(48, 80), proportion(56, 70))!;
  expect([change, ...interval]).toEqual([expect.closeTo(0.2), expect.closeTo(0.0524, 4), expect.closeTo(0.3339, 4)]);
});
