import { LineTable } from '../../ir/position.js';
import type { Dialect, Fragment } from './dialect.js';
import { jinja } from './jinja.js';
import { thymeleaf } from './thymeleaf.js';

const DIALECTS: Dialect[] = [
  // Jinja, Django and their kin
  jinja,
  // Thymeleaf
  thymeleaf,
  // JavaScript's own
];

/** JavaScript in which each fragment stands on the line that it came from. */
export function translateMarkup(path: string, text: string): string | undefined {
  const dialects = DIALECTS.filter((dialect) => dialect.applies(path, text));
  return layOutFragments(
    dialects.flatMap((dialect) => dialect.fragments(text, path)),
    text,
  );
}

export function layOutFragments(fragments: Fragment[], text: string): string | undefined {
  fragments.sort((left, right) => left.offset - right.offset);
  if (fragments.length === 0) return undefined;
  const lines = new LineTable(text);
  let source = '';
  let line = 1;
  for (const { offset, code } of fragments) {
    const gap = Math.max(0, lines.line(offset) - line);
    source += `${'\n'.repeat(gap)}${code} `;
    line += gap + code.split('\n').length - 1;
  }
  return source;
}
