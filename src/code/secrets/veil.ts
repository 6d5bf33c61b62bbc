// Keeps secrets out of the IR, and so out of the cache and all that the engine says, without changing what code means.
// The real text is parsed. Then each secret character of a literal becomes a hole: text that is fixed, and not known.
import { findSecrets, MASK } from '../../core/redact.js';
import type { Span } from '../../core/secrets/span.js';
import { HIDDEN } from '../ir/ir.js';
import type { SyntaxNode } from '../syntax/node.js';

/** What is written out as data, in any of the grammars. The parts of a string that are code are other nodes. */
const WRITTEN_OUT =
  /string_fragment$|_content$|^(?:(?:jsx_)?text|nowdoc_string|regex_pattern|verbatim_string_literal|simple_symbol)$/;
const NUMBER = /^(?:number|integer|(?:decimal_)?int(?:eger)?_literal)$/;
/** Quotes and escapes say where the text after them lands, so they stay. */
const SECRET_CHARACTER = /\\(?:[xu][\da-fA-F]{2,4}|.)|[^\n"'`]/g;
const VEIL = new RegExp(`${HIDDEN}{4,}`, 'g');

/** The text with the spans hidden. Every offset stays. */
export function veiled(text: string, spans: readonly Span[]): string {
  let result = '';
  let position = 0;
  for (const { start, end } of spans.toSorted((left, right) => left.start - right.start)) {
    if (end <= position) continue;
    const from = Math.max(start, position);
    const hidden = text
      .slice(from, end)
      .replace(SECRET_CHARACTER, (written) => (/^\\[nr"'`]/.test(written) ? written : HIDDEN.repeat(written.length)));
    result += text.slice(position, from) + hidden;
    position = end;
  }
  return result + text.slice(position);
}

/** A text from the IR as people are shown it. A short run of holes is other text that is not known. */
export function withMasks(text: string): string {
  return text.replace(VEIL, MASK);
}

/** Hides what the tree's literals, comments and errors hold of the `secrets`, which are in order. Returns its new text. */
export function veilTree(root: SyntaxNode, comments: readonly Span[], secrets: readonly Span[]): string {
  if (secrets.length === 0) return root.source;
  const nodes = [root];
  for (const node of nodes) for (const child of node.children) nodes.push(child);
  const data = nodes.filter(({ type }) => type === 'ERROR' || WRITTEN_OUT.test(type) || NUMBER.test(type));
  const source = veiled(root.source, overlaps([...data, ...comments], secrets));
  for (const node of nodes) node.source = source;
  return source;
}

function overlaps(places: readonly Span[], secrets: readonly Span[]): Span[] {
  const shared: Span[] = [];
  let first = 0;
  for (const { start, end } of places.toSorted((left, right) => left.start - right.start)) {
    while ((secrets[first]?.end ?? Number.POSITIVE_INFINITY) <= start) first++;
    for (let index = first; (secrets[index]?.start ?? end) < end; index++) {
      const secret = secrets[index] as Span;
      shared.push({ start: Math.max(start, secret.start), end: Math.min(end, secret.end) });
    }
  }
  return shared;
}

/** Where a template's secrets lie in its translation, which keeps their letters and may drop what gave them away. */
export function carriedOver(original: string, secrets: readonly Span[], translation: string): Span[] {
  const wordsIn = (text: string): RegExpExecArray[] => [...text.matchAll(/[^\s"'`\\,;:=&?/@()<>[\]{}]{6,}/g)];
  const values = new Set(
    secrets.flatMap(({ start, end }) => wordsIn(original.slice(start, end)).map(([word]) => word)),
  );
  if (values.size === 0) return [];
  return wordsIn(translation).flatMap(({ 0: word, index }) =>
    values.has(word) ? [{ start: index, end: index + word.length }] : [],
  );
}

/** A token can also be written as a name, such as an object's key. It gets another, the same throughout its file. */
export function tokenRenamer(text: string): (json: string) => string {
  const tokens = findSecrets(text).filter(({ kind }) => kind !== 'url-password' && kind !== 'bearer-token');
  const names = new Map(tokens.map(({ start, end }, index) => [text.slice(start, end), `masked_${index}`]));
  return (json) => (names.size === 0 ? json : json.replace(/\w{16,}/g, (word) => names.get(word) ?? word));
}
