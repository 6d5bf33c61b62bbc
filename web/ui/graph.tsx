import { type ReactNode, useId } from 'react';
import { visible } from '../format';
import { Link } from '../router';

export interface GraphNode {
  id: string;
  label: string;
  caption: string;
  /** Its row. Columns follow the order of the nodes. */
  lane?: number;
  className: string;
  to?: string;
}

export interface GraphEdge {
  from: string;
  to: string;
  label: string;
  className: string;
}

const HEIGHT = 40;
const GAP = 76;
const CHARACTER = 7;
const PADDING = 16;
const LANE = 56;
/** Below this its labels could not be read, so it scrolls. */
const LEAST_SCALE = 0.95;
const ARC = 15;
const LABEL_CHARACTERS = 19;

type Spot = { x: number; y: number; column: number };

/** Neighbours are joined directly. In one lane, a leap forward arcs above and a way back arcs below. */
function route(from: Spot, to: Spot, boxWidth: number): { path: string; x: number; y: number } {
  const leap = to.column - from.column;
  if (leap === 1 || (leap > 0 && from.y !== to.y)) {
    const [start, end] = [from.x + boxWidth / 2, to.x - boxWidth / 2 - 2];
    const x = (start + end) / 2;
    return { path: `M${start},${from.y} C${x},${from.y} ${x},${to.y} ${end},${to.y}`, x, y: (from.y + to.y) / 2 - 6 };
  }
  const side = leap > 0 ? -1 : 1;
  const reach = Math.min(Math.abs(leap), 5);
  const offset = (boxWidth * (6 - reach)) / 15;
  const [start, end] = [from.x - side * offset, to.x + side * offset];
  const [startY, endY] = [from.y + (side * HEIGHT) / 2, to.y + side * (HEIGHT / 2 + 2)];
  const peak = (side > 0 ? Math.max(startY, endY) : Math.min(startY, endY)) + side * ARC * Math.max(reach, 1);
  const path = `M${start},${startY} C${start},${peak} ${end},${peak} ${end},${endY}`;
  return { path, x: (start + end) / 2, y: (startY + endY + 6 * peak) / 8 + 4 };
}

export function Graph({ title, nodes, edges }: { title: string; nodes: GraphNode[]; edges: GraphEdge[] }): ReactNode {
  const arrow = useId();
  const longest = Math.max(0, ...nodes.flatMap(({ label, caption }) => [label.length, caption.length]));
  const boxWidth = Math.min(longest, LABEL_CHARACTERS) * CHARACTER + PADDING;
  const pitch = boxWidth + GAP;
  const spots = new Map(
    nodes.map(({ id, lane = 0 }, column) => [id, { x: boxWidth / 2 + column * pitch, y: lane * LANE, column }]),
  );
  const routes = edges.flatMap((edge) => {
    const [from, to] = [spots.get(edge.from), spots.get(edge.to)];
    return from && to ? [{ ...edge, ...route(from, to, boxWidth) }] : [];
  });
  const rows = [0, ...[...spots.values()].map(({ y }) => y)];
  const top = Math.min(-HEIGHT / 2, ...routes.map(({ y }) => y - 10)) - 10;
  const height = Math.max(Math.max(...rows) + HEIGHT / 2, ...routes.map(({ y }) => y)) + 10 - top;
  const width = Math.max(0, nodes.length - 1) * pitch + boxWidth + 24;
  return (
    <svg
      className="graph"
      style={{ maxWidth: width, minWidth: width * LEAST_SCALE }}
      viewBox={`-12 ${top} ${width} ${height}`}
      aria-label={title}
    >
      <marker id={arrow} viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">
        <path d="M0,0 L8,4 L0,8 z" />
      </marker>
      {routes.map(({ from, to, label, className, path, x, y }) => (
        <g key={`${from} ${to} ${label}`} className={`edge ${className}`}>
          <path d={path} markerEnd={`url(#${arrow})`} />
          <text className="caption" x={x} y={y}>
            {label}
          </text>
        </g>
      ))}
      {nodes.map(({ id, label, caption, className, to }) => {
        const { x, y } = spots.get(id) as Spot;
        const box = (
          <g key={id} className={className} transform={`translate(${x} ${y})`}>
            <title>{visible(label)}</title>
            <rect x={-boxWidth / 2} y={-HEIGHT / 2} width={boxWidth} height={HEIGHT} rx="7" />
            <text y="-2">
              {visible(label.length > LABEL_CHARACTERS ? `${label.slice(0, LABEL_CHARACTERS - 1)}…` : label)}
            </text>
            <text y="12" className="caption">
              {caption}
            </text>
          </g>
        );
        return to ? (
          <Link key={id} to={to}>
            {box}
          </Link>
        ) : (
          box
        );
      })}
    </svg>
  );
}
