import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ActiveSet } from './activation.js';

const tool = (name: string, tokens: number) => ({ name, tokens });

test('the least recently used tool is evicted, and use counts as recent', () => {
  const active = new ActiveSet(100);
  active.activate([tool('a', 40), tool('b', 40)], 1000, 0);
  active.use('a', 1);
  expect(active.activate([tool('c', 40)], 1000, 2)).toEqual({ activated: ['c'], evicted: ['b'], overBudget: [] });
});

test('use renews the time to live, but does not revive an expired tool', () => {
  const active = new ActiveSet(100);
  active.activate([tool('a', 1), tool('b', 1)], 1000, 0);
  active.use('a', 900);
  active.use('b', 1000);
  expect(active.expire(1000)).toEqual(['b']);
  expect(active.expire(1899)).toEqual([]);
  expect(active.expire(1900)).toEqual(['a']);
});

test('a tool larger than the budget evicts nothing', () => {
  const active = new ActiveSet(100);
  active.activate([tool('a', 40)], 1000, 0);
  expect(active.activate([tool('huge', 101)], 1000, 0)).toEqual({ activated: [], evicted: [], overBudget: ['huge'] });
});

test('no order of activations, calls, expiries and changed definitions passes the budget', () => {
  const name = fc.constantFrom(...'abcdefghij');
  const step = fc.oneof(
    fc.record({ kind: fc.constant('activate'), names: fc.array(name), ttl: fc.integer({ min: 1, max: 50 }) }),
    fc.record({ kind: fc.constant('call'), name }),
    fc.record({ kind: fc.constant('deactivate'), names: fc.array(name) }),
    fc.record({ kind: fc.constant('wait'), time: fc.nat(30) }),
    fc.record({ kind: fc.constant('redefine'), name, tokens: fc.integer({ min: 1, max: 300 }) }),
  );
  const property = fc.property(
    fc.integer({ min: 1, max: 250 }),
    fc.array(step, { size: 'medium' }),
    (budget, steps) => {
      const active = new ActiveSet(budget);
      const costs = new Map([...'abcdefghij'].map((letter, index) => [letter, 10 + 9 * index]));
      // What a client believes from the replies alone.
      const told = new Set<string>();
      let now = 0;
      for (const action of steps) {
        let left: string[] = [];
        if (action.kind === 'activate') {
          const outcome = active.activate(
            action.names.map((each) => tool(each, costs.get(each)!)),
            action.ttl,
            now,
          );
          for (const each of outcome.activated) told.add(each);
          expect(outcome.evicted.filter((each) => outcome.activated.includes(each))).toEqual([]);
          left = outcome.evicted;
        } else if (action.kind === 'call') active.use(action.name, now);
        else if (action.kind === 'deactivate') left = active.deactivate(action.names);
        else if (action.kind === 'wait') {
          now += action.time;
          left = active.expire(now);
        } else {
          costs.set(action.name, action.tokens);
          left = active.reprice((each) => costs.get(each));
        }
        for (const each of left) told.delete(each);
        expect(new Set(active.list().map((entry) => entry.name))).toEqual(told);
        expect([...told].reduce((sum, each) => sum + costs.get(each)!, 0)).toBeLessThanOrEqual(budget);
        expect(active.list().every((entry) => entry.expiresAt > now)).toBe(true);
      }
    },
  );
  fc.assert(property);
});
