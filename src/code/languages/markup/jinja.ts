// Jinja, and the engines that share its syntax: Django, Nunjucks, Twig and Tornado.
import type { Dialect, Fragment } from './dialect.js';
import { ExpressionReader } from './jinja-expressions.js';
import { TagTranslator } from './jinja-tags.js';

const CLOSERS: Record<string, string> = { '{{': '}}', '{%': '%}', '{#': '#}' };
/** Tags whose content is not template code. Tornado's `raw` has an argument and no end. */
const LITERAL_BLOCK = /^(raw|verbatim|comment)(\s+["'].*)?$/s;
/** An attribute whose value starts here with no quote: escaping leaves the space that ends it. */
const UNQUOTED_ATTRIBUTE = /<[a-z][\w-]*(\s+[\w:-]+(=("[^"]*"|'[^']*'|[^\s"'<>]+))?)*\s+[\w:-]+=$/i;
/** A record's key or date. Where escaping is off, reporting these would bury the outputs that matter. */
const GENERATED = /^[\w.]*\.(id|pk|\w+_id|count)$|^[\w.()]*\.(isoformat|strftime)\([^()]*\)$|^(for)?loop\.\w+$/;
/** Places that a browser decodes and then runs: the start of a link, an event handler, and a script's own variable. */
const READ_AS_CODE = /\shref=["']$|\son[a-z]+="[^"]*$|\b(var|let|const) \w+ ?= ?$/i;
const LONGEST_TAG = 300;

export const jinja: Dialect = {
  applies(path, text) {
    if (/\.(jinja2?|j2|njk|twig)$/i.test(path)) return true;
    return /\.html?$/i.test(path) && (text.includes('{%') || (text.includes('{{') && !/\{\{[#{>/]/.test(text)));
  },

  fragments(text) {
    const tags = new TagTranslator();
    const fragments: Fragment[] = [];
    for (const { offset, opener, source } of piecesOf(text)) {
      const code = opener === '{%' ? tags.translate(source) : output(source, writerAt(text, offset, source, tags));
      if (code) fragments.push({ offset, code });
    }
    const ending = tags.finish();
    return ending ? [...fragments, { offset: text.length, code: ending }] : fragments;
  },
};

function* piecesOf(text: string): Generator<{ offset: number; opener: string; source: string }> {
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
    } else if (opener !== '{#') {
      literal = opener === '{%' ? LITERAL_BLOCK.exec(source)?.[1] : undefined;
      if (literal === undefined) yield { offset: found.index, opener, source };
    }
  }
}

function writerAt(text: string, offset: number, source: string, tags: TagTranslator): string {
  if (tags.escapes === false) return '__raw_output';
  const before = text.slice(Math.max(0, offset - LONGEST_TAG), offset);
  if (before.endsWith('=') && UNQUOTED_ATTRIBUTE.test(before)) return '__unquoted_output';
  // Only a bare variable counts there: a record's fields in such places are mostly numbers and the site's own links.
  if (/^\w+$/.test(source) && READ_AS_CODE.test(before)) return '__unquoted_output';
  return tags.escapes ? '__escape' : '__default_output';
}

function output(source: string, writer: string): string {
  const reader = new ExpressionReader(source);
  const value = reader.expression();
  if (!value || !reader.done || (writer !== '__raw_output' && GENERATED.test(source))) return '';
  // `safe` is the sink already, and a second one on the same output would say nothing more.
  return value.startsWith('__escape(__raw_output(') && !source.includes('~') ? `${value};` : `${writer}(${value});`;
}
