import { z } from 'zod';
import { defineTool, type Tool } from '../../core/tool.js';
import { DEFAULT_FILES_LISTED } from './limits.js';
import { type Page, page, paging } from './paging.js';
import { SELECTION, selectFiles, type Workspace } from './workspace.js';

export interface FileList extends Page {
  files: string[];
}

export function listFilesTool(workspace: Workspace): Tool {
  return defineTool({
    name: 'list_files',
    description: "List the project's files, at any depth. Leaves out ignored and vendored folders.",
    readOnly: true,
    input: z.object({ ...SELECTION, ...paging(DEFAULT_FILES_LISTED) }),
    run(input): FileList {
      const [files, position] = page(selectFiles(workspace, input).files, input);
      return { ...position, files };
    },
  });
}
