// Where a browser's reading of a page stands at the end of some text.

import { HOLE } from '../../ir/partial-text.js';
import { scriptQuoteIn } from './quotes.js';

export type HtmlContext =
  | { in: 'text' | 'comment' }
  | { in: 'tag'; tag: string }
  /** `value` is the attribute's value so far. */
  | { in: 'attribute'; tag: string; name: string; quote: string; value: string }
  /** With `isPassedOn`, the script hands the value to something that reads it as a page, an address or code. */
  | { in: 'script'; quote: string; isPassedOn: boolean }
  /** An element such as `textarea`, in which only its own end tag is markup. */
  | { in: 'raw'; tag: string };

const TEXT: HtmlContext = { in: 'text' };
const OPENING = /<!--|<(\/?)([a-zA-Z\uFFFC][^\s/>]*|$)/g;
const ATTRIBUTE = /[\s/]*(?:(>)|([^\s/>][^\s/>=]*)(?:\s*(=)\s*(["']?))?)?/y;
const BARE_VALUE = /[^\s>]*/y;
const RAW_ELEMENT = /^(?:script|style|textarea|title)$/;

export function htmlContext(page: string): HtmlContext {
  for (let index = 0; ; ) {
    OPENING.lastIndex = index;
    const opening = OPENING.exec(page);
    if (!opening) return TEXT;
    index = OPENING.lastIndex;
    if (opening[0] === '<!--') {
      index = page.indexOf('-->', index);
      if (index < 0) return { in: 'comment' };
      continue;
    }
    const tag = (opening[2] ?? '').toLowerCase();
    const end = readTag(page, index, tag);
    if (typeof end !== 'number') return end;
    index = end;
    if (opening[1] || !RAW_ELEMENT.test(tag)) continue;
    const closing = new RegExp(`</${tag}`, 'gi');
    closing.lastIndex = index;
    index = closing.exec(page)?.index ?? -1;
    if (index < 0) return tag === 'script' ? scriptContext(page.slice(end)) : { in: 'raw', tag };
  }
}

const PASSES_ON =
  /(?:\.(?:inner|outer)HTML\s*\+?=[^;\n]*|(?:\.write(?:ln)?|\.html|\.insertAdjacentHTML|\beval|\bFunction|\bset(?:Timeout|Interval))\s*\([^;\n{]*|\blocation(?:\.href)?\s*=\s*["'`]?|\blocation\.(?:assign|replace)\(\s*["'`]?)$/;

function scriptContext(script: string): HtmlContext {
  return { in: 'script', quote: scriptQuoteIn(script), isPassedOn: PASSES_ON.test(script.slice(-200)) };
}

/** The position after the tag, or the context if the text ends inside it. */
function readTag(page: string, from: number, tag: string): number | HtmlContext {
  for (let index = from; index < page.length; ) {
    ATTRIBUTE.lastIndex = index;
    const [, closed, name = '', equals, quote = ''] = ATTRIBUTE.exec(page) ?? [];
    index = ATTRIBUTE.lastIndex;
    if (closed) return index;
    if (!equals) continue;
    BARE_VALUE.lastIndex = index;
    const end = quote ? page.indexOf(quote, index) : index + (BARE_VALUE.exec(page)?.[0].length ?? 0);
    if (end < 0 || (!quote && end === page.length))
      return { in: 'attribute', tag, name: name.toLowerCase(), quote, value: page.slice(index) };
    index = end + quote.length;
  }
  return { in: 'tag', tag };
}

export const SCRIPT_SCHEME = /^\s*javascript:/i;

export type AttributeKind = 'plain' | 'script' | 'page' | 'link' | 'script_address' | 'refresh';

export function attributeKind(tag: string, name: string, value: string): AttributeKind {
  if (/^(?:on[a-z]|x-(?:data|init|on|bind|html|effect|show|text)|hx-on|@[a-z])/.test(name)) return 'script';
  if (name === 'srcdoc') return 'page';
  if ((tag === 'script' && name === 'src') || (tag === 'base' && name === 'href')) return 'script_address';
  if (tag === 'meta' && /;\s*url=$/i.test(value)) return 'refresh';
  const isLink =
    (/^(?:(?:xlink:)?href|action|formaction)$/.test(name) && tag !== 'link') ||
    (/^(?:src|data)$/.test(name) && /^(?:i?frame|embed|object)$/.test(tag));
  if (!isLink) return 'plain';
  return SCRIPT_SCHEME.test(value) ? 'script' : 'link';
}

/** The shortest text that ends in the same context. */
export function openingOf(context: HtmlContext): string {
  switch (context.in) {
    case 'text':
      return '';
    case 'comment':
      return '<!--';
    case 'script':
      return `<script>${context.isPassedOn ? 'eval(' : ''}${context.quote}`;
    case 'raw':
      return `<${context.tag}>`;
    case 'tag':
      return `<${tagOfKind(context.tag)} `;
    case 'attribute': {
      const { tag, name, quote, value } = context;
      const kind = attributeKind(tag, name, value);
      // The browser undoes percent-encoding in an address, and not in a handler.
      const scheme = SCRIPT_SCHEME.test(value) ? 'javascript:' : '';
      const start = `<${tagOfKind(tag)} ${kind === 'plain' ? 'id' : kind === 'script' && !scheme ? 'onclick' : name}=${quote}`;
      if (kind === 'script') return `${start}${scheme}f(${scriptQuoteIn(value)}`;
      if (kind === 'script_address' || kind === 'refresh') return start + value.slice(0, 100);
      return start + (value === '' ? '' : kind === 'link' && value.replaceAll(HOLE, '') === '' ? HOLE : 'x');
    }
  }
}

function tagOfKind(tag: string): string {
  return RAW_ELEMENT.test(tag) || /^(?:i?frame|embed|object|base|link|meta)$/.test(tag) ? tag : 'a';
}
