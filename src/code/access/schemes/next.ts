// Next.js runs `middleware.ts` before the paths that its matcher names.
import type { Plan } from '../judge.js';
import { type Layer, runCode, runLibraryMiddleware } from '../layers.js';
import { doubt } from '../visit/guards.js';
import { flatten, REQUEST, type Term } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import type { World } from '../world.js';
import { runClerkMiddleware } from './clerk.js';
import { matchesRoute } from './next-matchers.js';
import { lineMatching, type Route } from './route.js';
import { routerScheme } from './routers.js';

export function nextScheme(route: Route): Plan {
  const { world, point } = route;
  const plan = routerScheme(route);
  const root = /^(.*?\/)??(?:app|pages)\//.exec(point.file)?.[1] ?? '';
  const file = ['middleware', 'proxy'].flatMap((name) =>
    ['ts', 'js'].flatMap((ending) => world.file(`${root}${name}.${ending}`) ?? []),
  )[0];
  if (!file) return plan;
  const exported = world.entries(world.module(file));
  const given = exported.get('middleware') ?? exported.get('proxy') ?? exported.get('default') ?? {};
  const matches = isMatched(world, world.entries(exported.get('config') ?? {}).get('matcher'), point.path);
  const layer: Layer = {
    spot: lineMatching(world, file.path, /export\s+(?:default|(?:async\s+)?function|const\s+(?:middleware|proxy)|\{)/),
    name: 'middleware',
    run: (visit) => (matches ? runExported(visit, given) : doubt(visit, 'its matcher was not read')),
  };
  return matches === false ? plan : { ...plan, layers: [layer, ...plan.layers] };
}

function runExported(visit: Visit, given: Term): void {
  const { world } = visit;
  const { path, made } = given;
  if (runClerkMiddleware(visit, given)) return;
  const inner = given.callable ? given : made?.args.find(({ callable }) => callable);
  const authorized = made?.args
    .map((each) => world.entries(world.entries(each).get('callbacks') ?? {}).get('authorized'))
    .find(Boolean);
  if (authorized) runCode(visit, authorized, 'truth', [{ ...REQUEST }]);
  else {
    if (path) runLibraryMiddleware(visit, path);
    if (inner) runCode(visit, inner, 'value', [REQUEST, REQUEST]);
    else if (!path) doubt(visit, 'what it exports was not found');
  }
}

function isMatched(world: World, matcher: Term | undefined, path: string): boolean | undefined {
  if (!matcher) return true;
  const results = flatten([matcher], 1).map((each) => {
    const fields = world.entries(each);
    const matches = matchesRoute(fields.get('source') ?? each, path);
    // The client chooses the headers, cookies and parameters that these ask about.
    return matches && (fields.has('has') || fields.has('missing')) ? undefined : matches;
  });
  return results.includes(true) || (results.includes(undefined) ? undefined : false);
}
