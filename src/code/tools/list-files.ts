import { z } from 'zod';
import { defineTool, type Tool } from '../../core/tool.js';
import { DEFAULT_FILES_LISTED } from './limits.js';
import { SELECTION, selectFiles, type Workspace } from './workspace.js';

export interface FileList {
  total: number;
  files: string[];
  /** Where to go on from, if there are more. */
  next_offset?: number;
}

export function listFilesTool(workspace: Workspace): Tool {
  return defineTool({
    name: 'list_files',
    description: "List the project's files, at any depth. Leaves out ignored and vendored folders.",
    readOnly: true,
    input: z.object({
      ...SELECTION,
      offset: z.int().min(0).default(0),
      limit: z.int().min(1).default(DEFAULT_FILES_LISTED),
    }),
    run({ offset, limit, ...selection }): FileList {
      const files = selectFiles(workspace, selection);
      const end = offset + limit;
      return { total: files.length, files: files.slice(offset, end), ...(end < files.length && { next_offset: end }) };
    },
  });
}
