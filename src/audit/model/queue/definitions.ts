// The classes and top-level values that code names. A form, a model or a setting is used and never called, so the call
// graph does not lead to it.
import { splitLines } from '../../../code/files/reading.js';
import { languageOfPath } from '../../../code/names/file-kinds.js';
import { groupBy } from '../../../core/lists.js';
import type { LineRange } from '../../report/review.js';
import { MAX_HEADER_LINES } from '../limits.js';
import type { Source } from './source.js';

const TYPE = /^\s{0,12}(?:[a-z]+ ){0,4}(?:class|struct|record|interface|type) ([A-Z]\w*)/;
const VALUE =
  /^(?:export )?(?:(?:const|let|var) )?(\$?[A-Za-z_]\w+)(?:: ?[\w.<>[\]]+)? ?=(?![=>])(?!.*(?:\brequire\(|=>|\bfunction\b))/;
const MAX_LINE_READ = 300;
/** A name with more definitions than this, none of them in the same file, says too little. */
const MAX_NAMESAKES = 2;

export class Definitions {
  private index: Map<string, { range: LineRange }[]> | undefined;

  constructor(private readonly source: Source) {}

  namedIn({ file, line, end_line: endLine }: LineRange): LineRange[] {
    this.index ??= groupBy(this.list(), ({ name }) => name);
    const text = this.source
      .lines(file)
      .slice(line - 1, endLine)
      .join('\n');
    return [...new Set(text.match(/\$?[A-Za-z_]\w+/g))].flatMap((name) => {
      const ranges = this.index?.get(name)?.map(({ range }) => range) ?? [];
      const own = ranges.filter((range) => range.file === file);
      // A lower-case word is more often a local variable than another file's value.
      const isShared = /^[A-Z]/.test(name) && ranges.length <= MAX_NAMESAKES;
      return own.length > 0 || !isShared ? own.slice(0, MAX_NAMESAKES) : ranges;
    });
  }

  private list(): { name: string; range: LineRange }[] {
    const { snapshot, files } = this.source;
    return files.flatMap(({ path: file, readAs }) => {
      if (languageOfPath(readAs) === 'template') return [];
      const lines = splitLines(snapshot.text(file));
      return lines.flatMap((whole, at) => {
        const text = whole.slice(0, MAX_LINE_READ);
        const name = (TYPE.exec(text) ?? VALUE.exec(text))?.[1];
        return name ? [{ name, range: { file, line: at + 1, end_line: lastLineOf(lines, at) } }] : [];
      });
    });
  }
}

/** A definition ends before the next line that is indented no further, unless that only holds a bracket. */
function lastLineOf(lines: readonly string[], start: number): number {
  const indent = lines[start]?.search(/\S/) ?? 0;
  let last = start;
  for (let at = start + 1; at < Math.min(lines.length, start + MAX_HEADER_LINES); at++) {
    const text = lines[at] ?? '';
    const isInside = text.search(/\S/) > indent || text.trim() === '{';
    if (isInside || /^\s*[)\]}]/.test(text)) last = at;
    if (!isInside && text.trim() !== '') break;
  }
  return last + 1;
}
