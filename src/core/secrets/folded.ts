// A value that is folded onto the lines below its name: in a comment, a header or a setting.
import { inValues, type PlacedValue } from './filled.js';
import { MAX_VALUE_CHARACTERS } from './limits.js';
import type { Name } from './names.js';
import { leadOf, matchAt, type Span, type TextForm } from './span.js';
import type { View } from './views.js';

/** The name ends its line, but for what ties it to a value, and the scheme of an `Authorization` header. */
const NO_VALUE_YET =
  /(?:["']? ?[:=：]| is:?| ?[是为為][:：]?)(?: (?:Bearer|Basic|Token|Digest))?(?=[ \t\\]{0,40}\r?\n)/y;
const HEADER = /(?:cookie|authorization)$/i;
const PART_OF_HEADER = new RegExp(String.raw`: [^\n]{1,${MAX_VALUE_CHARACTERS}}?[;,](?=[ \t\\]{0,40}\r?\n)`, 'y');
const LINE_COMMENT = /(?:^|\s)(?:#|\/\/|\*|--\s|;\s)/;
const OPEN_COMMENT = /(?:\/\*|<!--)(?!.*(?:\*\/|-->))/;
const NEXT_LINE = new RegExp(
  String.raw`[ \t\\]{0,40}\r?\n(?<indent>[ \t]{0,200})(?<marker>(?:#{1,4}|\/\/[/!]?|\*(?!\/)|--(?= )|;) {0,200}\t{0,20})?(?<words>\S[^\r\n]{0,${MAX_VALUE_CHARACTERS}})`,
  'y',
);
const PAIR = /^[\w.%-]{1,80}=(?![=>])/;
const SETTING_OR_ITEM = /^(?:- |\S{1,200}:(?:\s|$)|[[{])/;

/** Each such name with its value, on one line. Line breaks and comment markers are in no span that comes back. */
export function foldedView(text: string, form: TextForm, names: readonly Name[]): View | undefined {
  const placed: PlacedValue[] = [];
  let view = '';
  for (const name of names) {
    if (name.start < (placed.at(-1)?.end ?? 0)) continue;
    const lines = foldedLines(text, form, name);
    if (lines.length < 2) continue;
    view += '\n#';
    for (const { start, end } of lines) {
      placed.push({ start, end, at: view.length + 1 });
      view += ` ${text.slice(start, end)}`;
    }
  }
  return view ? { text: view, back: (spans) => inValues(placed, spans) } : undefined;
}

function foldedLines(text: string, form: TextForm, name: Name): Span[] {
  const isHeader = HEADER.test(name.written);
  const rest = matchAt(NO_VALUE_YET, text, name.end) ?? (isHeader && matchAt(PART_OF_HEADER, text, name.end));
  if (!rest) return [];
  const lead = leadOf(text, name.start);
  let end = name.end + rest[0].length;
  const lines = [{ start: name.start, end }];
  while (end - name.end < MAX_VALUE_CHARACTERS) {
    const next = matchAt(NEXT_LINE, text, end);
    const { indent = '', marker, words = '' } = next?.groups ?? {};
    const line = { indent, words, isComment: marker !== undefined };
    if (!next || !goesOn(line, lead, isHeader, form)) break;
    const start = end + next[0].length - words.length;
    end = start + words.replace(/\*\/.*|-->.*|\\$/, '').trimEnd().length;
    lines.push({ start, end });
    if (!isHeader || !/[;,]/.test(text.charAt(end - 1))) break;
  }
  return lines;
}

interface Line {
  indent: string;
  words: string;
  isComment: boolean;
}

/** The code below a comment, or below `if not password:`, is no value. */
function goesOn({ indent, words, isComment }: Line, lead: string, isHeader: boolean, form: TextForm): boolean {
  if (SETTING_OR_ITEM.test(words)) return false;
  if (OPEN_COMMENT.test(lead)) return true;
  if (LINE_COMMENT.test(lead)) return isComment;
  if (isComment) return false;
  if (isHeader && /(?:^[\s<>]*|-H ["'])$/.test(lead) && PAIR.test(words)) return true;
  return form !== 'code' && lead.trim() === '' && indent.length > lead.length;
}
