import { createRequire } from 'node:module';
import type { Ignore } from 'ignore';
import { ProbativeError } from '../../core/errors.js';
import { MAX_DEEP_WILDCARDS } from './limits.js';

type Factory = (options: { ignorecase: boolean; allowRelativePaths: boolean }) => Ignore;

/** Patterns in .gitignore syntax. A folder's path ends with a slash. The library loads on first use. */
export function compilePatterns(patterns: readonly string[]): Ignore {
  const create = createRequire(import.meta.url)('ignore') as Factory;
  return create({ ignorecase: false, allowRelativePaths: true }).add(patterns.filter(isAffordable));
}

/** Matching backtracks at each `**`, so a pattern with many could stall an audit. */
function isAffordable(pattern: string): boolean {
  return pattern.split(/\*{2,}/).length - 1 <= MAX_DEEP_WILDCARDS;
}

/** For patterns that people type, which may start with `./`, hold `{a,b}`, or come from Windows. */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  const costly = patterns.find((pattern) => !isAffordable(pattern));
  if (costly) {
    const message = `The pattern ${costly} has more than ${MAX_DEEP_WILDCARDS} of \`**\`.`;
    throw new ProbativeError('bad_pattern', message, 'Use fewer.');
  }
  const plain = patterns.map((pattern) => pattern.replace(/\\(?![[\]*?#! ])/g, '/').replace(/^\.\//, '/'));
  const compiled = compilePatterns(plain.flatMap(expandBraces));
  return (path) => compiled.ignores(path);
}

/** Only the last group, so that the count of patterns cannot multiply. */
function expandBraces(pattern: string): string[] {
  const open = pattern.lastIndexOf('{');
  const close = pattern.indexOf('}', open);
  if (open < 0 || close < 0) return [pattern];
  const choices = pattern.slice(open + 1, close).split(',');
  if (choices.length === 1) return [pattern];
  return choices.map((choice) => pattern.slice(0, open) + choice + pattern.slice(close + 1));
}
