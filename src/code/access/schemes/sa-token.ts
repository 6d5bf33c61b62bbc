// Sa-Token's routing: `SaRouter.match("/admin/**").notMatch("/admin/login").check(() -> …)`.
import type { Layer } from '../layers.js';
import { type Call, callTerm } from '../visit/calls.js';
import { demand, doubt } from '../visit/guards.js';
import { pick } from '../visit/statements.js';
import { ANYTHING, type Term } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import { argumentsAt, callsIn } from './call-chains.js';
import { type Route, spotOfCall } from './route.js';
import { covers, patternsAt } from './spring-chains.js';
import { isSameApplication } from './spring-modules.js';

/** The truth of a term with this path is whether the request is still matched. */
const MATCHING = 'SaRouter';

function runIf(visit: Visit, truth: boolean | undefined, callback: Term): void {
  const run = (): Term => callTerm(visit, callback, { name: '', args: [{ path: MATCHING, truth: true }] });
  pick(visit, { truth, role: 'setting' }, run, () => ANYTHING);
}

export function saTokenCall(visit: Visit, { name, args, receiver }: Call, { path = '' }: Term): Term | undefined {
  const callback = args.find(({ callable }) => callable);
  if (callback && /^Sa\w*Interceptor$/.test(name)) {
    runIf(visit, true, callback);
    return { path: 'SaInterceptor' };
  }
  if (!/(?:^|\.)SaRouter\.\w+$/.test(path)) return undefined;
  let truth = receiver?.label === MATCHING ? true : receiver?.truth;
  if (/^(?:match|notMatch)/.test(name)) {
    const covered = covers(
      visit,
      '',
      args.filter((each) => each !== callback),
    );
    const holds = covered === undefined ? undefined : covered !== name.startsWith('not');
    truth = truth === false || holds === false ? false : truth && holds;
  }
  if (name === 'stop' && truth !== false)
    pick(
      visit,
      { truth, role: 'setting' },
      () => letThrough(visit),
      () => ANYTHING,
    );
  if (name === 'back') demand(visit, { truth: truth === undefined ? undefined : !truth });
  if (callback) runIf(visit, truth, callback);
  else if (name === 'check' && truth !== false) doubt(visit, 'what it checks was not found');
  return { path: MATCHING, truth };
}

function letThrough(visit: Visit): Term {
  if (visit.state) visit.passes.push(visit.state);
  visit.state = undefined;
  return ANYTHING;
}

/** `new SaServletFilter().addInclude("/**").addExclude("/login").setAuth(…)`. */
export function saFilterLayers(route: Route): Layer[] {
  const { world } = route;
  return world
    .once(world, 'sa filters', () => world.functionsCalling(/^Sa(?:Servlet|Reactor)Filter$/))
    .filter(({ file }) => isSameApplication(route, file.path))
    .flatMap((closure) => {
      const calls = callsIn(closure, false);
      const auth = calls.find(({ name }) => name === 'setAuth');
      if (!auth) return [];
      const run = (visit: Visit): void => {
        const matching = (names: RegExp): (boolean | undefined)[] =>
          calls
            .filter(({ name }) => names.test(name))
            .map((call) => covers(visit, '', patternsAt(visit, route, closure, call)));
        const [included, excluded] = [matching(/^(?:add|set)Include/), matching(/^(?:add|set)Exclude/)];
        if (excluded.includes(true) || included.every((each) => each === false)) return;
        const [callback] = argumentsAt(visit, closure, auth);
        const isSure = included.includes(true) && !excluded.includes(undefined);
        if (callback?.callable) runIf(visit, isSure || undefined, callback);
        else doubt(visit, 'what it checks was not found');
      };
      return [{ spot: spotOfCall(auth), name: 'the Sa-Token filter', run }];
    });
}
