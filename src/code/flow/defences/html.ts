// Whether a defence suffices in a page, or in code.

import { HOLE } from '../../ir/partial-text.js';
import {
  admitted,
  admittedBesides,
  admittedRaw,
  type Gap,
  has,
  lacks,
  letsThrough,
  possible,
  shown,
} from './defence.js';
import { attributeKind, type HtmlContext, htmlContext, SCRIPT_SCHEME } from './html-context.js';
import { scriptQuoteIn } from './quotes.js';
import { addressGap, urlPart } from './url.js';
import type { Use } from './use.js';

/** The text around the input may lie inside the JSON too. */
function isWholeReply({ before, after, whole }: Use): boolean {
  return (before === '' && after === '') || (whole === HOLE && !before.includes('<'));
}

export function htmlGap(use: Use): Gap | undefined {
  const { defence, before } = use;
  const context = htmlContext(before);
  switch (context.in) {
    case 'text':
    case 'raw':
      if (has(defence, 'markup') && context.in === 'text') return undefined;
      if (!admittedRaw(defence, '<') || (context.in === 'raw' && has(defence, 'script_safe'))) return undefined;
      if (has(defence, 'markup')) return possible(`markup can end a ${context.in === 'raw' && context.tag} element`);
      if (has(defence, 'json') && isWholeReply(use))
        return possible('JSON keeps <, and the reply is not known to be sent as JSON');
      return letsThrough('<', 'between tags');
    case 'comment':
      if (!admittedRaw(defence, '<')) return undefined;
      return has(defence, 'markup')
        ? possible('an attribute of the markup can end the comment')
        : letsThrough(admittedRaw(defence, '>'), 'in a comment');
    case 'tag':
      return (
        letsThrough(admitted(defence, '=') ?? admittedRaw(defence, '>'), 'inside a tag') ??
        (before.endsWith('<') ? possible('it names the element, which may be a script') : undefined)
      );
    case 'script':
      if (admittedRaw(defence, '<') && !has(defence, 'script_safe') && !lacks(defence, '/'))
        return shown('it lets </script> through in a script');
      return (
        scriptGap({ ...use, isAlone: false }, context.quote, !admittedRaw(defence, context.quote)) ??
        (context.isPassedOn && admittedBesides(defence, '-. ,')
          ? possible('the script reads it again, as a page, an address or code')
          : undefined)
      );
    case 'attribute':
      return attributeGap(use, context);
  }
}

function attributeGap(use: Use, { tag, name, quote, value }: HtmlContext & { in: 'attribute' }): Gap | undefined {
  const { defence } = use;
  const ending = admittedRaw(defence, quote || ' >');
  if (ending === "'" && has(defence, 'quotes_by_version'))
    return possible('whether it escapes a single quote depends on a version that the manifest does not show');
  // It brings its own quotes, and so is a whole value where the attribute has none.
  const isWhole = !quote && value === '' && has(defence, 'attribute_value');
  if (ending && !isWhole) return letsThrough(ending, quote ? 'in an attribute' : 'in an attribute with no quotes');

  const kind = attributeKind(tag, name, value);
  if (kind === 'plain') return undefined;
  if (kind === 'script_address')
    return use.hasFixedHost ? undefined : addressGap({ ...use, before: value }, 'redirect');
  if (kind === 'refresh')
    return use.hasFixedHost || !addressGap({ ...use, before: '' }, 'redirect')
      ? undefined
      : possible('the browser goes to this address');
  if (kind === 'link') return linkGap(use, name, value);
  // The browser decodes entities before it reads these.
  if (kind === 'page')
    return letsThrough(admitted(defence, '<') ?? admittedRaw(defence, '&'), 'in the page of a frame');
  const inner = scriptQuoteIn(value);
  const isDecoded = admittedRaw(defence, '&') || (SCRIPT_SCHEME.test(value) ? admitted(defence, '%') : undefined);
  return (
    scriptGap({ ...use, isAlone: false }, inner, lacks(defence, inner)) ??
    letsThrough(isDecoded, `in ${name}, which the browser decodes and then runs`)
  );
}

function linkGap({ defence, hasFixedHost }: Use, name: string, value: string): Gap | undefined {
  const hasScheme =
    hasFixedHost || (['own_host', 'loose_host', 'web_address', 'rooted'] as const).some((fact) => has(defence, fact));
  if (hasScheme || value.replaceAll(HOLE, '').trim() !== '') return undefined;
  if (lacks(defence, ':') && !admittedRaw(defence, '&')) return undefined;
  const why = `it lets a javascript: address through at the start of ${name}`;
  return urlPart(value) === 'start' ? shown(why) : possible(why);
}

/** `isQuoteKeptOut` says that the open quote cannot occur as itself. */
function scriptGap({ defence, isAlone }: Use, quote: string, isQuoteKeptOut: boolean): Gap | undefined {
  const isLiteral = has(defence, 'literal') || has(defence, 'json');
  if (isLiteral && quote && !isQuoteKeptOut) return shown('the value brings its own quotes, which end those around it');
  if (!quote) return isLiteral ? undefined : letsThrough(admittedBesides(defence, '.,-+%~'), 'in code');
  if (quote === '`') return letsThrough(admitted(defence, lacks(defence, '{') ? '`' : '`$'), 'in a template string');
  if (has(defence, quote === '"' ? 'double_escaped' : 'single_escaped')) return undefined;
  if (!isQuoteKeptOut && quote === "'" && has(defence, 'quotes_by_version'))
    return possible('whether it escapes a single quote depends on a version that the manifest does not show');
  if (!isQuoteKeptOut) return letsThrough(quote, 'in a string of code');
  return isAlone || lacks(defence, '\\') ? undefined : possible('a backslash can undo the quote that ends its string');
}

export function codeGap(use: Use): Gap | undefined {
  const { defence, before } = use;
  const quote = scriptQuoteIn(before);
  const gap = scriptGap(use, quote, lacks(defence, quote));
  if (gap) return gap;
  if (has(defence, 'literal')) return undefined;
  if (!quote && !has(defence, 'json')) return possible('a bare word can still name a function or a module');
  // PHP, Ruby and Groovy run what stands in braces between double quotes.
  return quote !== "'" && !lacks(defence, '{') ? possible('some languages run code between double quotes') : undefined;
}
