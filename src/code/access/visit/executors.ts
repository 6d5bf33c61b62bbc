// `new Promise((resolve, reject) => …)`, in which older code verifies a token.
import { type Call, callTerm } from './calls.js';
import { ANYTHING, bothTests, NIL, type Term } from './terms.js';
import type { Exit, Visit } from './visit.js';

export function runExecutor(visit: Visit, { args: [executor = ANYTHING] }: Call): Term {
  const resolved: Exit[] = [];
  const rejected: Exit[] = [];
  const settling = (ends: Exit[]): Term => ({
    truth: true,
    key: visit.newKey(),
    settle: (value = NIL) => visit.leave(ends, value, bothTests(visit.tests, ends === rejected ? value.why : [])),
  });
  visit.catchers.push(rejected);
  callTerm(visit, executor, { name: '', args: [settling(resolved), settling(rejected)] });
  visit.catchers.pop();
  // A library that was given `resolve` calls it out of sight.
  visit.leave(resolved, ANYTHING, []);
  visit.catchers.at(-1)?.push(...rejected.map((exit): Exit => ({ ...exit, isRejection: true })));
  return visit.resume(resolved);
}

/** A promise that nothing waits for stops nobody. */
export function withoutWaiting(visit: Visit, work: () => Term): Term {
  const thrown: Exit[] = [];
  visit.catchers.push(thrown);
  const value = work();
  visit.catchers.pop();
  const rejections = thrown.filter(({ isRejection }) => isRejection);
  visit.catchers.at(-1)?.push(...thrown.filter(({ isRejection }) => !isRejection));
  if (rejections.length === 0) return value;
  visit.state = visit.merged([visit.state, ...rejections.map(({ state }) => state)]);
  visit.dismissHalt();
  return { truth: true };
}
