import { z } from 'zod';
import { messageOf, ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { defineTool, type Tool, type ToolContext } from '../../core/tool.js';
import { pathInside, splitLines } from '../files/reading.js';
import { DEFAULT_LINES_READ, MAX_FILES_READ, MAX_LINE_CHARACTERS, MAX_LINES_READ } from './limits.js';
import { shownText } from './shown.js';
import type { Workspace } from './workspace.js';

const input = z.object({
  path: z.string().min(1).describe('Relative to the root.'),
  more_paths: z
    .array(z.string().min(1))
    .max(MAX_FILES_READ - 1)
    .optional()
    .describe('Further files, each from its start.'),
  start_line: z.int().min(1).default(1),
  end_line: z.int().min(1).optional().describe('The last line to show.'),
  start_column: z.int().min(1).optional().describe('For the rest of a line that was cut.'),
});

export function readFileTool(workspace: Workspace): Tool {
  function read(range: z.output<typeof input>, context: ToolContext): string {
    const { path, start_line: first, start_column: column = 1 } = range;
    const wanted = range.end_line ?? (column > 1 ? first : first + DEFAULT_LINES_READ - 1);
    // Masking goes by the real file's name, which a link could hide.
    const file = pathInside(workspace.root, path);
    const lines = splitLines(shownText(file, workspace.text(file), context));
    if (lines.length === 0) return `${file} is empty.`;
    const last = Math.min(wanted, first + MAX_LINES_READ - 1, lines.length);
    if (last < first) {
      const message = `${file} has no lines from ${first} to ${wanted}.`;
      throw new ProbativeError('bad_range', message, `Ask for lines from 1 to ${lines.length}.`);
    }
    const rows = lines
      .slice(first - 1, last)
      .map(
        (line, at) => `${first + at}: ${column > 1 ? '…' : ''}${truncate(line.slice(column - 1), MAX_LINE_CHARACTERS)}`,
      );
    return [`${file}, lines ${first}-${last} of ${lines.length}`, ...rows].join('\n');
  }

  return defineTool({
    name: 'read_file',
    description: `Read a text file, with line numbers: ${DEFAULT_LINES_READ} lines unless a range is given, each cut at ${MAX_LINE_CHARACTERS} characters. Secrets are masked.`,
    readOnly: true,
    input,
    run(range, context) {
      if (!range.more_paths?.length) return read(range, context);
      // One wrong name must not cost the others.
      const blocks = [range, ...range.more_paths.map((path) => ({ path, start_line: 1 }))].map((each) => {
        try {
          return read(each, context);
        } catch (error) {
          return `Not read: ${messageOf(error).replaceAll('\n', ' ')}`;
        }
      });
      return blocks.join('\n\n');
    },
  });
}
