// A rule that matches nothing protects nothing, and a slip in its symbol would go unseen.
import { closest, distance } from 'fastest-levenshtein';
import type { Project } from '../project/project.js';
import { ROUTING_SECTIONS, type Section } from '../rules/routing.js';
import type { RuleSource } from '../rules/rule-set.js';
import { annotationsMet, callsMet, type Met } from './routing-met.js';

const SECTIONS = ['sources', 'sinks', 'sanitizers', 'guards', 'passes', 'checks', 'renders'] as const;

export interface IdleRule {
  section: (typeof SECTIONS)[number] | Section;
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

export function idleRoutingRules(user: readonly RuleSource[], project: Project): IdleRule[] {
  const rules = ROUTING_SECTIONS.flatMap((section) =>
    user.flatMap(({ file }) => file[section].map((rule): RoutingSubject => ({ ...rule, section }))),
  );
  const calls = rules.flatMap(({ section, symbol = [] }) => symbol.map((name) => ({ section, symbol: name })));
  const annotations = rules.flatMap(({ section, annotation = [] }) =>
    annotation.map((symbol) => ({ section, symbol })),
  );
  return [
    ...(calls.length > 0 ? unfitted(calls, callsMet(project)) : []),
    ...(annotations.length > 0 ? unfitted(annotations, annotationsMet(project)) : []),
  ];
}

interface RoutingSubject {
  section: Section;
  symbol?: string[];
  annotation?: string[];
}

function unfitted(rules: readonly IdleRule[], met: readonly Met[]): IdleRule[] {
  const keyOf = ({ section, symbol }: IdleRule): string => `${section} ${spelling(symbol)}`;
  const fitted = new Set(met.flatMap(({ fitting }) => fitting.filter(({ fromUser }) => fromUser).map(keyOf)));
  const names = [...new Set(met.map(({ name }) => name))].sort();
  return rules
    .filter((rule) => !fitted.has(keyOf(rule)))
    .map((rule) => {
      const others = names.filter((name) => name !== rule.symbol);
      return { ...rule, nearest: nearestTo(rule.symbol, others) };
    });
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
