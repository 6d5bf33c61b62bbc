// That a sink is gone proves nothing while its input is newly given to something that the engine cannot vouch for.
import { ANY_INPUT, type Handover, handoverNamed } from '../../code/names/handovers.js';
import type { Fate, KnownFinding } from '../report/comparison.js';
import type { Side } from './known.js';
import { routeOf } from './matching.js';

const namesIn = ({ unmodelled = {} }: Side): string[] => Object.values(unmodelled).flat();
const overlaps = (left: string, right: string): boolean =>
  `${left}.`.startsWith(`${right}.`) || right.startsWith(`${left}.`);

/** With `isBound`, the query is now constant. A value that is passed on alone is then one of its parameters. */
export function handedOnJudge(
  earlier: Side,
  later: Side,
): (finding: KnownFinding, category: string, isBound: boolean) => Fate | undefined {
  const old = new Set(namesIn(earlier));
  const added = namesIn(later).flatMap((name) => (old.has(name) ? [] : (handoverNamed(name) ?? [])));
  const routes = new Set([...later.entries].map(routeOf));

  return ({ paths = [] }, category, isBound) => {
    const isOnPath = ({ entry, input }: Handover): boolean =>
      paths.some((path) => {
        const route = routeOf(path.entry ?? '');
        if (route && routes.has(route) && routeOf(entry) === route) return true;
        // Its route may have another address now. Then only the input is left to know it by.
        const isUnplaced = !routes.has(route) || !routes.has(routeOf(entry));
        return isUnplaced && (input === ANY_INPUT || overlaps(input, path.part ?? path.source ?? ''));
      });
    const handover = (isBound ? added.filter(({ outline }) => outline) : added).find(
      (each) => each.categories.includes(category) === (each.scope === 'for') && isOnPath(each),
    );
    if (!handover) return undefined;
    const place = handover.place.replace(/ \([^()]*\)$/, '');
    const verb = handover.input === ANY_INPUT ? 'may now go' : 'now goes';
    return { status: 'undecided', reason: `input ${verb} to ${place}, where it is not known to be safe` };
  };
}
