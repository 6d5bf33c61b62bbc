// ERB, translated to Ruby line for line. Rails escapes what `<%= %>` writes; plain ERB, as Sinatra uses it, does not.

import type { Framework } from '../../wiring/framework.js';
import { Places, placedOutput } from '../markup/places.js';
import { lineBreaks } from '../markup/text.js';

const RAILS_VIEW = /(^|\/)app\/(views|components)\/.*\.\w+\.erb$/i;
const PAGE = /\.(html?|xhtml|svg)\.erb$|\.rhtml$|(^|\/)(views|templates)\/[^.]*\.erb$/i;
/** It is a sink of its own. */
const TRUSTED = /^\s*raw\b|\.html_safe\s*$/;
/** What these helpers give is marked as markup, so Rails does not escape its quotes. */
const CLEANED = /^=\s*(?:sanitize|simple_format|strip_tags)(?:\([^()]*\)\s*-?$|\s+[@\w])/;
/** What writes a value in a page that Rails does not render. */
export const PLAIN_OUTPUT = '__erb_output';

export function translateErb(path: string, text: string): string | undefined {
  let source = '';
  let done = 0;
  const places = new Places(text);
  for (let start = text.indexOf('<%'); start >= 0; start = text.indexOf('<%', done)) {
    const end = text[start + 2] === '%' ? start + 1 : text.indexOf('%>', start + 2);
    if (end < 0) break;
    const place = text[start + 2] === '=' ? places.output(start, end + 2) : void places.skip(start, end + 2);
    const tag = text.slice(start + 2, end);
    const attribute = RAILS_VIEW.test(path) && PAGE.test(path) && CLEANED.test(tag) ? places.attribute : undefined;
    source += lineBreaks(text.slice(done, start));
    source += attribute ? `__raw_output((${codeOf(tag.slice(1))}), ${attribute});` : translateTag(path, tag, place);
    done = end + 2;
  }
  return source.trim() ? source : undefined;
}

function translateTag(path: string, tag: string, place: string | undefined): string {
  const mark = /^(==|[=#-])?/.exec(tag)?.[0] ?? '';
  if (mark === '#') return lineBreaks(tag);
  const code = codeOf(tag.slice(mark.length));
  if (!code.trim()) return lineBreaks(tag);
  const opensBlock = /(\bdo|\{)\s*(\|[^|]*\|)?$/.test(code.trimEnd().slice(-200));
  const isRails = RAILS_VIEW.test(path);
  const isPlaced = place && mark === '=' && !opensBlock && PAGE.test(path) && !TRUSTED.test(code);
  if (isPlaced && isRails) return placedOutput(`(${code})`, place);
  if (!mark.startsWith('=') || opensBlock || (isRails && mark === '=') || !(isRails || PAGE.test(path)))
    return `${code};`;
  // Where escaping is on, `<%==` is the tag that does not escape. Where it is off, that tag is the one that does.
  const writer = isRails ? '__raw_output' : mark === '=' ? PLAIN_OUTPUT : `${PLAIN_OUTPUT}_inverted`;
  // Which of the two is a sink depends on the project's settings.
  const placed = isPlaced && !code.includes('\n') ? `${PLAIN_OUTPUT}_placed((${code}), ${place});` : '';
  return `${writer}((${code}));${placed}`;
}

function codeOf(inside: string): string {
  return withoutLastComment(inside.replace(/-$/, ''));
}

/** A comment at the end of a tag would swallow the tags after it on the line. */
function withoutLastComment(code: string): string {
  const lineStart = code.lastIndexOf('\n') + 1;
  for (const { 0: token, index } of code.slice(lineStart).matchAll(/"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|#(?!\{)/g)) {
    if (token === '#') return code.slice(0, lineStart + index);
  }
  return code;
}

/** Decides, from the project's settings, whether plain ERB escapes. */
export const unescapedErb: Framework = {
  finish({ project, raise }) {
    const pages = project.paths.filter(
      (path) => PAGE.test(path) && /\.(erb|rhtml)$/i.test(path) && !RAILS_VIEW.test(path),
    );
    // Rails escapes in every view, also in one whose name has no format.
    const isInRails = (path: string): boolean =>
      path.includes('app/views/') && project.read(path.replace(/app\/views\/.*/, 'config/routes.rb')) !== undefined;
    const escapes =
      (pages.length > 0 && pages.every(isInRails)) ||
      project.paths.some(
        (path) =>
          /\.r[bu]$/.test(path) && /\berb\b.{0,80}\bescape(_html)?(:| *=>) *true/.test(project.read(path) ?? ''),
      );
    raise(escapes ? 'erb_escaped' : 'erb_unescaped');
  },
};
