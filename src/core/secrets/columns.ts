// In a table that a database's client prints, or in CSV, a column's heading is the name of every value below it.
import type { Name } from './names.js';
import { matchAt, POSSIBLE_SECRET, type SecretMatch } from './span.js';
import { isWording, namesSecret, standsForValue } from './values.js';

const ROW = /([^\n]{0,4096})(?:\n|$)/y;
const LONGEST_HEADER = 600;
const HEADING = /^\s*"?[\w .-]{0,60}"?\s*$/;
const SEPARATORS = ['|', '│', '\t', ','];
const UNDERLINE = /-{2,200}(?: {1,8}-{2,200}){1,40} {0,8}\r?\n/y;
const RULE = /^[\s+|:=─-╿-]+$/;

export function valuesInColumns(text: string, names: readonly Name[]): SecretMatch[] {
  const found: SecretMatch[] = [];
  let [headedAt, readUpTo] = [-1, 0];
  for (const name of names) {
    if (name.kind !== 'password' && name.kind !== 'token' && !/_(?:hash|digest)$/i.test(name.written)) continue;
    const lead =
      text
        .slice(Math.max(0, name.start - LONGEST_HEADER), name.start)
        .split('\n')
        .at(-1) ?? '';
    const lineStart = name.start - lead.length;
    if (lead.length === LONGEST_HEADER) continue;
    if (name.start < readUpTo && lineStart !== headedAt) continue;
    const [whole = '', header = ''] = matchAt(ROW, text, lineStart) ?? [];
    const separator = SEPARATORS.find((each) => header.trim().includes(each));
    const underline = matchAt(UNDERLINE, text, lineStart + whole.length)?.[0];
    if (underline) {
      headedAt = lineStart;
      readUpTo = readAligned(text, lineStart + whole.length + underline.length, lead.length, found);
    }
    if (!separator || underline || !/(?:^|[|│\t,])[ "]*$/.test(lead.slice(-80))) continue;
    const headings = header.split(separator);
    // CSV has no space after a comma and no comma at a line's end, unlike a list in code.
    if (!headings.every((each) => HEADING.test(each)) || (separator === ',' && /,(?:\s*$| )/.test(header))) continue;
    const column = lead.split(separator).length - 1;
    headedAt = lineStart;
    readUpTo = readColumn(text, lineStart + whole.length, { separator, column, width: headings.length }, found);
  }
  return found;
}

/** With only spaces between columns, a value starts below its heading. A blank line ends the table. */
function readAligned(text: string, from: number, indent: number, found: SecretMatch[]): number {
  let offset = from;
  for (let row = matchAt(ROW, text, offset); row?.[0].trim(); row = matchAt(ROW, text, offset)) {
    const value = /^\S*/.exec(row[0].slice(indent))?.[0] ?? '';
    if (mayBeSecret(value))
      found.push({ kind: POSSIBLE_SECRET, start: offset + indent, end: offset + indent + value.length });
    offset += row[0].length;
  }
  return offset;
}

function mayBeSecret(value: string): boolean {
  return !standsForValue(value) && !namesSecret(value) && !isWording(value);
}

/** Returns the offset at which the table ends. */
function readColumn(
  text: string,
  from: number,
  { separator, column, width }: { separator: string; column: number; width: number },
  found: SecretMatch[],
): number {
  let offset = from;
  while (offset < text.length) {
    const [whole, row = ''] = matchAt(ROW, text, offset) ?? [];
    const cells = row.split(separator);
    const isRule = RULE.test(row);
    if (!whole || (!isRule && cells.length < width)) break;
    const value = cells[column]?.trim().replace(/^"(.*)"$/, '$1') ?? '';
    if (!isRule && mayBeSecret(value)) {
      const start = offset + row.indexOf(value, cells.slice(0, column).join(separator).length);
      found.push({ kind: POSSIBLE_SECRET, start, end: start + value.length });
    }
    offset += whole.length;
  }
  return offset;
}
