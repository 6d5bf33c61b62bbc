import { escapeLine } from '../../core/escape.js';
import type { ExplainedSink, Explanation } from '../explain.js';
import { findingLines, listingLines, type Paint, paragraphs } from './text.js';
import { placeOf } from './wording.js';

export function renderExplanation(explanation: Explanation, paint: Paint): string {
  const { quote, sinks, function: owner } = explanation;
  const sinkRows = (list: ExplainedSink[]): [string, string][] =>
    list.map((sink) => [
      `line ${sink.line}`,
      `${sink.category} sink ${sink.sink_symbol}, ${sink.verdict}: ${sink.reason}`,
    ]);
  const routes = explanation.entry_points.map((entry): [string, string] => [
    `${entry.method} ${entry.path}`,
    placeOf(entry),
  ]);
  return paragraphs([
    [
      `${paint('bold', placeOf(explanation))}${owner?.name ? paint('dim', `  in ${owner.name}`) : ''}`,
      ...(quote ? [`  ${escapeLine(quote)}`] : []),
    ],
    [paint('bold', explanation.summary)],
    ...[...explanation.findings, ...explanation.suppressed, ...explanation.passing_through].map((finding) =>
      findingLines(finding, paint),
    ),
    listingLines({ title: 'Sinks on this line', rows: sinkRows(sinks) }, paint),
    listingLines({ title: 'Sinks nearby', rows: sinks.length > 0 ? [] : sinkRows(explanation.nearby_sinks) }, paint),
    listingLines(
      { title: 'Blind spots', rows: explanation.blind_spots.map((spot) => [placeOf(spot), spot.reason]) },
      paint,
    ),
    listingLines({ title: 'Called from', rows: routes }, paint),
  ]);
}
