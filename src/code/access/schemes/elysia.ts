// Elysia's hooks and macros, which are not followed. Any of them may be a guard.
import { lineOf } from '../../ir/position.js';
import type { WiringCall } from '../../wiring/framework.js';
import type { Plan } from '../judge.js';
import type { Layer } from '../layers.js';
import { doubt } from '../visit/guards.js';
import type { Term } from '../visit/terms.js';
import type { World } from '../world.js';
import { type Route, registration, spotOfCall, termsOf } from './route.js';
import { routerScheme } from './routers.js';

const STOPS_NOBODY =
  /^(?:body|query|params|headers|cookie|response|detail|tags|type|parse|error|mapResponse|after\w+|as|schema|config)$/;

/** These mostly add to the context, and can refuse as well. */
const EARLY_HOOKS = ['derive', 'resolve', 'onRequest', 'onTransform'];
const REFUSES = /\b40[13]\b|\bthrow\b|redirect|unauthori[sz]ed|forbidden/i;

function mayRefuse(world: World, { callable }: Term): boolean {
  if (!callable) return false;
  const { file, ir } = callable.closure;
  return world
    .lines(file.path)
    .slice(lineOf(ir.at) - 1, ir.endLine)
    .some((line) => REFUSES.test(line));
}

export function elysiaScheme(route: Route): Plan {
  const { world, placed } = route;
  // What the chain was given before the route is no middleware that calls `next`.
  const plan = routerScheme({ ...route, placed: placed && { ...placed, middleware: placed.route.middleware ?? [] } });
  const own = registration(route);
  if (!own) return plan;
  const isAbove = (call: WiringCall): boolean =>
    [call.receiver, call.result].some((router) => placed?.routers.includes(router?.shapes[0] as object)) &&
    world.calls.indexOf(call) < world.calls.indexOf(own);
  const hooksOf = (call: WiringCall): string[] => {
    if (call.name === 'onBeforeHandle') return [call.name];
    const { args } = termsOf(world, call);
    if (EARLY_HOOKS.includes(call.name)) return args.some((term) => mayRefuse(world, term)) ? [call.name] : [];
    const options = (call === own ? args.slice(2) : args).flatMap((term) => [...world.entries(term)]);
    const isFollowed = (name: string): boolean => call === own && name === 'beforeHandle';
    return options.flatMap(([name, { truth }]) =>
      truth === false || STOPS_NOBODY.test(name) || isFollowed(name) ? [] : name,
    );
  };
  const layers = [...world.callsNamed('guard', 'group', 'onBeforeHandle', ...EARLY_HOOKS).filter(isAbove), own].flatMap(
    (call) =>
      hooksOf(call).map(
        (name): Layer => ({ spot: spotOfCall(call), name, run: (visit) => doubt(visit, 'this hook was not followed') }),
      ),
  );
  return { ...plan, layers: [...plan.layers, ...layers] };
}
