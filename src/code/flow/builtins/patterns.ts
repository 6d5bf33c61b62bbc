// Regular expressions as values.
import { read } from '../state/heap.js';
import { objectsOf, textOf, type Value } from '../values/values.js';

/** The source of a compiled pattern, where that is constant. */
export function patternOf(value: Value | undefined): string | undefined {
  const [object] = objectsOf(value);
  if (!object || value?.shapes.length !== 1 || object.form !== 'library') return undefined;
  return textOf(read(object, 'source') ?? object.made?.args[0]);
}

export function flagsOf(pattern: Value | undefined): Value | undefined {
  const [object] = objectsOf(pattern);
  return object && read(object, 'flags');
}

/**
 * Whether `^` and `$` may hold at every line: by a flag in the pattern, after PHP's delimiter, or among the options.
 * Options that were combined into a number may hold any flag.
 */
export function isMultiline(pattern: string, options: readonly (Value | undefined)[]): boolean {
  const saysSo = (option: Value | undefined): boolean =>
    /^[a-z]*m[a-z]*$/.test(textOf(option) ?? '') ||
    objectsOf(option).some(({ path }) => /\.(?:M|multiline)$/i.test(path ?? '')) ||
    option?.marks.some(({ key }) => /\.(?:M|multiline)\b/i.test(key)) === true;
  return /\(\?[a-z]*m[a-z]*[:)]|^([/#~@%!]).*\1[a-zA-Z]*m[a-zA-Z]*$/s.test(pattern) || options.some(saysSo);
}

/** Without PHP's delimiters. */
export function undelimited(pattern: string): string {
  return /^([/#~@%!|])(.*)\1[a-zA-Z]*$/s.exec(pattern)?.[2] ?? pattern;
}
