// Whether one step of a claimed path can follow another.
import type { EntryPoint } from '../../../code/project-map.js';
import type { FunctionNode } from '../../../code/results.js';
import { encloses, type Neighbours } from '../queue/neighbours.js';
import { holds } from '../queue/source.js';

/** `unresolved`: the call graph neither shows the link nor rules it out. `stored`: a write, and a read of it. */
export type Link = 'connected' | 'stored' | 'unresolved' | 'broken';

interface Place {
  file: string;
  line: number;
}

const ASSIGNED_NAME = /([\p{L}_$][\p{L}\p{N}_$]{0,80})\s{0,8}(?::[^=]{1,80})?=(?![=>])/u;

const WRITE =
  /(?<![a-z])(?:insert|update|upsert|replace|save|create|add|append|push|put|set|write|store|persist|commit|merge|dump)|[\]\w] ?\] ?=(?!=)|\.\w+ ?=(?![=>])/;
const READ =
  /(?<![a-z])(?:select|find|get|query|read|load|fetch|all|first|filter|where|list|for|each|map|join|open)|\w\[/;
/** Words that nearly any two functions share. */
const COMMON =
  /^(?:const|self|this|return|function|async|await|public|private|static|string|void|true|false|null|none|else|from|into|where|value|req|request|res|response|err|error|app|def|var|let|new|int|for|and|not|the|get|set|post|body|query|param|send|json|route|router)$/;

/** `isStored`: the reviewer says that `to` reads what `from` wrote. */
export function linkBetween(
  near: Neighbours,
  entries: readonly EntryPoint[],
  from: Place,
  to: Place,
  isStored = false,
): Link {
  const link = callBetween(near, entries, from, to);
  if (link === 'connected') return link;
  const [written, read] = [from, to].map((place) =>
    textOf(near, place)
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase(),
  ) as [string, string];
  // The store's name may stand on another line of the function, as where a query is built first.
  const wordsAround = ({ file, line }: Place): Set<string> =>
    wordsOf(near.source.render(near.around(file, line)).replace(/^.*, lines .*$/gm, ''));
  const shares = (left: Set<string>, right: Set<string>): boolean => [...left].some((word) => right.has(word));
  if (WRITE.test(written) && READ.test(read) && shares(wordsOf(written), wordsOf(read))) return 'stored';
  if (!isStored || !shares(wordsAround(from), wordsAround(to))) return link;
  return WRITE.test(written) || READ.test(read) ? 'stored' : 'unresolved';
}

/** How a guard bears on a path: it lies beside a step, in what a step's function calls, or in a declaration that those use. */
export function linkToPath(
  near: Neighbours,
  entries: readonly EntryPoint[],
  path: readonly Place[],
  guard: Place,
): Link {
  const links = path.map((step) => linkBetween(near, entries, step, guard));
  const holders = path.flatMap((step) => functionOf(near, step) ?? []).filter((node) => !near.isTopLevel(node));
  const used = near.usedBy(holders).map(({ range }) => range);
  if (links.includes('connected') || used.some((range) => holds(range, guard))) return 'connected';
  const home = functionOf(near, guard);
  const isDeclaration = home !== undefined && near.isTopLevel(home);
  const isInUsedFile = [...path, ...used].some(({ file }) => file === guard.file);
  return (isDeclaration && isInUsedFile) || links.some((link) => link !== 'broken') ? 'unresolved' : 'broken';
}

/** In the singular and in lower case, so that the table `comments` meets the class `Comment`. */
function wordsOf(text: string): Set<string> {
  const words =
    text
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/\p{L}{3,}/gu) ?? [];
  return new Set(
    words
      .filter((word) => !COMMON.test(word))
      .map((word) => word.replace(/s$/, ''))
      .filter((word) => !COMMON.test(word)),
  );
}

function textOf(near: Neighbours, { file, line }: Place): string {
  return near.source.lines(file)[line - 1]?.slice(0, 500) ?? '';
}

function callBetween(near: Neighbours, entries: readonly EntryPoint[], from: Place, to: Place): Link {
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
export function functionOf(near: Neighbours, place: Place): FunctionNode | undefined {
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
  const name = near.isTopLevel(holder) ? ASSIGNED_NAME.exec(textOf(near, definition).slice(0, 200))?.[1] : undefined;
  return (
    name !== undefined &&
    textOf(near, use)
      .split(/[^\p{L}\p{N}_$]+/u)
      .includes(name)
  );
}
