// `goto`, to a label in a block around it. The block becomes a loop: a jump raises its label's flag and starts the next
// turn, which passes over everything before that label.
import type { Builder } from './builder.js';
import { anyOf } from './chains.js';
import type { Expr, Position, Statement } from './ir.js';
import { constant, TRUE } from './make.js';

const flagOf = (label: string): Expr => ({ kind: 'name', name: `#goto ${label}` });

function setFlag(label: string, raised: boolean, at: Position): Statement {
  return {
    kind: 'evaluate',
    value: { kind: 'assign', target: flagOf(label), value: constant(raised), at, declare: true },
    at,
  };
}

export function jumpTo(label: string, at: Position): Statement[] {
  return [setFlag(label, true, at), { kind: 'break', label: `goto ${label}`, at }];
}

/** Past this many labels in one block, the later ones are passed over with the code before them. */
const MAX_LABELS = 32;

/** Emits a block's statements, where `labelOf` picks those that a `goto` may name. */
export function emitWithLabels<Node extends { start: number }>(
  builder: Builder,
  nodes: readonly Node[],
  labelOf: (node: Node) => string | undefined,
  lower: (nodes: readonly Node[]) => void,
): void {
  const starts = nodes.flatMap((node, index) => (labelOf(node) === undefined ? [] : [index])).slice(0, MAX_LABELS);
  const [first] = nodes;
  if (starts.length === 0 || !first) {
    lower(nodes);
    return;
  }
  const at = builder.at(first);
  const labels = starts.map((index) => labelOf(nodes[index] as Node) ?? '');
  const exit = builder.freshName();
  const parts = [0, ...starts].flatMap((start, part): Statement[] => {
    const whenFalse = builder.collect(() => lower(nodes.slice(start, starts[part])));
    const arrival = labels.slice(Math.max(0, part - 1), part).map((label) => setFlag(label, false, at));
    return [...arrival, { kind: 'if', test: anyOf(labels.slice(part).map(flagOf)), whenTrue: [], whenFalse, at }];
  });
  const body = labels.reduce<Statement[]>(
    (inner, label) => [{ kind: 'labelled', label: `goto ${label}`, body: inner, at }],
    [...parts, { kind: 'break', label: exit, at }],
  );
  for (const label of labels) builder.emit(setFlag(label, false, at));
  builder.emit({ kind: 'loop', test: TRUE, body, update: [], hidden: true, label: exit, at });
}

/** Statements that a `continue` with this label runs again from their start. */
export function repeatable(label: string, body: Statement[], at: Position): Statement {
  return {
    kind: 'loop',
    test: TRUE,
    body: [...body, { kind: 'break', label, at }],
    update: [],
    hidden: true,
    label,
    at,
  };
}
