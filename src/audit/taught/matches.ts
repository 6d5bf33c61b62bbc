// The lines of the project that a rule names.
import type { Snapshot } from '../../code/files/snapshot.js';
import { languageOfPath } from '../../code/names/file-kinds.js';
import { expandPattern } from '../../code/rules/patterns.js';
import { canonicalJson } from '../../core/hash.js';
import { fieldsOf } from '../../core/json.js';
import type { TaughtRule } from './rules-file.js';

const NAME = /[\p{L}\p{N}_]+/gu;

/** The symbols, annotations or names that the rule is about, as written. */
export function patternsOf({ rule }: TaughtRule): string[] {
  const { symbol, annotation, parameter, variable } = fieldsOf(rule);
  return [symbol, annotation, parameter, variable].flat().filter((name) => typeof name === 'string');
}

/** With its braces expanded. */
export function symbolsOf(rule: TaughtRule): string[] {
  return patternsOf(rule).flatMap((pattern) => {
    const names = expandPattern(pattern);
    return typeof names === 'string' ? [] : names;
  });
}

/** Each symbol as its words. */
export function namesOf(rule: TaughtRule): string[][] {
  return symbolsOf(rule).map((name) => name.match(NAME) ?? []);
}

/** A rule that has the same names as an earlier one of `among` is told apart by its number. */
export function labelOf(rule: TaughtRule, among: readonly TaughtRule[] = []): string {
  const label = `${rule.section}: ${patternsOf(rule).join(', ')}`;
  const namesakes = among.filter((other) => labelOf(other) === label);
  const at = namesakes.findIndex((other) => canonicalJson(other.rule) === canonicalJson(rule.rule));
  return at > 0 ? `${label} (${at + 1})` : label;
}

export function wordsIn(text: string): Set<string> {
  return new Set(text.toLowerCase().match(NAME));
}

/** The lines of source that hold the last word of one of the rule's names. */
export function linesNaming(rule: TaughtRule, snapshot: Snapshot): { file: string; line: number }[] {
  const words = [...new Set(namesOf(rule).flatMap((name) => name.at(-1) ?? []))];
  if (words.length === 0) return [];
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}_])(?:${words.join('|')})(?![\\p{L}\\p{N}_])`, 'iu');
  return snapshot.files
    .filter(({ path, readAs }) => languageOfPath(readAs) && pattern.test(snapshot.text(path)))
    .flatMap(({ path: file }) =>
      (snapshot.lines(file) ?? []).flatMap((text, at) => (pattern.test(text) ? [{ file, line: at + 1 }] : [])),
    );
}
