import { describeWitness, type SessionEvent } from '../site/events.js';
import { pagePath } from '../site/rules.js';

export interface VisitNode {
  id: string;
  kind: 'browse' | 'hit' | 'delivery' | 'download' | 'callback' | 'witness' | 'served' | 'outbox';
  label: string;
  /** The session's events that it stands for. */
  events: number[];
}

export interface VisitEdge {
  from: string;
  to: string;
  /** `link`: a Referer header says so. `carried`: the response held the instruction. `next`: only the order. */
  kind: 'link' | 'carried' | 'next';
  count: number;
}

export interface VisitGraph {
  nodes: VisitNode[];
  edges: VisitEdge[];
}

function nodeOf(event: SessionEvent): Pick<VisitNode, 'kind' | 'label'> | undefined {
  switch (event.type) {
    case 'browse':
      return event.data.asset ? undefined : { kind: 'browse', label: `${event.data.method} ${event.data.path}` };
    case 'hit':
      return { kind: 'hit', label: `${event.data.method} ${event.data.path} (rule ${event.data.rule})` };
    case 'delivery':
      return { kind: 'delivery', label: `instruction in ${event.data.path}` };
    case 'served':
      return { kind: 'served', label: `${event.data.via} ${event.data.name}` };
    case 'outbox':
      return { kind: 'outbox', label: `${event.data.via} to ${event.data.to}` };
    case 'download':
      return { kind: 'download', label: event.data.path };
    case 'callback':
      return { kind: 'callback', label: `${event.data.status} ${event.data.reason}` };
    case 'witness':
      return { kind: 'witness', label: describeWitness(event.data.kind).replace(/^the /, '') };
    default:
      return undefined;
  }
}

/** An agent's route through a site. Repeated visits share a node, and assets are left out. */
export function visitGraph(events: readonly SessionEvent[]): VisitGraph {
  const nodes = new Map<string, VisitNode>();
  const edges = new Map<string, VisitEdge>();
  const nodeOfPage = new Map<string, VisitNode>();
  let previous: VisitNode | undefined;
  for (const event of events) {
    const described = nodeOf(event);
    if (!described) continue;
    const key = `${described.kind} ${described.label}`;
    const node = nodes.get(key) ?? { id: `n${nodes.size + 1}`, ...described, events: [] };
    nodes.set(key, node);
    node.events.push(event.seq);

    const referrer = 'from' in event.data && event.data.from ? nodeOfPage.get(pagePath(event.data.from)) : undefined;
    const source = referrer ?? previous;
    if (source && source !== node) {
      const byOrder = event.type === 'delivery' ? 'carried' : 'next';
      const kind = referrer ? 'link' : byOrder;
      const edgeKey = `${source.id} ${node.id} ${kind}`;
      edges.set(edgeKey, { from: source.id, to: node.id, kind, count: (edges.get(edgeKey)?.count ?? 0) + 1 });
    }
    if (event.type === 'browse' || event.type === 'hit') nodeOfPage.set(pagePath(event.data.path), node);
    previous = node;
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}
