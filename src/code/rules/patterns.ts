import { expandBraces } from '../names/braces.js';
import { MAX_PATTERN_EXPANSIONS, MAX_PATTERN_GROUPS, MAX_SYMBOL_CHARACTERS } from './limits.js';

/** The names that a symbol pattern stands for, or what is wrong with it. */
export function expandPattern(pattern: string): string[] | string {
  const compact = pattern.replace(/\s+/g, '');
  const isLong = (name: string): boolean => name.length > MAX_SYMBOL_CHARACTERS;
  const tooLong = `has a name of more than ${MAX_SYMBOL_CHARACTERS} characters`;
  // Both checks bound the work of expanding.
  if (compact.split('{').length - 1 > MAX_PATTERN_GROUPS) return `has more than ${MAX_PATTERN_GROUPS} pairs of braces`;
  if (compact.split(/[{,}]/).some(isLong)) return tooLong;
  const names = expandBraces(compact, /\{([^{}]*)\}/, MAX_PATTERN_EXPANSIONS);
  if (!names) return `stands for more than ${MAX_PATTERN_EXPANSIONS} names`;
  if (names.some((name) => /[{}]/.test(name))) return 'has unbalanced braces';
  return names.some(isLong) ? tooLong : names;
}
