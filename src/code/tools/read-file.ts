import { z } from 'zod';
import { ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { defineTool, type Tool } from '../../core/tool.js';
import { pathInside, splitLines } from '../files/reading.js';
import { DEFAULT_LINES_READ, MAX_LINE_CHARACTERS, MAX_LINES_READ } from './limits.js';
import { shownText } from './shown.js';
import type { Workspace } from './workspace.js';

export function readFileTool(workspace: Workspace): Tool {
  return defineTool({
    name: 'read_file',
    description: `Read a text file, with line numbers: ${DEFAULT_LINES_READ} lines unless a range is given. Secrets are masked.`,
    readOnly: true,
    input: z.object({
      path: z.string().min(1).describe('Relative to the root.'),
      start_line: z.int().min(1).default(1),
      end_line: z.int().min(1).optional().describe('The last line to show.'),
    }),
    run({ path, start_line: first, end_line: wanted = first + DEFAULT_LINES_READ - 1 }, context) {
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
        .map((line, at) => `${first + at}: ${truncate(line, MAX_LINE_CHARACTERS)}`);
      return [`${file}, lines ${first}-${last} of ${lines.length}`, ...rows].join('\n');
    },
  });
}
