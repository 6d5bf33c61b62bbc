import { z } from 'zod';
import type { FunctionNode } from '../../code/results.js';
import { ProbativeError } from '../../core/errors.js';
import { defineTool, type Tool } from '../../core/tool.js';
import { auditedPath } from './checks/citations.js';
import { MAX_LISTED } from './limits.js';
import type { Neighbours } from './queue/neighbours.js';

/** `callers` and `callees`. They name functions and show no code. */
export function graphTools(near: Neighbours): Tool[] {
  const tool = (name: string, description: string, list: (node: FunctionNode) => string[]): Tool =>
    defineTool({
      name,
      description,
      readOnly: true,
      input: z.object({ path: z.string().min(1), line: z.int().min(1) }),
      run({ path, line }) {
        const node = near.graph.functionAt(auditedPath(near.source.snapshot, path), line);
        if (!node) throw new ProbativeError('no_call_graph', `The call graph does not cover ${path}.`, 'Use grep.');
        return [`${name} of ${describeFunction(node)}:`, ...list(node)].join('\n');
      },
    });
  return [
    tool('callers', 'List the functions that call the one at this line.', (node) => [
      ...listed(near.callersOf(node).map(describeFunction)),
      'A caller whose call was not resolved is not listed; grep finds it.',
    ]),
    tool('callees', 'List the functions that the one at this line calls.', (node) => [
      ...listed(near.calleesOf(node).map(describeFunction)),
      node.hasUnresolvedCalls ? 'It also makes calls that were not resolved.' : 'All its calls were resolved.',
    ]),
  ];
}

export function listed(rows: readonly string[]): string[] {
  const more = rows.length - MAX_LISTED;
  return more > 0 ? [...rows.slice(0, MAX_LISTED), `and ${more} more`] : [...rows];
}

function describeFunction({ name, file, line, end_line: endLine }: FunctionNode): string {
  return `${name || 'anonymous'} (${file}, lines ${line}-${endLine})`;
}
