// Other readings of a text, in which a secret shows that escapes or joined literals had hidden.
import type { SecretMatch } from './span.js';

export interface View {
  text: string;
  /** Where spans of the view lie in the text that it was made from. */
  back(spans: readonly SecretMatch[]): SecretMatch[];
}

export const ESCAPE = /\\["'/nrtu]/g;
const ESCAPE_OR_QUOTE = /\\(?:u[\da-fA-F]{4}|["'\\/nrt])|"/g;
const COLOUR = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]{0,40}[mK]`, 'g');
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
/** Between two literals that make one text: `"a" + "b"`, `'a' . 'b'`, `"a" "b"`, `"a").append("b"`. A user's name may stand there, before `":password"`. */
export const JOINT =
  /["'`](?<!(?:[(,[{]|[=(,+] )["'`])(?:\s{0,80}(?:[+.]|\|\||<<)\s{0,80}|(?:[ \t]{0,8}\\?\r?\n\s{0,80}| )(?!`)|\)(?:;?\s{1,80}\w{1,40}|\s{0,80})\.(?:[aA]ppend|concat|WriteString)\(| ?[+.] ?[$\w.>-]{1,60} ?[+.] ?(?=["']:))[bfr]?["'`](?=[^\s,)\]};])/g;

/** What the text's strings say once JSON's escapes are undone. Each is on a line of its own, so no span joins two. */
export function unescapedView(text: string): View | undefined {
  if (text.search(ESCAPE) < 0) return undefined;
  const view = viewOf(text, ESCAPE_OR_QUOTE, (written) => {
    const letter = written.charAt(1);
    if (letter === 'u') return String.fromCharCode(Number.parseInt(written.slice(2), 16));
    return written === '"' ? '\n' : (ESCAPED[letter] ?? letter);
  });
  return view && { text: view.text, back: (spans) => view.back(spans).flatMap((span) => betweenQuotes(text, span)) };
}

/** A key's lines run on over a string's end, which must stay if the text is to remain JSON. */
function betweenQuotes(text: string, span: SecretMatch): SecretMatch[] {
  const parts = [...text.slice(span.start, span.end).matchAll(/(?:[^"\\]|\\.?)+/gs)];
  return parts
    .filter(([part]) => parts.length === 1 || /\w/.test(part))
    .map(({ 0: part, index }) => ({
      kind: span.kind,
      start: span.start + index,
      end: span.start + index + part.length,
    }));
}

/** What a terminal shows of a tool's coloured output. */
export function uncolouredView(text: string): View | undefined {
  return viewOf(text, COLOUR, () => '');
}

const LISTED_OPTION = /\n[ \t]{0,40}(?:- ["']?|["'])--?[a-zA-Z]/;
/** Between two items of a list in YAML, with the quotes of single words, or of a list in code. */
const ITEM_BREAK =
  /(?:["'](?<=["']\S{1,200}["']))?\r?\n[ \t]{0,40}- (?:["'](?=\S{1,200}["']))?|\r?\n(?<=["'],\r?\n)[ \t]{0,40}(?=["'])/g;

/** A command that is listed with one word on each line, as one line. */
export function commandView(text: string): View | undefined {
  return LISTED_OPTION.test(text) ? viewOf(text, ITEM_BREAK, () => ' ') : undefined;
}

export function joinedView(text: string): View | undefined {
  return viewOf(text, JOINT, () => '');
}

/** An edit ends at `at` in the view, and took the place of the text from `start` to `end`. */
interface Edit {
  at: number;
  start: number;
  end: number;
  isRemoval: boolean;
}

function viewOf(text: string, pattern: RegExp, replace: (written: string) => string): View | undefined {
  const edits: Edit[] = [];
  let shift = 0;
  const viewed = text.replace(pattern, (written: string, start: number) => {
    const replacement = replace(written);
    const end = start + written.length;
    shift += written.length - replacement.length;
    if (replacement.length !== written.length) edits.push({ at: end - shift, start, end, isRemoval: !replacement });
    return replacement;
  });
  return edits.length === 0
    ? undefined
    : { text: viewed, back: (spans) => spans.flatMap((span) => mapBack(edits, span)) };
}

/** What was removed inside a span is no part of the secret, so the span is split there. */
function mapBack(edits: readonly Edit[], { kind, start, end }: SecretMatch): SecretMatch[] {
  let [next, high] = [0, edits.length];
  while (next < high) {
    const middle = (next + high) >> 1;
    if ((edits[middle] as Edit).at <= start) next = middle + 1;
    else high = middle;
  }
  const placeOf = (offset: number): number => offset + ((edits[next - 1]?.end ?? 0) - (edits[next - 1]?.at ?? 0));
  const parts: SecretMatch[] = [];
  let from = placeOf(start);
  for (let edit = edits[next]; edit && (edit.isRemoval ? edit.at < end : edit.at <= end); edit = edits[++next]) {
    if (!edit.isRemoval) continue;
    parts.push({ kind, start: from, end: edit.start });
    from = edit.end;
  }
  return [...parts, { kind, start: from, end: placeOf(end) }].filter((part) => part.start < part.end);
}
