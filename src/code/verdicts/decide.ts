// From the records of all files to verdicts and flaws.

import { withReach } from '../access/reach.js';
import type { RouteAccess } from '../access/result.js';
import { entryId, placeKey } from '../flow/recorder.js';
import { positionOf } from '../ir/position.js';
import type { Project } from '../project/project.js';
import type { Sink } from '../project-map.js';
import type { Analysis, SinkVerdict } from '../results.js';
import { functionIndexAt, waysInto } from './call-graph.js';
import { withChecks } from './checked-flaws.js';
import { flawsOf } from './flaws.js';
import { withLikelihood } from './likelihood.js';
import { type ListedSink, sinkAt } from './listing.js';
import type { MergedRecords } from './merged.js';
import { withReported } from './reported-sinks.js';
import { joinThroughStorage } from './through-storage.js';
import { Unparsed } from './unparsed.js';
import { UnreadCallers } from './unread-callers.js';
import { Judge } from './verdicts.js';
import { Wording } from './wording.js';

const NO_SINK = { verdict: 'undecided', cause: 'unknown_value', reason: 'the engine knows no sink here' } as const;

/** `listed` is the engine's own inventory, and `sinks` those that the caller asks about. */
export function decide(
  project: Project,
  records: MergedRecords,
  listed: readonly ListedSink[],
  sinks: readonly Sink[],
  access: readonly RouteAccess[],
): Analysis {
  const { files } = project;
  const { categories } = project.toolkits;
  joinThroughStorage(records.observations.values(), records.stored);
  const judge = new Judge(records, files, new UnreadCallers(project));
  const unparsed = new Unparsed(project, records);
  const sites = new Map(listed.map(({ sink, site }) => [sink.id, site]));
  const ids = new Map(
    sinks.map((sink) => [placeKey(sink.file, positionOf(sink.line, sink.column), sink.category), sink.id]),
  );
  const addedSinks: Sink[] = [];
  for (const [key, { file, at, category, symbol, byName }] of records.observations) {
    if (ids.has(key) || !categories.get(category).inventory) continue;
    const sink = sinkAt(file, { at, symbol, category, resolution: byName ? 'by_name' : 'resolved' });
    // A sink that the caller left out of its list stays out.
    if (sites.has(sink.id)) continue;
    addedSinks.push(sink);
    ids.set(key, sink.id);
  }
  const otherForms = new Set([...ids].flatMap(([key, id]) => (records.observations.get(key)?.isOtherForm ? id : [])));
  // A call is listed by its name where only the analysis can tell whose it is: `c.req.query('id')` runs no SQL.
  for (const { id, file, line, column, category, resolution } of sinks) {
    const at = positionOf(line, column);
    const isPassedOver =
      records.visited.has(`${file}:${at}`) && !records.observations.has(placeKey(file, at, category));
    if (resolution === 'by_name' && isPassedOver) otherForms.add(id);
  }
  const verdicts = [...sinks, ...addedSinks].map(
    ({ id, file: path, line, column, category, resolution }): SinkVerdict => {
      const [file, at] = [files.get(path), positionOf(line, column)];
      const seen = records.observations.get(placeKey(path, at, category));
      const site = sites.get(id) ?? (file && seen && { at, function: functionIndexAt(file, line) });
      const place = { id, file: path, line, category };
      if (!file || !site) return { ...place, ...(resolution === 'text' ? unparsed.unseen(path) : NO_SINK) };
      const proof = {
        file: path,
        holder: file.functionId(site.function),
        isLiteral: 'literal' in site && site.literal === true,
        restsOnCallers: Object.keys(seen?.parameters ?? {}).length > 0,
      };
      const doubted = seen?.hit ? Object.keys(seen.doubtedCalls ?? {}).length : 0;
      const verdict = unparsed.limit(judge.decide(file, site, seen), proof);
      const brought = Object.keys({ ...seen?.doubtedCalls, ...seen?.doubtedInputs }).length;
      const ways = verdict.verdict === 'undecided' && { ways_in: waysInto(proof.holder, records) + brought };
      return { ...place, ...verdict, ...(doubted > 0 && { undecided_paths: doubted }), ...ways };
    },
  );
  const blindSpots = [...records.blindSpots.values()];
  const checked = {
    files: project.taken,
    code: files,
    access,
    conducts: records.conducts,
    categories,
  };
  const entryPoints = new Map(
    project
      .start()
      .entries.flatMap(({ point, analysis }) => (analysis ? [[entryId(analysis.entry.step), point] as const] : [])),
  );
  const found = flawsOf(records, { categories, files, sinkIds: ids, entryPoints });
  const flaws = withLikelihood(withReach(withChecks(found, checked), access));
  const notSinks = verdicts.flatMap(({ id, verdict }) => (verdict === 'cleared' && otherForms.has(id) ? id : []));
  const wording = new Wording(files, [...entryPoints.values()]);
  const reported = withReported(verdicts, flaws, [...sinks, ...addedSinks], categories);
  return {
    verdicts: reported.map((verdict) => ({ ...verdict, reason: wording.of(verdict.reason) })),
    notSinks,
    flaws: flaws.map((flaw) => wording.ofFlaw(flaw)),
    addedSinks,
    blindSpots,
    languagesWithInput: [...records.readingInput],
  };
}
