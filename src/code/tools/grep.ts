import { z } from 'zod';
import { messageOf, ProbativeError } from '../../core/errors.js';
import { defineTool, type Tool } from '../../core/tool.js';
import { splitLines } from '../files/reading.js';
import { MAX_PATTERN_CHARACTERS } from './limits.js';
import { MATCH_LIMIT, searchFiles } from './search.js';
import { SELECTION, selectFiles, type Workspace } from './workspace.js';

export function grepTool(workspace: Workspace): Tool {
  return defineTool({
    name: 'grep',
    description: 'Find the lines that match a regular expression (RE2 syntax: no look-around or back-references).',
    readOnly: true,
    input: z.object({
      pattern: z.string().min(1).max(MAX_PATTERN_CHARACTERS),
      ...SELECTION,
      ignore_case: z.boolean().default(false),
      limit: MATCH_LIMIT,
    }),
    async run({ pattern, ignore_case: ignoreCase, limit, ...selection }, context) {
      const matches = await compile(pattern, ignoreCase);
      return searchFiles(workspace, selectFiles(workspace, selection), { ...context, limit }, (_path, text) =>
        matches(text) ? splitLines(text).flatMap((line, at) => (matches(line) ? [at + 1] : [])) : [],
      );
    },
  });
}

async function compile(pattern: string, ignoreCase: boolean): Promise<(text: string) => boolean> {
  const { RE2JS } = await import('re2js');
  try {
    const expression = RE2JS.compile(pattern, RE2JS.MULTILINE | (ignoreCase ? RE2JS.CASE_INSENSITIVE : 0));
    return (text) => expression.test(text);
  } catch (error) {
    throw new ProbativeError('bad_pattern', `${messageOf(error)}.`, 'Use RE2 syntax, and escape ( [ { with \\.');
  }
}
