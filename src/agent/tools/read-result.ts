import { z } from 'zod';
import { escapeRegExp } from '../../core/escape.js';
import { defineTool, type Tool } from '../../core/tool.js';
import { fitTokens } from '../context/excerpt.js';
import { MAX_MATCHES } from '../limits.js';
import type { Run } from '../loop/run.js';

const MATCH_MARGIN = 120;
/** Leaves a page room for its heading, so that it is not itself cut to an excerpt. */
const PAGE_SHARE = 0.85;

export function readResultTool(run: Run): Tool {
  return defineTool({
    name: 'read_result',
    description: 'Read an earlier result from an offset, or search it.',
    readOnly: true,
    input: z.object({
      handle: z.string().describe('Such as e12.'),
      offset: z.number().min(0).default(0),
      search: z.string().max(1000).optional().describe('Plain text.'),
    }),
    run({ handle, offset, search }) {
      const result = run.state.results.get(handle);
      if (!result) throw new Error(`No result has the handle ${handle}.`);
      const text = run.options.store.blobs.text(result.blob);
      const start = Math.min(Math.floor(offset), text.length);
      if (search) return searchText(text, search, start);
      const page = fitTokens(text.slice(start), run.excerptTokens() * PAGE_SHARE);
      return `Characters ${start} to ${start + page.length} of ${text.length}:\n${page}`;
    },
  });
}

function searchText(text: string, wanted: string, from: number): string {
  const pattern = new RegExp(escapeRegExp(wanted), 'gi');
  pattern.lastIndex = from;
  const lines: string[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (lines.length === MAX_MATCHES) return [...lines, `More matches from offset ${match.index}.`].join('\n');
    const before =
      text
        .slice(Math.max(0, match.index - MATCH_MARGIN), match.index)
        .split('\n')
        .at(-1) ?? '';
    const after = text.slice(pattern.lastIndex, pattern.lastIndex + MATCH_MARGIN).split('\n')[0] ?? '';
    lines.push(`At ${match.index - before.length}: ${before}${match[0]}${after}`);
    pattern.lastIndex += after.length;
  }
  return lines.join('\n') || 'No match.';
}
