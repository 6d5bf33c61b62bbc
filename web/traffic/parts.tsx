import type { ReactNode } from 'react';
import type { Composition, Part } from '../../src/tap/report/composition';
import { count, percent } from '../format';

export const PARTS: Record<Part, string> = {
  system: 'System text',
  tools: 'Tool schemas',
  skills: 'Skills',
  memory: 'Memory files',
  history: 'History',
  tool_results: 'Tool results',
  host: 'Host-injected text',
  user: "User's new words",
};
export const PART_NAMES = Object.keys(PARTS) as Part[];

/** Totals by part, which are also the legend of the chart. */
export function Parts({ estimated: { parts, total } }: { estimated: Composition }): ReactNode {
  return (
    <ul className="legend parts" aria-label="Totals by part">
      {PART_NAMES.filter((part) => parts[part] > 0).map((part) => (
        <li key={part}>
          <i className={`part-${part}`} /> {PARTS[part]} <b>{count(parts[part])}</b> {percent(parts[part] / total)}
        </li>
      ))}
    </ul>
  );
}
