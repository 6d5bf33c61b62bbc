// The places in a page where escaping for HTML does not suffice: a link's start, the inside of a tag, a bare attribute, a handler, a script.
import { attributeKind, type HtmlContext, htmlContext, openingOf } from '../../flow/defences/html-context.js';
import { HOLE } from '../../ir/partial-text.js';

function needsMoreThanEscaping(context: HtmlContext): boolean {
  if (context.in === 'tag') return context.tag !== '' && !context.tag.includes(':');
  if (context.in !== 'attribute') return context.in === 'script';
  const { tag, name, quote, value } = context;
  // An attribute of a tag such as `c:out` is an argument, and no part of the page.
  if (tag.includes(':')) return false;
  const kind = attributeKind(tag, name, value);
  if (!quote) return true;
  if (kind === 'script_address') return !/^\/\w|^\w+\/|\/\/[^/]+\//.test(value);
  return kind === 'link' ? value.replaceAll(HOLE, '').trim() === '' : kind !== 'plain';
}

/** The place at the end of this text, as a literal of any of our languages. Nothing if escaping suffices there. */
export function placeAfter(page: string): string | undefined {
  const context = htmlContext(page);
  if (!needsMoreThanEscaping(context)) return undefined;
  return literalOf(context);
}

function literalOf(context: HtmlContext): string {
  const opening = openingOf(context).replace(/[\uD800-\uDFFF]/g, 'x');
  return `"${encodeURIComponent(opening)}"`;
}

/** The statement for an escaped output in such a place, and none for any other. */
export function placedOutput(value: string, place: string | undefined): string {
  return place ? `__placed_output(${value}, ${place});` : '';
}

/** A script that only holds data or markup for later is not run. */
const INERT_SCRIPT =
  /<script\b(?=[^<>]{0,300}\btype=["']?(?:text\/(?:x-|template|html|ng-)|application\/(?:ld\+)?json))/gi;

/** Follows a page through its template's tags, which must be given in order. */
export class Places {
  private opening = '';
  private end = 0;

  constructor(private readonly text: string) {}

  /** Passes a tag that writes nothing. */
  skip(start: number, end: number): void {
    if (start < this.end) return;
    const between = this.text.slice(this.end, start).replace(INERT_SCRIPT, '<p');
    this.opening = openingOf(htmlContext(this.opening + between));
    this.end = end;
  }

  /** The place of the last output, if that is an attribute. Cleaned markup and JSON keep the quotes that end one. */
  get attribute(): string | undefined {
    const context = htmlContext(this.opening);
    return context.in === 'attribute' && !context.tag.includes(':') ? literalOf(context) : undefined;
  }

  /** Passes a tag that writes a value, and gives its place. */
  output(start: number, end: number): string | undefined {
    this.skip(start, end);
    const place = placeAfter(this.opening);
    this.opening += HOLE;
    return place;
  }
}
