// A flaw is not fixed while its entry point reaches a new sink of its kind, however little the two look alike.
import { groupBy } from '../../core/lists.js';
import type { FindingPath } from '../finding.js';
import type { Fate, KnownFinding } from '../report/comparison.js';
import { placeOf } from '../report/wording.js';
import type { KnownSink, Side } from './known.js';
import { type Matching, routeOf } from './matching.js';

export function reroutedJudge(
  matches: Matching['matches'],
  earlier: Side,
  later: Side,
  homeOf: (sink: KnownSink) => string,
): (finding: KnownFinding) => Fate | undefined {
  const byId = ({ sinks }: Side) => new Map(sinks.map((sink) => [sink.id, sink]));
  const byHome = ({ sinks }: Side) =>
    groupBy(
      sinks.filter(({ verdict }) => verdict === 'reached'),
      homeOf,
    );
  const [earlierSinks, laterSinks] = [byId(earlier), byId(later)];
  const [before, after] = [byHome(earlier), byHome(later)];
  const isNewSink = (sink: KnownSink): boolean =>
    (after.get(homeOf(sink))?.length ?? 0) > (before.get(homeOf(sink))?.length ?? 0);

  const arrivals = later.findings.flatMap((finding) => {
    const sink = laterSinks.get(finding.sink_id ?? '');
    if (!sink) return [];
    const match = matches.get(finding.id);
    const isWhollyNew = isNewSink(sink) || match?.earlier.length === 0;
    const paths = (isWhollyNew ? finding.paths : match?.newPaths) ?? [];
    return paths.length > 0 ? { finding, category: sink.category, paths } : [];
  });
  const byCategory = groupBy(arrivals, ({ category }) => category);

  return (finding) => {
    const sink = earlierSinks.get(finding.sink_id ?? '');
    const alike = (sink && byCategory.get(sink.category)) ?? [];
    if (!finding.paths) {
      // Its report does not say which entry points it had, so any earlier one may be its own.
      const heir = alike.find(({ paths }) => paths.some(({ entry = '' }) => earlier.entries.has(entry)));
      return heir && { status: 'undecided', reason: `it may have become the finding at ${placeOf(heir.finding)}` };
    }
    const starts = new Set(finding.paths.flatMap((path) => startOf(path) ?? []));
    const heir = alike.find(({ paths }) => paths.some((path) => starts.has(startOf(path) ?? '')));
    const reason = heir && `its entry point now reaches a like sink, reported at ${placeOf(heir.finding)}`;
    return reason ? { status: 'still_reached', reason } : undefined;
  };
}

/** With no entry point, the outermost caller stands for one. */
function startOf({ entry, callers }: FindingPath): string | undefined {
  return entry ? routeOf(entry) : callers?.[0];
}
