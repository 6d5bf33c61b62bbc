// A citation holds if its file and line exist, read as quoted, and, under `--model`, were shown to the context that cites them.
import { posix } from 'node:path';
import { splitLines } from '../../../code/files/reading.js';
import type { Snapshot } from '../../../code/files/snapshot.js';
import { fileKindOf } from '../../../code/names/file-kinds.js';
import { readAs } from '../../../code/names/source-kinds.js';
import type { EntryPoint } from '../../../code/project-map.js';
import type { SinkVerdict } from '../../../code/results.js';
import type { SyntaxNode } from '../../../code/syntax/node.js';
import { parseText } from '../../../code/syntax/parse.js';
import { withoutSpacing } from '../../../core/quotes.js';
import type { LineRange } from '../../report/review.js';
import { MIN_PARTIAL_QUOTE_CHARACTERS } from '../limits.js';
import type { Neighbours } from '../queue/neighbours.js';
import { holds } from '../queue/source.js';

export interface Citation {
  file: string;
  line: number;
  quote: string;
}

/** What a claim is checked against. */
export interface Grounds {
  near: Neighbours;
  entries: readonly EntryPoint[];
  sinks: readonly SinkVerdict[];
  changed: ReadonlySet<string>;
  /** The lines that this reviewer was shown. Absent for one that reads with its own tools. */
  read?: readonly LineRange[];
}

/** How far from a wrong line number the right one is sought, for the reason's sake. */
const NEARBY_LINES = 20;
const COMMENT_START = /^\s*(\/\/|\/\*|\*( |\/|$)|#(?!\[)|<!--|<%--|<%#|\{#|\{\{!|--|;|"""|''')/;

/** The path as the snapshot spells it. It touches no disk, so no path can lead anywhere. */
export function auditedPath(snapshot: Snapshot, file: string): string {
  if (snapshot.has(file)) return file;
  const [path, root] = [file, `${snapshot.tree.root}/`].map((name) => posix.normalize(name.replaceAll('\\', '/'))) as [
    string,
    string,
  ];
  return path.startsWith(root) ? path.slice(root.length) : path;
}

export function citationFault(cited: Citation, { near, changed, read }: Grounds): string | undefined {
  const { snapshot } = near.source;
  const { file, line } = cited;
  if (changed.has(file)) return `${file} has changed since the review began. Start a new review`;
  const lines = snapshot.lines(file);
  if (!lines) return `${file} is not among the audited files`;
  // An outside reviewer reads the file itself, secrets included.
  const forms = read ? [lines] : [lines, splitLines(snapshot.text(file))];
  const quote =
    cited.quote
      .trim()
      .split('\n')[0]
      ?.replace(new RegExp(`^${line}: `), '') ?? '';
  const standsOn = (number: number): boolean => forms.some((form) => isQuoteOf(quote, form[number - 1] ?? ''));
  if (standsOn(line))
    return !read || read.some((range) => holds(range, cited)) ? undefined : `${file}:${line} was never read`;

  const fault = line > lines.length ? `${file} has no line ${line}` : `${file}:${line} does not read as quoted`;
  const nearby = Array.from({ length: 2 * NEARBY_LINES }, (_, at) => line + (at % 2 ? -1 : 1) * (1 + (at >> 1)));
  const meant = nearby.find(standsOn);
  return meant ? `${fault}, and line ${meant} does` : fault;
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
