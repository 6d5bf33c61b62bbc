import { LineTable, RESTART_LINES } from '../../ir/position.js';
import type { Dialect, Fragment } from './dialect.js';
import { ejs } from './ejs.js';
import { freemarker } from './freemarker.js';
import { handlebars } from './handlebars.js';
import { jinja } from './jinja.js';
import { pug } from './pug.js';
import { componentMarkup, scripts } from './scripts.js';
import { thymeleaf } from './thymeleaf.js';
import { velocity } from './velocity.js';

const DIALECTS: Dialect[] = [jinja, thymeleaf, ejs, handlebars, pug, freemarker, velocity, scripts, componentMarkup];

/** JavaScript in which each fragment stands on the line that it came from. Each dialect's part counts lines anew. */
export function translateMarkup(path: string, text: string): string | undefined {
  const parts = DIALECTS.filter((dialect) => dialect.applies(path, text)).flatMap(
    (dialect) => layOutFragments(dialect.fragments(text, path), text)?.replaceAll('\f', ' ') ?? [],
  );
  return parts.length > 0 ? parts.join(RESTART_LINES) : undefined;
}

export function layOutFragments(fragments: Fragment[], text: string): string | undefined {
  if (fragments.length === 0) return undefined;
  const lines = new LineTable(text);
  let source = '';
  let line = 1;
  for (const { offset, code } of fragments.sort((left, right) => left.offset - right.offset)) {
    const gap = Math.max(0, lines.line(offset) - line);
    source += `${'\n'.repeat(gap)}${code} `;
    line += gap + code.split('\n').length - 1;
  }
  return source;
}
