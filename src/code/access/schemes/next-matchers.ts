// The patterns of paths that Next.js's middleware is given.
import { matchesPath, matchesPattern } from '../visit/builtins.js';
import { type Term, textIn } from '../visit/terms.js';

/** Gives nothing where the pattern could not be read. */
export function matchesRoute(route: Term, path: string): boolean | undefined {
  if (route.pattern) return matchesPattern(route.pattern, path);
  const source = textIn(route);
  if (source === undefined) return undefined;
  // The usual way to name every path but some, as in `/((?!api|_next).*)`.
  const [, before, excepted] = /^(.*?)\(\(\?!(.*)\)\.\*\)$/.exec(source) ?? [];
  if (before !== undefined && excepted !== undefined)
    return path.startsWith(before) && isKept(excepted, path.slice(before.length));
  return source.includes('(')
    ? matchesPattern(`^${source.replace(/:\w+(?=\()/g, '').replace(/:\w+/g, '[^/]+')}$`, path)
    : matchesPath(source.replace(/\/:\w+\+/g, '/*/**'), path);
}

/** RE2 has no look-ahead. Without those inside them, as in `js(?!on)`, the exceptions can only be wider. */
function isKept(excepted: string, rest: string): boolean | undefined {
  const wider = excepted.replace(/\(\?![^()]*\)/g, '');
  const isExcepted = matchesPattern(`^(?:${wider})`, rest);
  return isExcepted === undefined || (isExcepted && wider !== excepted) ? undefined : !isExcepted;
}
