import type { Tool } from '../../core/tool.js';
import { parseManifestTool } from './parse-manifest.js';
import { readingTools } from './reading-tools.js';
import { type Inventory, sinkInventoryTool } from './sink-inventory.js';
import type { Workspace } from './workspace.js';

/** All that Recon can do. Each tool states facts; none judges. */
export function reconTools(workspace: Workspace, inventory: () => Inventory | Promise<Inventory>): Tool[] {
  return [...readingTools(workspace), parseManifestTool(workspace), sinkInventoryTool(workspace.root, inventory)];
}
