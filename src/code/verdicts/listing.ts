// The sinks and blind spots of the whole project, from the facts of its files.
import { compareText, sha256 } from '../../core/hash.js';
import type { LoadedFile } from '../index/program.js';
import type { TakenFile } from '../intake/intake.js';
import type { Site } from '../inventory/sites.js';
import { columnOf, lineOf } from '../ir/position.js';
import type { BlindSpot, Sink } from '../project-map.js';
import type { FoundEntry } from '../wiring/start-up.js';

export interface ListedSink {
  sink: Sink;
  site: Site;
}

export function sinkAt(file: string, site: Pick<Site, 'at' | 'symbol' | 'category'> & Pick<Sink, 'resolution'>): Sink {
  const { at, symbol, category, resolution } = site;
  const id = `sink-${sha256(`${file}:${at}:${category}`).slice(0, 12)}`;
  return { id, file, line: lineOf(at), column: columnOf(at), sink_symbol: symbol, category, resolution };
}

export function listSinks(
  files: ReadonlyMap<string, LoadedFile>,
  entries: readonly FoundEntry[],
  flags: ReadonlySet<string>,
): ListedSink[] {
  const listed = new Map<string, ListedSink>();
  const add = (file: LoadedFile, site: Site): void => {
    const sink = sinkAt(file.path, site);
    if (!site.flag || flags.has(site.flag)) listed.set(sink.id, { sink, site });
  };
  for (const file of files.values()) for (const site of file.facts.sites) add(file, site);
  for (const { analysis } of entries) if (analysis) for (const site of returnSites(analysis)) add(analysis.file, site);
  return [...listed.values()].sort(
    (left, right) => compareText(left.sink.file, right.sink.file) || left.site.at - right.site.at,
  );
}

/** Where a framework sends what a handler returns to the client, each return of text is a sink. */
function returnSites({ file, entry }: NonNullable<FoundEntry['analysis']>): Site[] {
  if (!entry.returns) return [];
  const { name, rules } = file.rules.symbols.resolve(entry.returns);
  const listedRules = rules.sinks.filter(
    ({ category, when }) => !when && file.rules.categories.get(category).inventory,
  );
  return (file.facts.functions[entry.function]?.returns ?? []).flatMap((at) =>
    listedRules.map(
      ({ category }): Site => ({ at, symbol: name, category, resolution: 'resolved', function: entry.function }),
    ),
  );
}

export function blindSpotsOf({ source: { path: file }, summary }: TakenFile): BlindSpot[] {
  const [fault] = summary.faults;
  const more = summary.faults.length > 1 ? ` (and ${summary.faults.length - 1} more)` : '';
  const dynamic = [...new Set(summary.facts?.dynamicCalls)];
  return [
    ...(fault
      ? [
          {
            file,
            line: fault.line,
            kind: fault.isOurs ? ('engine_fault' as const) : ('parse_error' as const),
            reason: `part of it was not parsed: ${fault.reason}${more}`,
          },
        ]
      : []),
    ...(summary.bounds ?? []).map((bound) => ({ file, ...bound, kind: 'bound' as const })),
    ...dynamic.map((line) => ({
      file,
      line,
      kind: 'dynamic_call' as const,
      reason: 'a dynamic call: its target is chosen at run time',
    })),
  ];
}
