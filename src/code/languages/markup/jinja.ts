// Jinja, and the engines that share its syntax: Django, Nunjucks, Twig and Tornado.
import type { Dialect, Fragment } from './dialect.js';
import { ExpressionReader } from './jinja-expressions.js';
import { TagTranslator } from './jinja-tags.js';
import { Places, placedOutput } from './places.js';

const CLOSERS: Record<string, string> = { '{{': '}}', '{%': '%}', '{#': '#}' };
/** Tags whose content is not template code. Tornado's `raw` has an argument and no end. */
const LITERAL_BLOCK = /^(raw|verbatim|comment)(\s+["'].*)?$/s;
/** A record's key or date. Where escaping is off, reporting these would bury the outputs that matter. */
const GENERATED = /^[\w.]*\.(id|pk|\w+_id|count)$|^[\w.()]*\.(isoformat|strftime)\([^()]*\)$|^(for)?loop\.\w+$/;
/** Tags that write an address or a text. */
const WRITING_TAG = /^(url|static|trans|translate|raw|include)\s/;
/** A last filter that leaves only a number, or a word that is harmless in any place. */
const HARMLESS =
  /\|\s*(length|count|int|float|round|abs|floatformat|number_format|date|time|slugify|url_?encode|yesno)\b[^|~+]*$/;
/** A last filter that encodes for a script. What it gives is not escaped again. */
const FOR_SCRIPT = /\|\s*(tojson|escapejs)\b[^|~+]*$|\|\s*e(scape)?\(\s*["']js["']\s*\)$/;
/** One name or call, with no filter or operator after it. */
const SINGLE_TERM = /^[\w.]+(\(.*\))?$/s;
/** Actions of Go's templates that Jinja would refuse. */
const GO_ACTION = /^(?:\.(?:[A-Za-z]|$)|(?:define|template|block) +")/;

export const jinja: Dialect = {
  applies(path, text) {
    if (/\.(jinja2?|j2|njk|twig)$/i.test(path)) return true;
    if (!/\.html?$/i.test(path)) return false;
    return text.includes('{%') || (text.includes('{{') && !/\{\{[#{>/]/.test(text) && !isGoTemplate(text));
  },

  fragments(text) {
    const tags = new TagTranslator();
    const fragments: Fragment[] = [];
    const places = new Places(text);
    for (const { offset, end, opener, source } of piecesOf(text)) {
      const writes = opener === '{{' || (opener === '{%' && WRITING_TAG.test(source));
      const place = writes ? places.output(offset, end) : void places.skip(offset, end);
      if (opener === '{#') continue;
      const code =
        opener === '{%' ? tags.translate(source) : output(source, place ?? placeOfJson(source, places), tags);
      if (code) fragments.push({ offset, code });
    }
    const ending = tags.finish();
    return ending ? [...fragments, { offset: text.length, code: ending }] : fragments;
  },
};

function isGoTemplate(text: string): boolean {
  return [...piecesOf(text)].some(({ opener, source }) => opener === '{{' && GO_ACTION.test(source));
}

function* piecesOf(text: string): Generator<{ offset: number; end: number; opener: string; source: string }> {
  const openers = /\{[{%#]/g;
  // Once a closer is known to be absent it is not searched for again, which keeps the scan linear.
  const unclosed = new Set<string>();
  let literal: string | undefined;
  for (let found = openers.exec(text); found; found = openers.exec(text)) {
    const [opener] = found;
    const skipped = unclosed.has(opener) || (literal !== undefined && opener !== '{%');
    const end = skipped ? -1 : text.indexOf(CLOSERS[opener] as string, found.index + 2);
    if (end < 0 && !skipped) unclosed.add(opener);
    if (end < 0) continue;
    openers.lastIndex = end + 2;
    const inside = text.slice(found.index + 2, end);
    const source = inside.replace(/^[-+~]|[-+~]$/g, '').trim();
    if (literal !== undefined) {
      if (source.startsWith(`end${literal}`)) literal = undefined;
    } else {
      literal = opener === '{%' ? LITERAL_BLOCK.exec(source)?.[1] : undefined;
      if (literal === undefined) yield { offset: found.index, end: end + 2, opener, source };
    }
  }
}

function placeOfJson(source: string, places: Places): string | undefined {
  return FOR_SCRIPT.exec(source)?.[1] === 'tojson' ? places.attribute : undefined;
}

function output(source: string, place: string | undefined, { escapes }: TagTranslator): string {
  const reader = new ExpressionReader(source);
  const value = reader.expression();
  if (!value || !reader.done || (escapes !== false && GENERATED.test(source))) return '';
  // `safe` is the sink already, and a second one on the same output would say nothing more.
  if (value.startsWith('__escape(__raw_output(') && !source.includes('~')) return `${value};`;
  if (escapes === false) return `__raw_output(${value});`;
  if (place && FOR_SCRIPT.test(source)) return `__raw_output(${value}, ${place});`;
  const isMadeByFramework = value.startsWith('__escape(') && SINGLE_TERM.test(source);
  if (place && !isMadeByFramework && !HARMLESS.test(source)) return placedOutput(value, place);
  return `${escapes ? '__escape' : '__default_output'}(${value});`;
}
