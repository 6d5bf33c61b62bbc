// What may be left of a flaw that has no sink, once its line has been rewritten in a form that no check knows.
import { posix } from 'node:path';
import { MASK } from '../../core/redact.js';
import type { KnownFinding } from '../report/comparison.js';
import { isAboutSecret } from '../scanners/merge.js';

const SWITCH = /(\w{3,})["']?\]?\s*(?:=>|[=:,])\s*(true|false)\b/gi;
const BARE_VALUE = /^\.?[^.]+$|\.(?:txt|key|secret|token|pass|pw|dat)$/i;
const ON_BY_DEFAULT = /verif|reject|strict|check|validat/i;

/** A test for lines that still give the quote's secret to its name, or do not turn its switch the other way. */
export function remnantOf({
  rule,
  quote,
}: Pick<KnownFinding, 'rule' | 'quote'>): ((line: string) => boolean) | undefined {
  if (isAboutSecret({ cwe: 0, rule })) {
    const name =
      quote
        .split(MASK, 1)[0]
        ?.match(/\w{2,}/g)
        ?.at(-1) ?? MASK;
    return quote.includes(MASK) ? (line) => line.includes(MASK) && line.includes(name) : undefined;
  }
  const patterns = [...quote.matchAll(SWITCH)].map(([, name, value = '']) => {
    const opposite = /true/i.test(value) ? 'false' : 'true';
    return new RegExp(String.raw`\b${name}(?:["']?\]?\s*(?:=>|[=:])|["'],)(?![>=]|\s*${opposite}\b)`, 'i');
  });
  return patterns.length > 0 ? (line) => patterns.some((pattern) => pattern.test(line)) : undefined;
}

/** A defence that the quote turns off and no line turns on. Most are off unless they are set, so dropping one mends nothing. */
export function stillOff(quote: string, lines: readonly string[]): string | undefined {
  const switches = (text: string, wanted: string): string[] =>
    [...text.matchAll(SWITCH)].flatMap(([, name = '', value]) => (value?.toLowerCase() === wanted ? [name] : []));
  const on = new Set(lines.flatMap((line) => switches(line, 'true')));
  return switches(quote, 'false').find((name) => !ON_BY_DEFAULT.test(name) && !on.has(name));
}

/** Whether the line sets one of the quote's switches to the same value. */
export function isAsBefore(quote: string, line: string): boolean {
  const settings = (text: string): string[] =>
    [...text.matchAll(SWITCH)].map(([, name, value]) => `${name} ${value}`.toLowerCase());
  const now = settings(line);
  return now.length > 0 && settings(quote).some((setting) => now.includes(setting));
}

/** A file of the tree that the lines name, and whose whole text may be a value. */
export function dataFileNamedIn(lines: readonly string[], files: readonly string[]): string | undefined {
  const named = new Set(lines.flatMap((line) => line.match(/(?<=["'/])[\w.-]{1,100}(?=["'])/g) ?? []));
  return files.find((file) => named.has(posix.basename(file)) && BARE_VALUE.test(posix.basename(file)));
}
