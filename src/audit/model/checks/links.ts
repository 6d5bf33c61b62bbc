// Whether one step of a claimed path can follow another.
import type { EntryPoint } from '../../../code/project-map.js';
import type { FunctionNode } from '../../../code/results.js';
import { encloses, type Neighbours } from '../queue/neighbours.js';
import { holds } from '../queue/source.js';

/** `unresolved`: the call graph neither shows the link nor rules it out. */
export type Link = 'connected' | 'unresolved' | 'broken';

interface Place {
  file: string;
  line: number;
}

const ASSIGNED_NAME = /([\p{L}_$][\p{L}\p{N}_$]{0,80})\s{0,8}(?::[^=]{1,80})?=(?![=>])/u;

export function linkBetween(near: Neighbours, entries: readonly EntryPoint[], from: Place, to: Place): Link {
  const [left, right] = [from, to].map(({ file, line }) => functionOf(near, { file, line }));
  if (!left || !right) return 'unresolved';
  // A value goes down a call and comes back up it, so an edge counts in both directions.
  if (left.id === right.id || leadsTo(near, left, right) || leadsTo(near, right, left)) return 'connected';

  const isOnRoute = (entry: EntryPoint, place: Place, node: FunctionNode): boolean =>
    (entry.file === place.file && entry.line === place.line) ||
    (entry.handler !== undefined && holds(entry.handler, place)) ||
    near.middlewareOf(entry).some((guard) => encloses(guard, node));
  const routes = entries.filter((entry) => isOnRoute(entry, from, left) && isOnRoute(entry, to, right));
  if (routes.some(({ framework }) => framework !== 'model')) return 'connected';

  const isOpen = routes.length > 0 || left.hasUnresolvedCalls || right.hasUnresolvedCalls;
  return isOpen || sharesVariable(near, from, left, to) || sharesVariable(near, to, right, from)
    ? 'unresolved'
    : 'broken';
}

/** A decorator's line belongs to the function below it. */
function functionOf(near: Neighbours, place: Place): FunctionNode | undefined {
  const decorated = near.functionsIn(place.file).find((node) => node.line > place.line);
  if (decorated && holds(near.spanOf(decorated), place)) return decorated;
  return near.graph.functionAt(place.file, place.line);
}

function leadsTo(near: Neighbours, outer: FunctionNode, other: FunctionNode): boolean {
  if (near.family(outer).some(({ id }) => id === other.id)) return true;
  return near.calleesOf(outer).some((callee) => near.family(callee).some(({ id }) => id === other.id));
}

/** The call graph knows nothing of a top-level variable that another line names. */
function sharesVariable(near: Neighbours, definition: Place, holder: FunctionNode, use: Place): boolean {
  const textOf = ({ file, line }: Place): string => near.source.lines(file)[line - 1] ?? '';
  const name = near.isTopLevel(holder) ? ASSIGNED_NAME.exec(textOf(definition).slice(0, 200))?.[1] : undefined;
  return (
    name !== undefined &&
    textOf(use)
      .split(/[^\p{L}\p{N}_$]+/u)
      .includes(name)
  );
}
