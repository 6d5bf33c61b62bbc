import type { DeclaredEntry, DeclaringFile } from '../../../contract/language.js';
import { constantText, lastName } from '../../../ir/walk.js';
import { scalarsAreInput } from './callables.js';

/** Methods that the MCP SDKs for PHP expose through `#[McpTool]`. */
export function toolEntries({ ir }: DeclaringFile): DeclaredEntry[] {
  return ir.functions.flatMap((handler, index) => {
    const tool = handler.annotations?.find(({ target }) => lastName(target) === 'mcptool');
    if (!tool) return [];
    const name = constantText(tool.args.find((given) => (given.name ?? 'name') === 'name')?.value) ?? handler.name;
    const bindings = scalarsAreInput(handler.parameters);
    return [
      { type: 'mcp_tool', framework: 'mcp', method: 'ANY', path: [name], at: tool.at, function: index, bindings },
    ];
  });
}
