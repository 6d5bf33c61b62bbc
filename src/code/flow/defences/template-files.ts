// Where a template's output stands in its page. Translation keeps only the code, so this reads the file's own text.
import { HOLE } from '../../ir/partial-text.js';
import { joinMarks, type Mark, NO_MARKS, placed, withDefence } from '../values/marks.js';
import { asEntities, hindering, NO_DEFENCE } from './defence.js';
import { htmlContext, openingOf } from './html-context.js';

const OPENER = /<%|\{\{|\{%|\{#|\{!!|<\?|(?<!th:\w+=")\$\{|@Html\.Raw\(/g;
const CLOSERS: Record<string, string> = { '<%': '%>', '{{': '}}', '{%': '%}', '{#': '#}', '{!!': '!!}', '<?': '?>' };
const UNESCAPED = /^(?:<%-|<%==|\{\{[{&]|\{!!|@)|\b(?:safe|raw|html_safe)\b/;

/** The texts that end in the same place as each output on this line. Those that are plainly unescaped come alone. */
function openingsOnLine(template: string, line: number): string[] {
  let lineStart = 0;
  for (let passed = 1; passed < line; passed++) lineStart = template.indexOf('\n', lineStart) + 1;
  const lineEnd = `${template}\n`.indexOf('\n', lineStart);
  const outputs: { opening: string; isRaw: boolean }[] = [];
  let [opening, end] = ['', 0];
  for (const { 0: opener, index } of template.matchAll(OPENER)) {
    if (index > lineEnd) break;
    if (index < end) continue;
    const context = htmlContext(opening + template.slice(end, index));
    opening = openingOf(context);
    const closer = CLOSERS[opener] ?? (opener === '${' ? '}' : ')');
    const closing = template.indexOf(closer, index + opener.length);
    if (closing < 0) break;
    end = closing + closer.length;
    const tag = template.slice(index, end);
    if (!/^(?:<%[=-]|\{\{|\{!!|<\?=|\$|@)/.test(tag)) continue;
    // An attribute of a tag such as `c:out` is an argument, and no part of the page.
    const isArgument = context.in === 'attribute' && context.tag.includes(':');
    if (end > lineStart) outputs.push({ opening: isArgument ? '' : opening, isRaw: UNESCAPED.test(tag) });
    opening += HOLE;
  }
  const raw = outputs.filter(({ isRaw }) => isRaw);
  return [...new Set((raw.length > 0 ? raw : outputs).map((output) => output.opening))];
}

/** For an output whose translation names its place. With `escapes`, the template's engine escapes it first. */
export function placedAt(marks: readonly Mark[], place: string, escapes: boolean): readonly Mark[] {
  const escaped = (mark: Mark): Mark =>
    withDefence(mark, mark.defence | asEntities('<>&"\''), mark.clearedBy || 'the escaping of the template');
  // A template's own code may call the sink's name with anything.
  const before = place.replace(/(?:%[0-9A-F]{2})+/g, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
  return placed(escapes ? marks.map(escaped) : marks, before, '');
}

/** `read` gives the template. It is called only if some mark has a defence, for which the place matters. */
export function placedInTemplate(marks: readonly Mark[], read: () => string, line: number): readonly Mark[] {
  if (marks.every(({ defence }) => defence === NO_DEFENCE)) return marks;
  const openings = openingsOnLine(read(), line);
  if (openings.length === 0) return marks;
  // Of several outputs on the line, it is not known which this is.
  const doubted = (mark: Mark): Mark =>
    mark.defence && openings.length > 1 ? withDefence(mark, mark.defence | hindering(['html']), mark.clearedBy) : mark;
  return openings.reduce((all, before) => joinMarks(all, placed(marks.map(doubted), before, '')), NO_MARKS);
}
