// Code's checks on what a reviewer would add to the map. Each gives the addition, or the reason why not.

import { positionOf } from '../../../code/ir/position.js';
import type { EntryPoint, Sink } from '../../../code/project-map.js';
import { sinkAt } from '../../../code/verdicts/listing.js';
import { placeOf } from '../../report/wording.js';
import type { Proposed } from '../answers.js';
import { auditedPath, type Citation, citationFault, type Grounds, isCode } from './citations.js';

export async function checkEntry(proposed: Proposed<'entry_points'>, grounds: Grounds): Promise<EntryPoint | string> {
  const place = await checkPlace(proposed, grounds);
  if (typeof place === 'string') return place;
  // A prefix may come from another line, but the path's last fixed word must stand on this one.
  const word = proposed.path.match(/(?<![:{<\p{L}\p{N}_-])[\p{L}\p{N}_-]+/gu)?.at(-1) ?? '';
  if (!place.text.toLowerCase().includes(word.toLowerCase())) return `${placeOf(place)} does not name ${proposed.path}`;
  const served = proposed.handler ? await checkPlace(proposed.handler, grounds) : undefined;
  if (typeof served === 'string') return served;
  const node = served && grounds.near.graph.functionAt(served.file, served.line);
  const handler = node && !grounds.near.isTopLevel(node) ? node : undefined;
  return {
    type: proposed.type,
    file: place.file,
    line: place.line,
    method: proposed.method.toUpperCase(),
    path: proposed.path,
    framework: 'model',
    ...(handler && {
      handler: { file: handler.file, name: handler.name, line: handler.line, end_line: handler.end_line },
    }),
    middleware: [],
  };
}

export async function checkSink(proposed: Proposed<'sinks'>, grounds: Grounds): Promise<Sink | string> {
  const place = await checkPlace(proposed, grounds);
  if (typeof place === 'string') return place;
  const { symbol, category } = proposed;
  const column = place.text.indexOf(symbol) + 1;
  if (column === 0) return `${placeOf(place)} does not hold ${symbol}`;
  return sinkAt(place.file, { at: positionOf(place.line, column), symbol, category, resolution: 'text' });
}

async function checkPlace(cited: Citation, grounds: Grounds): Promise<(Citation & { text: string }) | string> {
  const { near } = grounds;
  const { snapshot } = near.source;
  const place = { ...cited, file: auditedPath(snapshot, cited.file) };
  const fault = citationFault(place, grounds);
  if (fault) return fault;
  if (!(await isCode(snapshot, place.file, place.line))) return `${placeOf(place)} is a comment`;
  return { ...place, text: near.source.lines(place.file)[place.line - 1] ?? '' };
}
