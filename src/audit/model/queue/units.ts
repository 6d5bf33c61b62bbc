// Each thing that the engine left open, with the code that it needs. Only what no deployment runs, or nobody here wrote, is left out.
import { isBorrowedScript } from '../../../code/files/bundles.js';
import type { BlindSpot, EntryPoint, Sink } from '../../../code/project-map.js';
import type { LineRange, Subject } from '../../report/review.js';
import { MAX_PART_TOKENS } from '../limits.js';
import type { Context, Neighbours } from './neighbours.js';
import { setupCode } from './setup.js';

export interface Unit {
  subject: Subject;
  /** Lower goes first. */
  rank: number;
  /** The subject's own code, which its slice must hold. Empty where the audit has no text for it. */
  own: LineRange[];
  context: Context[];
}

const RANK = { exposed: 0, setup: 1, unknown: 2, test: 3 } as const;

const TEST_PATH = /(^|\/)(tests?|__tests__|specs?|e2e)\/|(^|\/)test_[^/]*$|[._](test|spec)\.\w+$|Tests?\.\w+$/;

export class Units {
  /** Functions that some entry point outside the tests leads to. */
  private readonly exposed = new Set<string>();

  private readonly sidelined = new Map<string, boolean>();

  constructor(
    private readonly near: Neighbours,
    entries: readonly EntryPoint[],
  ) {
    const handlers = entries.flatMap((entry) => (TEST_PATH.test(entry.file) ? [] : (near.handlerOf(entry) ?? [])));
    for (const { id } of handlers.flatMap((handler) => near.family(handler))) this.exposed.add(id);
    for (const id of this.exposed) for (const callee of near.graph.node(id)?.callees ?? []) this.exposed.add(callee);
  }

  ofEntry(entry: EntryPoint): Unit[] {
    const { near } = this;
    const { file, line, handler, middleware } = entry;
    const node = near.handlerOf(entry);
    const guards = near.middlewareOf(entry);
    const behind = middleware.length > 0 ? `, behind ${middleware.join(', ')}` : '';
    const served = handler && handler.file !== file ? `, served at ${handler.file}:${handler.line}` : '';
    const label = `${entry.type === 'http' ? entry.method : entry.type} ${entry.path}${served}${behind}`;
    const context = [
      ...(node ? near.classHeaderOf(node) : []),
      ...guards.map((guard) => ({ range: near.spanOf(guard), distance: 0 })),
      ...near.usedBy([...(node ? [node] : []), ...guards]),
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

  ofSetup(entries: readonly EntryPoint[]): Unit[] {
    const handlers = entries.flatMap(({ handler }) => handler ?? []);
    const production = entries.filter(({ file }) => !TEST_PATH.test(file));
    return [...setupCode(this.near, production, handlers)]
      .filter(([file]) => !TEST_PATH.test(file))
      .flatMap(([file, own]) => {
        const subject: Subject = {
          kind: 'setup',
          file,
          label:
            production.length > 0
              ? 'settings and wiring that entry points share'
              : 'settings, or code that may take requests',
        };
        return this.inParts({ subject, rank: RANK.setup, own, context: [] });
      });
  }

  private ofPlace(subject: Subject): Unit[] {
    const { near } = this;
    const { file, line } = subject;
    if (this.isSidelined(file)) return [];
    const node = line === undefined ? undefined : near.graph.functionAt(file, line);
    const rank = node && this.exposed.has(node.id) ? RANK.exposed : RANK.unknown;
    if (line === undefined) return this.inParts({ subject, rank, own: [near.source.whole(file)], context: [] });
    const holder = near.holderOf(file, line);
    const context = [...near.above(file, line), ...near.usedBy(holder ? [holder] : [], 1)];
    return this.inParts({ subject, rank, own: near.around(file, line), context });
  }

  /** A test, or a copy of a browser library, unless a request gets to some function of it after all. */
  private isSidelined(file: string): boolean {
    const { snapshot } = this.near.source;
    const isSidelined =
      this.sidelined.get(file) ??
      ((TEST_PATH.test(file) || (snapshot.has(file) && isBorrowedScript(file, snapshot.text(file)))) &&
        !this.near.functionsIn(file).some(({ id }) => this.exposed.has(id)));
    this.sidelined.set(file, isSidelined);
    return isSidelined;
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
