// A citation holds if its file and line exist, read as quoted, and were shown to the model that cites them.
import { posix } from 'node:path';
import { readAs } from '../../../code/files/kinds.js';
import { splitLines } from '../../../code/files/reading.js';
import type { Snapshot } from '../../../code/files/snapshot.js';
import { fileKindOf } from '../../../code/languages/extensions.js';
import type { SyntaxNode } from '../../../code/syntax/node.js';
import { parseText } from '../../../code/syntax/parse.js';
import { withoutSpacing } from '../../../core/quotes.js';
import type { LineRange } from '../../report/review.js';
import { MIN_PARTIAL_QUOTE_CHARACTERS } from '../limits.js';
import { holds } from '../queue/source.js';

export interface Citation {
  file: string;
  line: number;
  quote: string;
}

const COMMENT_START = /^\s*(\/\/|\/\*|\*( |\/|$)|#(?!\[)|<!--|<%--|<%#|\{#|\{\{!|--|;|"""|''')/;

/** The path as the snapshot spells it. It touches no disk, so no path can lead anywhere. */
export function auditedPath(snapshot: Snapshot, file: string): string {
  return snapshot.has(file) ? file : posix.normalize(file.replaceAll('\\', '/'));
}

export function citationFault(snapshot: Snapshot, read: readonly LineRange[], cited: Citation): string | undefined {
  const { file, line } = cited;
  const lines = snapshot.lines(file);
  if (!lines) return `${file} is not among the audited files`;
  const text = lines[line - 1];
  if (text === undefined) return `${file} has no line ${line}`;
  if (!isQuoteOf(cited.quote.replace(new RegExp(`^${line}: `), ''), text))
    return `${file}:${line} does not read as quoted`;
  return read.some((range) => holds(range, cited)) ? undefined : `${file}:${line} was never read`;
}

/** A scrap such as `(` stands in most lines, and would show nothing. */
function isQuoteOf(quote: string, line: string): boolean {
  const [part, whole] = [withoutSpacing(quote).replace(/…$/, ''), withoutSpacing(line)];
  const enough = Math.max(1, Math.min(MIN_PARTIAL_QUOTE_CHARACTERS, whole.length / 2));
  return part.length >= enough && whole.includes(part);
}

/** False for a line that holds only a comment or a docstring. Where no grammar applies, its first characters decide. */
export async function isCode(snapshot: Snapshot, file: string, line: number): Promise<boolean> {
  const lines = splitLines(snapshot.text(file));
  const root = await treeOf(snapshot, file);
  const own = lines[line - 1] ?? '';
  if (!root) return !COMMENT_START.test(own);

  const start = lines.slice(0, line - 1).reduce((offset, { length }) => offset + length + 1, 0);
  const end = start + own.length;
  // The tree leaves comments out, so only code has a leaf that starts on the line.
  const startsHere = (node: SyntaxNode): boolean => {
    if (node.end <= start || node.start >= end || isDocstring(node)) return false;
    if (node.type === 'ERROR') return !COMMENT_START.test(own);
    return node.children.length > 0 ? node.children.some(startsHere) : node.start >= start;
  };
  return root.children.some(startsHere);
}

/** One answer usually cites one file many times, so the last tree is kept. */
const lastTrees = new WeakMap<Snapshot, { file: string; parsed?: ReturnType<typeof parseText> }>();

async function treeOf(snapshot: Snapshot, file: string): Promise<SyntaxNode | undefined> {
  if (lastTrees.get(snapshot)?.file !== file) {
    const kind = fileKindOf(readAs(file, snapshot.text(file)));
    const parsed = kind?.grammar && !kind.translated ? parseText(kind.grammar, snapshot.text(file)) : undefined;
    lastTrees.set(snapshot, { file, parsed });
  }
  return (await lastTrees.get(snapshot)?.parsed)?.root;
}

function isDocstring({ type, children }: SyntaxNode): boolean {
  return type === 'expression_statement' && children.length === 1 && /string$/.test(children[0]?.type ?? '');
}
