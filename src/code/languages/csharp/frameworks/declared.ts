import type { DeclaredEntry, DeclaringFile } from '../../../contract/language.js';
import type { ClassIR, FunctionIR } from '../../../ir/ir.js';
import { lastName } from '../../../ir/walk.js';
import type { EntryType } from '../../../project-map.js';
import type { Framework } from '../../../wiring/framework.js';
import { attributesNamed, bindParameters } from './bindings.js';

/** SignalR hubs, and the tools that a model may call. */
export function declaredEntries({ ir }: DeclaringFile): DeclaredEntry[] {
  return ir.functions.flatMap((method, index) => {
    const owner = ir.classes[method.owner ?? -1];
    const kind = owner && kindOf(owner, method);
    if (!kind) return [];
    const path = kind.type === 'websocket' ? [owner.name, method.name] : [method.name];
    return [{ ...kind, method: 'ANY', path, at: method.at, function: index, bindings: bindParameters(method) }];
  });
}

function kindOf(owner: ClassIR, method: FunctionIR): { type: EntryType; framework: string } | undefined {
  if (attributesNamed(method, /^McpServerTool$/).length > 0) return { type: 'mcp_tool', framework: 'mcp' };
  if (attributesNamed(method, /^KernelFunction$/).length > 0) return { type: 'mcp_tool', framework: 'semantic-kernel' };
  const isHub = owner.bases.some((base) => lastName(base) === 'Hub');
  return isHub && method.exported && !/^On(Dis)?connected/i.test(method.name)
    ? { type: 'websocket', framework: 'signalr' }
    : undefined;
}

/** A hub is served where `MapHub<Chat>("/chat")` says. The type's argument is only in the text. */
export const hubs: Framework = {
  revise(entries, { files, project }) {
    const mapping = [...files.values()].filter(({ facts }) =>
      facts.functions.some(({ callees }) => callees?.includes('MapHub')),
    );
    const found = mapping.flatMap(({ path }) => [
      ...(project.read(path) ?? '').matchAll(/\bMapHub<(?:\w+\.)*(\w+)>\(\s*"([^"\n]*)"/g),
    ]);
    const paths = new Map(found.map(([, hub, path]) => [hub, path]));
    return entries.map((entry) => {
      const path = entry.framework === 'signalr' ? paths.get(entry.path[0]) : undefined;
      return path ? { ...entry, path: [path, ...entry.path.slice(1)] } : entry;
    });
  },
};
