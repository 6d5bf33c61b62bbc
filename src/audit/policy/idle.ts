// Rules, overrides and exclusions that the user wrote, and that do nothing.
import { closest } from 'fastest-levenshtein';
import type { Codebase } from '../../code/codebase.js';
import type { Skipped } from '../../code/files/listing.js';
import { pathMatcher } from '../../code/files/patterns.js';
import { redactText } from '../../core/redact.js';
import type { Finding } from '../finding.js';
import { MAX_ROWS_SHOWN } from '../limits.js';
import { isExcluded } from './out-of-sight.js';
import type { Policy } from './policy.js';

/** Of the patterns given for this audit. Those of the settings may well name what only some checkouts have. */
export function idleExclusionWarnings(patterns: readonly string[], skipped: readonly Skipped[]): string[] {
  const excluded = skipped.filter(isExcluded).map(({ path }) => path);
  return patterns
    .filter((pattern) => !pattern.startsWith('!') && !excluded.some(pathMatcher([pattern])))
    .map((pattern) => `The exclusion ${redactText(pattern)} matches nothing that the audit would read.`);
}

export function idleWarnings(
  { policy, onlyFile }: { policy: Policy; onlyFile?: string },
  codebase: Codebase,
  findings: readonly Finding[],
): string[] {
  const idle = onlyFile === undefined ? codebase.idleRules() : [];
  const known = [...new Set([...codebase.ruleNames(), ...findings.map(({ rule }) => rule)])];
  const unknown = policy.overrides
    .flatMap(({ rule }) => rule)
    .filter((rule) => !known.includes(rule) && !/^cwe-\d+$/i.test(rule));
  return [
    ...idle.slice(0, MAX_ROWS_SHOWN).map(({ section, symbol, nearest }) => {
      const hint = nearest ? ` The nearest symbol is ${redactText(nearest)}.` : '';
      return `Your rule for ${symbol}, under ${section}, matches nothing in this code.${hint}`;
    }),
    ...(idle.length > MAX_ROWS_SHOWN ? [`${idle.length - MAX_ROWS_SHOWN} more of your rules match nothing.`] : []),
    ...unknown.map(
      (rule) => `An override names ${rule}, which no finding has. The nearest rule is ${closest(rule, known)}.`,
    ),
  ];
}
