import { createRequire } from 'node:module';
import type { Ignore } from 'ignore';
import { ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { expandBraces } from '../names/braces.js';
import { MAX_DEEP_WILDCARDS, MAX_PATH_PATTERN_CHARACTERS, MAX_PATH_PATTERN_EXPANSIONS } from './limits.js';

type Factory = (options: { ignorecase: boolean; allowRelativePaths: boolean }) => Ignore;

/** Braces with no comma are part of a name, as in a project template's `{{name}}`. */
const CHOICES = /\{([^{},]*,[^{}]*)\}/;

/**
 * Patterns in .gitignore syntax. A folder's path ends with a slash. A pattern past a limit is left out, so that it
 * ignores nothing. The library loads on first use.
 */
export function compilePatterns(patterns: readonly string[]): Ignore {
  const create = createRequire(import.meta.url)('ignore') as Factory;
  return create({ ignorecase: false, allowRelativePaths: true }).add(patterns.filter((pattern) => !excessOf(pattern)));
}

function excessOf(pattern: string): string | undefined {
  if (pattern.length > MAX_PATH_PATTERN_CHARACTERS) return `${MAX_PATH_PATTERN_CHARACTERS} characters`;
  return pattern.split(/\*{2,}/).length - 1 > MAX_DEEP_WILDCARDS ? `${MAX_DEEP_WILDCARDS} of \`**\`` : undefined;
}

/** For patterns that people type, which may start with `./`, hold `{a,b}`, or come from Windows. */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  const compiled = compilePatterns(patterns.flatMap(inIgnoreSyntax));
  return (path) => compiled.ignores(path);
}

function inIgnoreSyntax(typed: string): string[] {
  const refuse = (excess: string): never => {
    const message = `The pattern ${truncate(typed, 80)} has more than ${excess}.`;
    throw new ProbativeError('bad_pattern', message, 'Write it as several simpler patterns.');
  };
  const excess = excessOf(typed);
  if (excess) refuse(excess);
  const slashed = typed.replace(/\\(?![[\]*?#! ])/g, '/');
  const patterns =
    expandBraces(slashed, CHOICES, MAX_PATH_PATTERN_EXPANSIONS) ??
    refuse(`${MAX_PATH_PATTERN_EXPANSIONS} alternatives`);
  return patterns.map((pattern) => pattern.replace(/^\.\//, '/'));
}
