// A sink whose doubt is already a flaw on its own line leaves nothing to decide.
import { groupBy } from '../../core/lists.js';
import type { Sink } from '../project-map.js';
import type { Flaw, SinkVerdict } from '../results.js';
import type { Categories } from '../rules/rule-set.js';

const lineKey = ({ file, line }: { file: string; line: number }): string => `${file}:${line}`;

export function withReported(
  verdicts: readonly SinkVerdict[],
  flaws: readonly Flaw[],
  sinks: readonly Sink[],
  categories: Categories,
): SinkVerdict[] {
  const flawsByLine = groupBy(flaws, lineKey);
  const sinksByLine = groupBy(sinks, lineKey);
  return verdicts.map((sink) => {
    const onItsLine = sink.verdict === 'undecided' && flawsByLine.get(lineKey(sink));
    if (!onItsLine) return sink;
    const alike = (sinksByLine.get(lineKey(sink)) ?? []).filter(({ category }) => category === sink.category);
    const answersDoubt = ({ sinkId, confidence }: Flaw): boolean => {
      // A check, as for a slow pattern, names no sink. It has low confidence where it saw no input.
      if (!sinkId) return alike.length === 1 && confidence !== 'low';
      // In `execute(text(input))`, the outer call doubts only what the inner one has reported.
      return alike.some(({ id, sink_symbol: symbol }) => id === sinkId && sink.reason.endsWith(`judged at ${symbol}`));
    };
    const flaw = onItsLine.find((each) => each.cwe === categories.get(sink.category).cwe && answersDoubt(each));
    if (!flaw) return sink;
    const { cause: _, ...place } = sink;
    return { ...place, verdict: 'reached', reason: `input reaches it, and is reported on its line as ${flaw.rule}` };
  });
}
