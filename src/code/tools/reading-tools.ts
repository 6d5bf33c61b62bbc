import type { Tool } from '../../core/tool.js';
import { astGrepTool } from './ast-grep.js';
import { grepTool } from './grep.js';
import { listFilesTool } from './list-files.js';
import { readFileTool } from './read-file.js';
import { liveWorkspace, type Workspace } from './workspace.js';

/** `list_files`, `read_file`, `grep` and `ast_grep`, confined to a folder. All that they show is masked. */
export function readingTools(root: string | Workspace): Tool[] {
  const workspace = typeof root === 'string' ? liveWorkspace(root) : root;
  return [listFilesTool, readFileTool, grepTool, astGrepTool].map((make) => ({ ...make(workspace), isConfined: true }));
}
