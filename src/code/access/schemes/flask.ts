// Flask and the frameworks that took its shape: hooks that run before a request, and decorators.
import type { Plan } from '../judge.js';
import {
  assumed,
  codeLayer,
  decoratorLayer,
  type Layer,
  marksOf,
  marksOfClass,
  runDecorators,
  runMethod,
} from '../layers.js';
import { passesAll } from '../visit/requirements.js';
import { constant, list, REQUEST, textIn } from '../visit/terms.js';
import { decoratorsBelow } from './fastapi.js';
import { type Route, registration, spotOfCall, termsOf } from './route.js';
import { libraryWrappers, middlewareLayer } from './routers.js';

export function flaskScheme(route: Route): Plan {
  const { world, placed, point, owner, handler, closure } = route;
  const routers = placed?.routers ?? [];
  const isMounted = routers.some((router) =>
    world.termOf({ shapes: [router as never], marks: [] }).path?.endsWith('.Flask'),
  );
  const hooks = world.callsNamed('before_request', 'before_app_request').flatMap((call): Layer[] => {
    const receiver = world.termOf(call.receiver);
    const applies =
      call.name === 'before_app_request' ||
      routers.includes(receiver.shape as object) ||
      (!isMounted && receiver.path?.endsWith('.Flask'));
    const hook = world.termOf(call.decorated ?? call.args[0]);
    const written = hook.callable?.closure.wraps ?? hook.callable?.closure;
    if (!applies || !written) return [];
    const below = marksOf(written).filter(
      ({ annotation }) =>
        annotation.at > call.at && spotOfCall({ file: '', at: annotation.at }).line > spotOfCall(call).line,
    );
    const isAssumed = !routers.includes(receiver.shape as object) && world.callsNamed('Flask').length > 1;
    const layers = [
      ...(call.decorated ? below : marksOf(written)).map(decoratorLayer),
      codeLayer(spotOfCall(call), { callable: { closure: written } }, 'value'),
    ];
    return isAssumed ? layers.map((layer) => assumed(layer, 'may belong to another application')) : layers;
  });
  const listed = ['decorators', 'method_decorators'].flatMap((name): Layer[] => {
    const found = owner && world.field(owner, name);
    const value = owner && found && world.member(owner, name);
    if (!found || !value) return [];
    const own = value.items ? value : (world.entries(value).get(point.method.toLowerCase()) ?? list([]));
    const spot = spotOfCall({ file: found.owner.parts[0]?.file.path ?? point.file, at: found.field.at });
    const written = found.field.value;
    // The engine leaves room in an empty list for what other code may add, and that is no decorator.
    const isEmpty = written?.kind === 'list' && written.items.length === 0;
    return (own.items ?? [own])
      .filter((each) => !isEmpty || each.callable || each.path || each.class)
      .map((each) => ({
        spot,
        name,
        run: (visit) => runDecorators(visit, { ...list([each]), isOneOfMany: own.isOneOfMany }),
      }));
  });
  const prepares = owner && world.methods(owner, 'prepare')[0];
  const isFlask = /flask|quart/.test(point.framework);
  const layers: Layer[] = [
    ...hooks,
    ...(isFlask ? [] : (placed?.middleware ?? []).map((value) => middlewareLayer(route, value))),
    ...libraryWrappers(world.termOf(placed?.route.handler), point).filter(({ name }) => name !== 'as_view'),
    ...marksOfClass(world, owner)
      .filter(({ annotation }) => JSON.stringify(annotation.target).includes('required'))
      .map(decoratorLayer),
    ...listed,
    ...(prepares
      ? [
          {
            spot: spotOfCall({ file: prepares.file.path, at: prepares.ir.at }),
            name: 'prepare',
            run: (visit) => void runMethod(visit, world.instance(owner), ['prepare'], 'halt'),
          } satisfies Layer,
        ]
      : []),
    ...decoratorsBelow(route),
  ];
  const call = registration(route);
  const blueprint = textIn(world.termOf(call?.receiver).made?.args[0]);
  const own = (call && textIn(termsOf(world, call).named.get('endpoint'))) ?? (owner ? undefined : closure?.ir.name);
  const isOnBlueprint = world.termOf(call?.receiver).path?.includes('Blueprint');
  return {
    layers,
    handler,
    prepare(visit) {
      visit.intercept = ({ args }, { path = '' }) =>
        /^flask_allows2?\.Permission$/.test(path) ? passesAll(visit, args) : undefined;
      visit.view = owner && world.instance(owner);
      if (visit.view && !isFlask) visit.state?.store.set(`${visit.view.key}.request`, REQUEST);
      if (own && (blueprint || !isOnBlueprint)) visit.endpoint = constant(isOnBlueprint ? `${blueprint}.${own}` : own);
      if (blueprint || !isOnBlueprint)
        visit.state?.store.set('request.blueprint', constant(isOnBlueprint ? (blueprint ?? null) : null));
    },
  };
}
