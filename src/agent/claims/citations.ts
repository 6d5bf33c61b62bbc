// Reads the places that an answer cites, and the quotes that it gives for them.
import { HEDGES, NEGATORS } from './vocabulary.js';

export interface Quote {
  text: string;
  /** The answer says that the file holds these very words. Otherwise it may only be naming what is there. */
  isVerbatim: boolean;
}

export interface FileCitation {
  path: string;
  /** The text before the path, which may be the start of a name with brackets, spaces or another script. */
  lead?: string;
  /** Absent where only the file is named. */
  lines?: { first: number; last: number };
  /** Written as `one.py(9)`, which is also how `res.json(404)` is. */
  mayBeCall?: boolean;
  quotes: Quote[];
}

interface Placed extends FileCitation {
  start: number;
  end: number;
}

const NAME = String.raw`[\w@$+.~\/\\-]`;
const PATH = String.raw`(?<!${NAME})(?:[A-Za-z]:(?=[\\/]))?${NAME}{0,300}(?:\.[A-Za-z][\w-]{0,12}|(?:Docker|Make|Gem|Proc|Rake)file)(?![\w\/\\-]|\.\w)`;
const MARKS = '[`*"\']{0,3}';
const RANGE = String.raw`(?<first>\d{1,9})(?:(?:[-–]|\s(?:-|–|to|through)\s|\s?[至到]\s?)L?(?<last>\d{1,9}))?`;
/** As in "lines 1, 5 and 99". */
const MORE = String.raw`(?<more>(?:(?:,\s?|,?\sand\s|[、和])\d{1,9}(?:[-–]\d{1,9})?){1,20})`;
const FILE = `${MARKS}(?<path>${PATH})${MARKS}`;
/** A path with spaces or letters of other scripts is known by the marks around it. */
const MARKED_FILE = String.raw`\x60(?<path>[^\x60\n:]{0,200}[^\x60\n:\x21-\x7e][^\x60\n:]{0,100}\.[A-Za-z]\w{0,12})`;
const FORMS = [
  String.raw`${MARKED_FILE}:${RANGE}\x60`,
  String.raw`\blines\s${RANGE}${MORE}\s(?:of|in)\s(?:the\s)?(?:file\s)?${FILE}`,
  String.raw`${FILE}[,:]?\s?(?:(?:at|on)\s)?\(?lines\s${RANGE}${MORE}(?!\w|\s[a-z])\)?`,
  String.raw`${FILE}(?:[:：]L?|#L)${RANGE}(?<more>(?:,\d{1,9}(?:-\d{1,9})?){1,20})?(?::\d{1,5})?(?![\w/]|\.\d)${MARKS}`,
  String.raw`\blines?\s${MARKS}${RANGE}${MARKS}\s(?:of|in)\s(?:the\s)?(?:file\s)?${FILE}`,
  String.raw`${FILE}[,:]?\s?(?:(?:at|on)\s|[-–—]\s|@\s?)?[(\[]?(?:lines?[:：#]?\s?|(?:ll?|ln)\.\s?|ln\s|L(?=\d))${RANGE}[)\]]?`,
  String.raw`${FILE}(?<call>\()${RANGE}(?:[,:]\s?\d{1,5})?\)${MARKS}`,
  String.raw`${FILE}\s?(?:文件)?[的中（(，]?\s?第\s?${RANGE}${MORE}?\s?行[）)]?`,
  FILE,
].map((form) => new RegExp(form, 'gi'));
/** A line that is named apart from its file, as in "In app.py, the port is set on line 9". */
const LONE_LINE = new RegExp(String.raw`\b(?:on|at)\slines?\s${RANGE}(?![\w.]*\w|\s(?:of|in)\b)`, 'i');
const LINE_COLUMN = /^[\s*]*(?:lines?|line (?:no\.?|number)|行号?)[\s*]*$/i;
const LINE_CELL = new RegExp(String.raw`^\s*${MARKS}L?${RANGE}${MARKS}\s*$`);

const FENCE = /^[ \t]*```.*\n([\s\S]*?)^[ \t]*```/gm;
const QUOTED = /`([^`\n]{1,1000})`|"([^"\n]{1,1000})"|“([^”\n]{1,1000})”|「([^」\n]{1,1000})」/;
const GAP = String.raw`[\s:：,，()（）[\]*>–—-]{0,8}`;
const SAYS = 'says|reads|contains|states|写着|写的是|内容[是为]';
const TELLS = 'has|is|shows|sets|defines|calls|uses|as|with|是|为|有|中的?|定义了|调用了|设置了';
const QUOTE_AFTER = new RegExp(
  String.raw`^${GAP}(?:(?:which|it|where)\s)?(?:(?<says>${SAYS})|${TELLS})?${GAP}(?:${QUOTED.source})`,
  'i',
);
const QUOTE_BEFORE = new RegExp(
  String.raw`(?:${QUOTED.source})[ ,，(（[*–—-]{0,4}(?:(?:is\s|appears\s)?(?:\w{1,12}ed\s|set\s|found\s)?(?:at|in|on|from|see)\s|位于|见|在)?\s?$`,
  'i',
);
const FENCE_AFTER = new RegExp(String.raw`^[ :：.。)）*]{0,4}(?:${SAYS}|${TELLS})?[ :：]{0,3}\s*$`, 'i');
const SOURCE_BEFORE = /(?:\b(?:in|see|at|from|per|according to)|source:|[在见于]|\()\s?(?:the\s)?(?:file\s)?$/i;
/** What an answer proposes, or says is missing, need not be there. */
const PROPOSES =
  /\b(?:add|create|change|replace|fix|put|move|write|could|can|instead|example|e\.g)\b|n['’]t\b|添加|新建|创建|改|建议|例如|可以/i;

export function citationsIn(answer: string): FileCitation[] {
  const fences = Array.from(answer.matchAll(FENCE), ({ 0: whole, 1: code = '', index }) => ({ whole, code, index }));
  const blank = (text: string): string => ' '.repeat(text.length);
  // A host and its port, or a path inside code, is no citation.
  const prose = answer.replace(FENCE, blank).replace(/\b[a-z]{2,10}:\/\/[^\s)`]+/gi, blank);
  let rest = prose;
  const found: Placed[] = [];
  for (const form of FORMS) {
    for (const { 0: whole, index: start, groups = {} } of rest.matchAll(form)) {
      const { path = '' } = groups;
      const lead = sentenceBefore(prose, start + whole.indexOf(path));
      found.push({
        path,
        lead,
        mayBeCall: groups.call !== undefined,
        lines: linesOf(groups),
        quotes: [],
        start,
        end: start + whole.length,
      });
    }
    rest = rest.replace(form, (whole) => '\n'.repeat(whole.length));
  }
  const placed = found.sort((left, right) => left.start - right.start);
  /** The text before this belongs to earlier citations. */
  let taken = 0;
  return placed.flatMap((citation, index) => {
    const to = placed[index + 1]?.start ?? prose.length;
    const lead = sentenceBefore(prose, citation.start);
    const before = prose.slice(Math.max(taken, citation.start - lead.length), citation.start);
    const after = prose.slice(citation.end, to);
    const tail = sentenceAfter(prose, citation.end);
    const isAsserted = !isTentative(lead + tail);

    const quotes: Quote[] = [];
    const following = QUOTE_AFTER.exec(after);
    const says = following?.groups?.says !== undefined;
    // A quote on a later line, or after a comma, may open the next statement.
    const isAttached = following && !/\n(?!\s*>)|^[\s)）]{0,2}[,，]\s?[`"“]/.test(following[0]);
    if (following && isAttached && (says || isAsserted)) quotes.push(quoteOf(following, says));
    taken = citation.end + (following && isAttached ? following[0].length : 0);
    const leading = QUOTE_BEFORE.exec(before);
    if (leading && isAsserted) quotes.push(quoteOf(leading, false));
    const fence = fences.find(({ index: at }) => at >= citation.end && at < to);
    if (fence && isAsserted && FENCE_AFTER.test(answer.slice(citation.end, fence.index))) {
      if (!/^\s*```(?:diff|patch|sh|bash|console)/.test(fence.whole))
        quotes.push({ text: fence.code, isVerbatim: true });
    }
    const file = { path: citation.path, lead: citation.lead, ...(citation.mayBeCall && { mayBeCall: true }) };
    if (citation.lines) return [{ ...file, lines: citation.lines, quotes }];
    // Beside a file alone, code is as often described as quoted.
    const verbatim = quotes.filter(({ isVerbatim }) => isVerbatim);
    const isAlone = (placed[index - 1]?.end ?? 0) <= citation.start - lead.length && to >= citation.end + tail.length;
    const lone = isAlone && isAsserted && /\bin\s$/i.test(lead) ? LONE_LINE.exec(lead + tail) : undefined;
    const lines = linesOf((lone ?? (isAlone ? lineCellOf(prose, citation.start) : undefined))?.groups);
    if (lines) return [{ ...file, lines, quotes: verbatim }];
    return verbatim.length > 0 || (isAsserted && SOURCE_BEFORE.test(lead)) ? [{ ...file, quotes: verbatim }] : [];
  });
}

/** Of a list, from its least to its greatest. */
function linesOf({ first, last = first, more }: Record<string, string | undefined> = {}): FileCitation['lines'] {
  if (first === undefined) return undefined;
  if (!more) return { first: Number(first), last: Number(last) };
  const all = [first, last, ...(more.match(/\d+/g) ?? [])].map(Number);
  return { first: Math.min(...all), last: Math.max(...all) };
}

/** In a table's row, the cell under the heading "Line". */
function lineCellOf(text: string, at: number): RegExpExecArray | null {
  const above = text.slice(Math.max(0, at - REACH * 10), at).split('\n');
  const row = above.at(-1) + text.slice(at, at + REACH).replace(/\n.*/s, '');
  const heading = above[above.findLastIndex((line) => !line.trimStart().startsWith('|')) + 1] ?? '';
  return LINE_CELL.exec(row.split('|')[heading.split('|').findIndex((cell) => LINE_COLUMN.test(cell))] ?? '');
}

function quoteOf(match: RegExpExecArray, isVerbatim: boolean): Quote {
  return { text: match.findLast((group) => group !== undefined) ?? '', isVerbatim };
}

const SENTENCE_END = /\n|[.!?;]\s|[。！？；]/;
const REACH = 1200;

function sentenceBefore(text: string, at: number): string {
  return (
    text
      .slice(Math.max(0, at - REACH), at)
      .split(SENTENCE_END)
      .at(-1) ?? ''
  );
}

function sentenceAfter(text: string, at: number): string {
  return text.slice(at, at + REACH).split(SENTENCE_END)[0] ?? '';
}

function isTentative(sentence: string): boolean {
  const words = sentence.replace(new RegExp(QUOTED, 'g'), ' ');
  const tokens = words.toLowerCase().match(/[a-z]+|没有|应该|可能|如果|[不未]/g) ?? [];
  return PROPOSES.test(words) || tokens.some((word) => NEGATORS.has(word) || HEDGES.has(word));
}
