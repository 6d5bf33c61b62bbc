// Devise's constraints on routes: `authenticate :user, ->(user) { user.admin? } do`.
import type { Layer } from '../layers.js';
import { demandAnyOf, demandSignIn, doubt } from '../visit/guards.js';
import type { Visit } from '../visit/visit.js';
import type { Route } from './route.js';

const CONSTRAINT = /^\s*authenticated?\b[ (]*(?::(\w+))?(.*)/;
const ASKS_ONE_FLAG = /\{\s*(?:\|\w+\|\s*)?\w+&?\.(\w+\??)\s*\}/;

/** Nothing, where no such block stands around the route. */
export function deviseConstraint({ world, point }: Route): Layer | undefined {
  const lines = world.lines(point.file);
  const indentOf = (text = ''): number => text.search(/\S/);
  let indent = indentOf(lines[point.line - 1]);
  for (let line = point.line - 1; line > 0; line--) {
    const text = lines[line - 1] ?? '';
    if (indentOf(text) < 0 || indentOf(text) >= indent) continue;
    indent = indentOf(text);
    const [found, scope = '', rest = ''] = CONSTRAINT.exec(text) ?? [];
    if (!found) continue;
    const flag = ASKS_ONE_FLAG.exec(rest)?.[1];
    const run = (visit: Visit): void => {
      if (!flag && /->|lambda|proc/.test(rest)) doubt(visit, 'its condition was not read');
      else demandSignIn(visit);
      if (flag) demandAnyOf(visit, [flag], true);
      else if (scope.includes('admin')) demandAnyOf(visit, [scope]);
    };
    return { spot: { file: point.file, line }, name: 'authenticate', run };
  }
  return undefined;
}
