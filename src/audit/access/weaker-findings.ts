// A route that a change made weaker, as a finding.
import type { Snapshot } from '../../code/files/snapshot.js';
import { sha256 } from '../../core/hash.js';
import { groupBy } from '../../core/lists.js';
import { counted } from '../../core/numbers.js';
import type { Finding } from '../finding.js';
import { ID_CHARACTERS } from '../finding-id.js';
import { MAX_ROWS_SHOWN } from '../limits.js';
import { evidenceFor } from '../quotes.js';
import type { WeakerRoute } from './changes.js';
import { routeName } from './rows.js';

/** Of the routes that lost one guard, the first are findings of their own, and the last stands for the rest. */
export function weakerFindings(routes: readonly WeakerRoute[], snapshot: Snapshot): Finding[] {
  return [...groupBy(routes, ({ guard: [first] }) => `${first?.file}:${first?.line}`).values()].flatMap((group) =>
    group
      .slice(0, MAX_ROWS_SHOWN)
      .map((route, index) => findingOf(route, index === MAX_ROWS_SHOWN - 1 ? group.slice(index) : [route], snapshot)),
  );
}

/** One for each check that went. */
export function doubtWarnings(routes: readonly WeakerRoute[]): string[] {
  const groups = [...groupBy(routes, ({ guard: [first] }) => `${first?.file}:${first?.line}`)];
  return groups.slice(0, MAX_ROWS_SHOWN).map(([place, [first, ...others]]) => {
    const more = others.length > 0 ? ` and ${counted(others.length, 'more route')}` : '';
    return `${routeName(first)}${more} lost the check of the caller that the base has at ${place}. Review whether it mattered.`;
  });
}

function findingOf(route: WeakerRoute, all: readonly WeakerRoute[], snapshot: Snapshot): Finding {
  const { file, line, level, reason, guard } = route;
  const name = routeName(route);
  const quoted = guard.slice(0, 2).map((step) => `\`${step.quote}\` (${step.file}:${step.line})`);
  const others = all.length > 1 ? ` The same holds for ${counted(all.length - 1, 'more route')}.` : '';
  return {
    id: `f-${sha256(`weaker-access ${name} ${file} ${line}`).slice(0, ID_CHARACTERS)}`,
    rule: 'weaker-access',
    title: 'Route with a weaker guard',
    cwe: level === 'open' ? 306 : 862,
    severity: 'high',
    confidence: level === 'unknown' || route.was === 'unknown' ? 'medium' : 'high',
    file,
    line,
    message: `${name} ${reason}. Before the change, its guard was ${quoted.join(', with ')}.${others}`,
    fix: 'Put the guard back. If the route is meant to be wider, have that reviewed, and merge it over this check.',
    origin: 'engine',
    evidence: [evidenceFor(snapshot, { file, line, note: `${name} is declared` })],
    removed_guard: guard,
    reachable_by: { level, requires: [] },
    entry_points: all.map(({ method, path, file: home, line: at }) => ({ method, path, file: home, line: at })),
    paths: [],
  };
}
