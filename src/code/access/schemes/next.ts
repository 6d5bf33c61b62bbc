// Next.js runs `middleware.ts` before the paths that its matcher names.
import type { Plan } from '../judge.js';
import { type Layer, runCode, runLibraryGuard } from '../layers.js';
import { matchesPath, matchesPattern } from '../visit/builtins.js';
import { doubt } from '../visit/guards.js';
import { flatten, REQUEST, type Term, textIn } from '../visit/terms.js';
import type { World } from '../world.js';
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
    run(visit) {
      const inner = given.callable ? given : given.made?.args.find(({ callable }) => callable);
      const options = given.made?.args
        .map((each) => world.entries(world.entries(each).get('callbacks') ?? {}).get('authorized'))
        .find(Boolean);
      if (matches === undefined) doubt(visit, 'its matcher was not read');
      else if (options) runCode(visit, options, 'truth', [{ ...REQUEST }]);
      else if (!given.path || !runLibraryGuard(visit, given.path, { args: [] }, !inner) || inner) {
        if (inner) runCode(visit, inner, 'value', [REQUEST, REQUEST]);
        else if (!given.path) doubt(visit, 'what it exports was not found');
      }
    },
  };
  return matches === false ? plan : { ...plan, layers: [layer, ...plan.layers] };
}

function isMatched(world: World, matcher: Term | undefined, path: string): boolean | undefined {
  if (!matcher) return true;
  const results = flatten([matcher], 1).map((each) => {
    const source = textIn(each) ?? textIn(world.entries(each).get('source'));
    if (source === undefined) return undefined;
    // The usual way to name every path but some, as in `/((?!api|_next).*)`.
    const [, before, excepted] = /^(.*?)\(\(\?!(.*)\)\.\*\)$/.exec(source) ?? [];
    if (before !== undefined)
      return path.startsWith(before) && matchesPattern(`^(?:${excepted})`, path.slice(before.length)) === false;
    return source.includes('(')
      ? matchesPattern(`^${source.replace(/:\w+(?=\()/g, '')}$`, path)
      : matchesPath(source.replace(/\/:\w+\+/g, '/*/**'), path);
  });
  return results.includes(true) || (results.includes(undefined) ? undefined : false);
}
