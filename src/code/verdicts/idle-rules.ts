// A rule that matches nothing protects nothing, and a slip in its symbol would go unseen.
import { closest, distance } from 'fastest-levenshtein';
import type { RuleSource } from '../rules/rule-set.js';

const SECTIONS = ['sources', 'sinks', 'sanitizers', 'guards', 'passes', 'checks', 'renders'] as const;

export interface IdleRule {
  section: (typeof SECTIONS)[number];
  symbol: string;
  nearest?: string;
}

/** `met` holds the name of all that the code calls, and of each source that it reads. */
export function idleRules(user: readonly RuleSource[], met: ReadonlySet<string>): IdleRule[] {
  const names = [...met].sort();
  const plain = names.map(spelling);
  return SECTIONS.flatMap((section) =>
    user
      .flatMap(({ file }) => file[section].flatMap((rule) => rule.symbol ?? []))
      .filter((symbol) => !plain.some(matcher(spelling(symbol))))
      .map((symbol) => ({ section, symbol, nearest: nearestTo(symbol, names) })),
  );
}

function spelling(symbol: string): string {
  return symbol
    .replace(/::|->|\\/g, '.')
    .replace(/^\./, '')
    .toLowerCase();
}

function matcher(symbol: string): (name: string) => boolean {
  if (symbol.startsWith('*.')) return (name) => name.endsWith(symbol.slice(1));
  return symbol.endsWith('.*') ? (name) => name.startsWith(symbol.slice(0, -1)) : (name) => name === symbol;
}

/** The same function under another owner is the commonest slip, and a typing error the next. */
function nearestTo(symbol: string, names: readonly string[]): string | undefined {
  const lastOf = (name: string): string => spelling(name).replace(/^.*\./, '');
  const namesakes = names.filter((name) => lastOf(name) === lastOf(symbol));
  if (namesakes.length > 0) return closest(symbol, namesakes);
  const nearest = names.length > 0 ? closest(symbol, names) : undefined;
  return nearest && distance(symbol, nearest) <= symbol.length / 2 ? nearest : undefined;
}
