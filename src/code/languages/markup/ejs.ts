import type { Dialect, Fragment } from './dialect.js';
import { Places, placedOutput } from './places.js';

const INCLUDE = /^\s*include\s*(?:\(([\s\S]*)\)|\s([\w./-]+))\s*(?:;\s*)?$/;

/** EJS: `<%= %>` escapes, `<%- %>` does not, and `<% %>` is JavaScript. */
export const ejs: Dialect = {
  applies: (path) => /\.ejs$/i.test(path),
  fragments(text) {
    const fragments: Fragment[] = [];
    const places = new Places(text);
    for (let start = text.indexOf('<%'); start >= 0; ) {
      const end = text.indexOf('%>', start + 2);
      if (end < 0) break;
      const marker = /^[=\-#%_]?/.exec(text.slice(start + 2, start + 3))?.[0] ?? '';
      // A comment at the end of a tag would swallow what follows it on the line.
      const body = text
        .slice(start + 2 + marker.length, end)
        .replace(/[-_]$/, '')
        .replace(/\s\/\/[^\n'"]*$/, '');
      const place = marker === '=' || marker === '-' ? places.output(start, end + 2) : void places.skip(start, end + 2);
      if (marker !== '#' && marker !== '%') fragments.push({ offset: start, code: codeOf(marker, body, place) });
      start = text.indexOf('<%', end + 2);
    }
    return fragments;
  },
};

function codeOf(marker: string, body: string, place: string | undefined): string {
  const [, args, bareName] = INCLUDE.exec(body) ?? [];
  if (args !== undefined || bareName !== undefined) return `__include(${args ?? JSON.stringify(bareName)});`;
  const value = body.replace(/;(\s*)$/, '$1');
  if (marker === '=') return placedOutput(value, place) || `__escape(${value});`;
  // A layout's `body` is another template's output, which is judged there.
  if (marker === '-') return value.trim() === 'body' ? '' : `__raw_output(${value});`;
  return /[{};:,]\s*$|^\s*$/.test(body) ? body : `${body};`;
}
