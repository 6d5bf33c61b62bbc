// Statements with each variable's literal written in its place, so that `w = 'X'` shows as a secret at `password=w`.
import { inValues, type PlacedValue } from './filled.js';
import { MAX_ARGUMENT_CHARACTERS, MAX_HELD_GROWTH, MAX_TEMPLATES, MAX_VALUE_CHARACTERS } from './limits.js';
import { leadOf, matchAt, type Span } from './span.js';
import { type HeldValue, heldValues } from './variables.js';
import type { View } from './views.js';

/** The span is what the value takes the place of. */
interface Use extends Span {
  /** The nearest first. */
  values: HeldValue[];
  quote: '' | '"';
}

/** Such as `self.`, `$this->`, `Config::`, `$` and `&`. */
const OWNER = /&?(?:[$@]{0,2}\w{1,40}(?:\.|->|::)){0,3}[$@]{0,2}$/;
const TABLE = /[$@]?[\w.]{1,60}\[(?:["']|:)$/;
const KEY_END = /["']?\]/y;
const CONVERSION =
  /(?:\.(?:encode|strip|trim|clone|to_s|to_string|to_owned|into|as_str|as_bytes|toString|getBytes)\b(?:\([^()\n]{0,30}\))?)?/y;
/** After a name that is given a value, called or looked into. */
const IS_NO_USE = /[ \t]{0,40}(?:=(?![=~])|:=|: ?[\w&'[\] ]{1,30} = )|[([]|\.[A-Za-z_]\w{0,40}(?![\w(])/y;
/** A call that hands on its one argument, such as `shlex.quote(`. */
const WRAPPER =
  /\b(?:\w{1,30}(?:\.|::)){0,3}(?:quote\w{0,5}|\w{0,10}[eE]scape\w{0,10}|encodeURI\w{0,9}|\w{0,3}urlencode|str|String)\($/;
/** A string, or a lifetime in Rust. */
const CLOSED_QUOTES = /[<&]'\w+(?=[ >,])|"[^"]*"|'[^']*'|`[^`]*`/g;
const HOLE_END = /(?:[!:][^{}\n]{0,12})?\}/y;
const GOES_ON = /[,([{+%=.\\|&][ \t\r]*\n$/;
const CONTINUES = /[ \t]{0,80}[+.%)\]]/y;

/** A name may have several values, and each view tries one of them. */
export function heldViews(text: string): View[] {
  const held = heldValues(text);
  if (held.size === 0) return [];
  const uses: Use[] = [];
  for (const { 0: name, index } of text.matchAll(wordsLike(held.keys()))) {
    const values = held.get(name);
    const use = values && mentionAt(text, { start: index, end: index + name.length }, values);
    if (use && use.start >= (uses.at(-1)?.end ?? 0)) uses.push(use);
  }
  const statements = statementsOf(text, uses);
  const rounds = uses.reduce((most, { values }) => Math.max(most, values.length), 0);
  return Array.from({ length: rounds }, (_, round) => viewOf(text, statements, round));
}

/** The words that start as one of the names does. Few others do, and the pattern stays short however many there are. */
function wordsLike(names: Iterable<string>): RegExp {
  const starts = new Set(Array.from(names, (name) => (name.length < 2 ? `${name}\\b` : name.slice(0, 2))));
  return new RegExp(String.raw`\b(?:${[...starts].join('|')})\w*`, 'g');
}

function mentionAt(text: string, name: Span, held: readonly HeldValue[]): Use | undefined {
  const lead = leadOf(text, name.start);
  const keyEnd = matchAt(KEY_END, text, name.end)?.[0];
  const table = keyEnd && TABLE.exec(lead)?.[0];
  const owner = table || (/[&$@.>:]$/.test(lead) ? (OWNER.exec(lead)?.[0] ?? '') : '');
  let start = name.start - owner.length;
  let end = name.end + (table ? keyEnd.length : 0);
  end += matchAt(CONVERSION, text, end)?.[0].length ?? 0;
  const values = nearest(held, name.start).filter(({ isEntry }) => !isEntry || /\w/.test(owner));
  if (values.length === 0) return undefined;
  let before = lead.slice(0, lead.length - owner.length);
  const wrapper = text[end] === ')' ? WRAPPER.exec(before)?.[0] : undefined;
  if (wrapper) {
    before = before.slice(0, -wrapper.length);
    start -= wrapper.length;
    end++;
  }
  const isInString = /["'`]/.test(before.replace(CLOSED_QUOTES, ''));
  const opening = /[$#]?\{$/.exec(before)?.[0];
  const closing = opening && matchAt(HOLE_END, text, end)?.[0];
  if (closing) return { start: start - opening.length, end: end + closing.length, values, quote: '' };
  if (isInString) return owner.startsWith('$') ? { start, end, values, quote: '' } : undefined;
  return matchAt(IS_NO_USE, text, end) ? undefined : { start, end, values, quote: '"' };
}

/** The last few that were given above the offset, and then those below it. */
function nearest(held: readonly HeldValue[], offset: number): HeldValue[] {
  let [below, high] = [0, held.length];
  while (below < high) {
    const middle = (below + high) >> 1;
    if ((held[middle] as HeldValue).start < offset) below = middle + 1;
    else high = middle;
  }
  const above = held.slice(Math.max(0, below - MAX_TEMPLATES), below).reverse();
  return [...above, ...held.slice(below, below + MAX_TEMPLATES - above.length)];
}

interface Statement extends Span {
  uses: Use[];
}

/** Those that overlap are one. */
function statementsOf(text: string, uses: readonly Use[]): Statement[] {
  const statements: Statement[] = [];
  for (const use of uses) {
    const { start, end } = statementAround(text, use);
    const last = statements.at(-1);
    if (last && start < last.end) {
      last.end = Math.max(last.end, end);
      last.uses.push(use);
    } else statements.push({ start, end, uses: [use] });
  }
  return statements;
}

/** Its line, and the lines that a comma, a bracket or an operator ties to it. */
function statementAround(text: string, use: Span): Span {
  const from = Math.max(0, use.start - MAX_ARGUMENT_CHARACTERS);
  const near = text.slice(from, use.end + MAX_ARGUMENT_CHARACTERS);
  const isTied = (lineStart: number): boolean =>
    GOES_ON.test(near.slice(Math.max(0, lineStart - 8), lineStart)) || !!matchAt(CONTINUES, near, lineStart);
  let start = near.lastIndexOf('\n', use.start - from) + 1;
  while (start > 1 && isTied(start)) start = near.lastIndexOf('\n', start - 2) + 1;
  let end = near.indexOf('\n', use.end - from) + 1;
  while (end > 0 && isTied(end)) end = near.indexOf('\n', end) + 1;
  return { start: from + start, end: from + (end || near.length) };
}

function viewOf(text: string, statements: readonly Statement[], round: number): View {
  const placed: PlacedValue[] = [];
  const kept: PlacedValue[] = [];
  const longest = MAX_VALUE_CHARACTERS + MAX_HELD_GROWTH * text.length;
  let view = '';
  for (const { start, end, uses } of statements.filter(({ uses }) => uses.some(({ values }) => values[round]))) {
    let copied = start;
    const hasTemplate = uses.some(({ values }) =>
      values.some((value) => /\W/.test(text.slice(value.start, value.end))),
    );
    for (const use of uses) {
      const value = use.values[round] ?? use.values[0];
      if (!value || view.length > longest) continue;
      if (hasTemplate) kept.push({ start: copied, end: use.start, at: view.length });
      const quote = value.isPair ? '' : use.quote;
      view += text.slice(copied, use.start) + quote;
      placed.push({ start: value.start, end: value.end, at: view.length });
      view += text.slice(value.start, value.end) + quote;
      copied = use.end;
    }
    if (hasTemplate) kept.push({ start: copied, end, at: view.length });
    view += `${text.slice(copied, end)}\n;\n`;
  }
  // The variable may hold a template, and the secret be a literal that the statement fills it with.
  const endsLiteral = ({ end }: Span): boolean => /["'`]/.test(text.charAt(end));
  return { text: view, back: (spans) => [...inValues(placed, spans), ...inValues(kept, spans).filter(endsLiteral)] };
}
