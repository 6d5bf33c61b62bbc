// Elysia's hooks and macros, which are not followed. Any of them may be a guard.
import type { WiringCall } from '../../wiring/framework.js';
import type { Plan } from '../judge.js';
import type { Layer } from '../layers.js';
import { doubt } from '../visit/guards.js';
import { type Route, registration, spotOfCall, termsOf } from './route.js';
import { routerScheme } from './routers.js';

const STOPS_NOBODY =
  /^(?:body|query|params|headers|cookie|response|detail|tags|type|parse|error|mapResponse|after\w+|as|schema|config)$/;

export function elysiaScheme(route: Route): Plan {
  const { world, placed } = route;
  const plan = routerScheme(route);
  const own = registration(route);
  if (!own) return plan;
  const isAbove = (call: WiringCall): boolean =>
    [call.receiver, call.result].some((router) => placed?.routers.includes(router?.shapes[0] as object)) &&
    world.calls.indexOf(call) < world.calls.indexOf(own);
  const hooksOf = (call: WiringCall): string[] => {
    if (call.name.startsWith('on')) return [call.name];
    const { args } = termsOf(world, call);
    const options = (call === own ? args.slice(2) : args).flatMap((term) => [...world.entries(term)]);
    const isFollowed = (name: string): boolean => call === own && name === 'beforeHandle';
    return options.flatMap(([name, { truth }]) =>
      truth === false || STOPS_NOBODY.test(name) || isFollowed(name) ? [] : name,
    );
  };
  const layers = [...world.callsNamed('guard', 'group', 'onBeforeHandle').filter(isAbove), own].flatMap((call) =>
    hooksOf(call).map(
      (name): Layer => ({ spot: spotOfCall(call), name, run: (visit) => doubt(visit, 'this hook was not followed') }),
    ),
  );
  return { ...plan, layers: [...plan.layers, ...layers] };
}
