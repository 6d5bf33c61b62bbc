// Each thing that the engine left open, with the code that it needs. Nothing here leaves a subject out.
import { languageOfPath } from '../../../code/languages/extensions.js';
import type { BlindSpot, EntryPoint, Sink } from '../../../code/project-map.js';
import type { LineRange, Subject } from '../../report/review.js';
import { MAX_PART_TOKENS } from '../limits.js';
import type { Context, Neighbours } from './neighbours.js';

export interface Unit {
  subject: Subject;
  /** Lower goes first. */
  rank: number;
  /** The subject's own code, which its slice must hold. Empty where the audit has no text for it. */
  own: LineRange[];
  context: Context[];
}

export const RANK = { exposed: 0, setup: 1, unknown: 2, test: 3 } as const;

const TEST_PATH = /(^|\/)(tests?|__tests__|specs?|e2e)\/|(^|\/)test_[^/]*$|[._](test|spec)\.\w+$|Tests?\.\w+$/;
/** Frameworks find these files by name or by a string, so no call leads to them. */
const SETUP_PATH =
  /(^|\/)(settings|config(uration)?|middlewares?|security|startup)(\.\w+|\/[^/]+)$|SecurityConfig\w*\.\w+$/i;

export class Units {
  /** Functions that some entry point leads to. */
  private readonly exposed = new Set<string>();

  constructor(
    private readonly near: Neighbours,
    entries: readonly EntryPoint[],
  ) {
    const handlers = entries.flatMap((entry) => near.handlerOf(entry) ?? []);
    for (const { id } of handlers.flatMap((handler) => near.family(handler))) this.exposed.add(id);
    for (const id of this.exposed) for (const callee of near.graph.node(id)?.callees ?? []) this.exposed.add(callee);
  }

  ofEntry(entry: EntryPoint): Unit[] {
    const { near } = this;
    const { file, line, handler, middleware } = entry;
    const node = near.handlerOf(entry);
    const guards = near.middlewareOf(entry);
    const behind = middleware.length > 0 ? `, behind ${middleware.join(', ')}` : '';
    const label = `${entry.type === 'http' ? entry.method : entry.type} ${entry.path}${behind}`;
    const context = [
      ...guards.map((guard) => ({ range: near.spanOf(guard), distance: 1 })),
      ...near.below([...(node ? [node] : []), ...guards]),
    ];
    const subject: Subject = { kind: 'entry_point', file, line, label };
    const rank = TEST_PATH.test(file) ? RANK.test : RANK.exposed;
    if (!handler) return this.inParts({ subject, rank, own: near.around(file, line), context });
    const parts = this.inParts({ subject, rank, own: [near.spanOf(handler)], context });
    return parts.map((part) => ({ ...part, own: [...part.own, near.source.range(file, line, line)] }));
  }

  ofSink({ id, file, line, category, sink_symbol: symbol }: Sink, reason: string): Unit[] {
    return this.ofPlace({ kind: 'sink', file, line, label: `${category} sink ${symbol}: ${reason}`, sink_id: id });
  }

  ofBlindSpot({ file, line, reason }: BlindSpot): Unit[] {
    return this.ofPlace({ kind: 'blind_spot', file, ...(line !== undefined && { line }), label: reason });
  }

  /** What stands in front of every entry point: settings, middleware, and the code that registers the routes. */
  ofSetup(entries: readonly EntryPoint[]): Unit[] {
    const { near } = this;
    if (entries.length === 0) return [];
    const registering = new Set(entries.map(({ file }) => file));
    return near.source.snapshot.files.flatMap(({ path: file }) => {
      const language = languageOfPath(file);
      if (!language || language === 'template' || TEST_PATH.test(file)) return [];
      const isNamedSo = SETUP_PATH.test(file);
      if (!isNamedSo && !registering.has(file)) return [];
      const subject: Subject = { kind: 'setup', file, label: 'settings and wiring that entry points share' };
      const own = isNamedSo ? [this.wholeOf(file)] : this.topLevelOf(file);
      const hasCode = own.some((range) => near.source.tokens(range) > 0);
      return hasCode ? this.inParts({ subject, rank: RANK.setup, own, context: [] }) : [];
    });
  }

  private ofPlace(subject: Subject): Unit[] {
    const { near } = this;
    const { file, line } = subject;
    const node = line === undefined ? undefined : near.graph.functionAt(file, line);
    const reach = node && this.exposed.has(node.id) ? RANK.exposed : RANK.unknown;
    const rank = TEST_PATH.test(file) ? RANK.test : reach;
    if (line === undefined) return this.inParts({ subject, rank, own: [this.wholeOf(file)], context: [] });
    const holder = near.holderOf(file, line);
    const context = holder ? [...near.above(holder), ...near.below([holder], 1)] : [];
    return this.inParts({ subject, rank, own: near.around(file, line), context });
  }

  private wholeOf(file: string): LineRange {
    return this.near.source.range(file, 1, Number.POSITIVE_INFINITY);
  }

  /** The lines that lie in no function. */
  private topLevelOf(file: string): LineRange[] {
    const { near } = this;
    const gaps: LineRange[] = [];
    let next = 1;
    for (const node of near.functionsIn(file).slice(1)) {
      gaps.push(near.source.range(file, next, near.spanOf(node).line - 1));
      next = Math.max(next, node.end_line + 1);
    }
    return [...gaps, near.source.range(file, next, Number.POSITIVE_INFINITY)];
  }

  /** Code too long for one slice becomes several units, so that all of it is shown. */
  private inParts(unit: Unit): Unit[] {
    const { source } = this.near;
    const groups: LineRange[][] = [[]];
    let tokens = 0;
    for (const part of unit.own.flatMap((range) => source.split(range, MAX_PART_TOKENS))) {
      const cost = source.tokens(part) + source.heading(part).length;
      if (tokens > 0 && tokens + cost > MAX_PART_TOKENS) {
        groups.push([]);
        tokens = 0;
      }
      groups.at(-1)?.push(part);
      tokens += cost;
    }
    return groups.map((own, index) => {
      const part = groups.length > 1 ? ` (part ${index + 1} of ${groups.length})` : '';
      return { ...unit, own, subject: { ...unit.subject, label: unit.subject.label + part } };
    });
  }
}
