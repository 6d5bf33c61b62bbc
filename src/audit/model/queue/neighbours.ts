// The code around a place: its function, what that calls, and what calls it.

import { languageOfPath } from '../../../code/names/file-kinds.js';
import type { EntryPoint, FunctionSpan } from '../../../code/project-map.js';
import type { CallGraph, FunctionNode } from '../../../code/results.js';
import { groupBy } from '../../../core/lists.js';
import type { LineRange } from '../../report/review.js';
import { MAX_CALLEE_DEPTH, MAX_CALLERS_SLICED, MAX_FUNCTION_LINES, MAX_HEADER_LINES, WINDOW_LINES } from '../limits.js';
import { Definitions } from './definitions.js';
import type { Source } from './source.js';

/** Code that helps to judge a subject. `distance` counts calls, and is 0 for what guards the subject. */
export interface Context {
  range: LineRange;
  distance: number;
  /** A template, which is worth less for its size than code. */
  isMarkup?: boolean;
}

const DEFINITION = /\b(?:function|def|defp|sub|fn|func|fun|proc)\s+(?:[\w.:]+[.:])?([A-Za-z_]\w{2,})/;
const DECORATOR = /^\s*(@|\[|#\[)/;

export class Neighbours {
  private readonly functions = new Map<string, FunctionNode[]>();
  private readonly definitions: Definitions;
  private byName: Map<string, FunctionNode[]> | undefined;

  constructor(
    readonly source: Source,
    readonly graph: CallGraph,
  ) {
    this.definitions = new Definitions(source);
  }

  functionsIn(file: string): FunctionNode[] {
    const nodes = this.functions.get(file) ?? this.graph.functionsIn(file);
    this.functions.set(file, nodes);
    return nodes;
  }

  isTopLevel(node: FunctionNode): boolean {
    return node.id === this.functionsIn(node.file)[0]?.id;
  }

  /** The function with those written inside it, whose calls are its own. Top-level code stands alone. */
  family(node: FunctionNode): FunctionNode[] {
    if (this.isTopLevel(node)) return [node];
    return this.functionsIn(node.file).filter((other) => !this.isTopLevel(other) && encloses(node, other));
  }

  calleesOf(node: FunctionNode): FunctionNode[] {
    const family = this.family(node);
    const ids = new Set(family.flatMap(({ callees }) => callees));
    for (const { id } of family) ids.delete(id);
    return [...ids].flatMap((id) => this.graph.node(id) ?? []);
  }

  callersOf(node: FunctionNode): FunctionNode[] {
    return node.callers.flatMap((id) => this.graph.node(id) ?? []);
  }

  handlerOf({ handler }: EntryPoint): FunctionNode | undefined {
    if (!handler) return undefined;
    const isIt = ({ line, end_line: endLine }: FunctionSpan): boolean =>
      line === handler.line && endLine === handler.end_line;
    return this.functionsIn(handler.file).findLast(isIt) ?? this.graph.functionAt(handler.file, handler.line);
  }

  /** The project's own functions among those in front of the handler. The map holds only their names. */
  middlewareOf(entry: EntryPoint): FunctionNode[] {
    this.byName ??= this.indexByName();
    return entry.middleware.flatMap((name) => {
      const named = this.byName?.get(lastWord(name.replace(/\(.*/s, ''))) ?? [];
      const near = named.filter(({ file }) => file === entry.file || file === entry.handler?.file);
      return near.length > 0 ? near : named.slice(0, MAX_CALLERS_SLICED);
    });
  }

  /** A function with the decorators above it. */
  spanOf({ file, line, end_line: endLine }: FunctionSpan): LineRange {
    const lines = this.source.lines(file);
    let first = line;
    while (first > line - WINDOW_LINES && DECORATOR.test(lines[first - 2] ?? '')) first--;
    return this.source.range(file, first, endLine);
  }

  /** The function that holds the line or, if that is too long, its signature and the lines nearby. */
  around(file: string, line: number): LineRange[] {
    const { source } = this;
    const window = source.range(file, line - WINDOW_LINES, line + WINDOW_LINES);
    const holder = this.holderOf(file, line);
    if (!holder) return [window];
    if (holder.end_line - holder.line < MAX_FUNCTION_LINES) return [this.spanOf(holder)];
    return [source.range(file, holder.line, holder.line + 2), window];
  }

  /** The widest function of a readable size around the line, so that a callback comes with its variables. */
  holderOf(file: string, line: number): FunctionNode | undefined {
    const holders = this.functionsIn(file).filter(
      (node) => !this.isTopLevel(node) && node.line <= line && line <= node.end_line,
    );
    return holders.find((node) => node.end_line - node.line < MAX_FUNCTION_LINES) ?? holders.at(-1);
  }

  /** The imports and constants above a file's first function. */
  headerOf(file: string): LineRange {
    const first = this.functionsIn(file)[1]?.line ?? 1;
    return this.source.range(file, 1, Math.min(first - 1, MAX_HEADER_LINES));
  }

  /** The head of a method's class, where frameworks take its permissions and fields from. */
  classHeaderOf({ file, line }: FunctionNode): Context[] {
    const lines = this.source.lines(file);
    const indentOf = (at: number): number => lines[at - 1]?.search(/\S/) ?? -1;
    const indent = indentOf(line);
    if (indent <= 0) return [];
    let start = line - 1;
    while (start > 0 && (indentOf(start) < 0 || indentOf(start) >= indent || lines[start - 1]?.trim() === '{')) start--;
    if (!/\bclass\b/.test(lines[start - 1] ?? '')) return [];
    const firstMethod = this.functionsIn(file).find((node) => node.line > start)?.line ?? line;
    const end = Math.min(firstMethod - 1, start + MAX_HEADER_LINES);
    return [{ range: this.spanOf({ file, name: '', line: start, end_line: end }), distance: 0 }];
  }

  /** What the functions call, nearest first, with the forms, models and settings that they name. Templates come last. */
  usedBy(roots: readonly FunctionNode[], maxDistance: number = MAX_CALLEE_DEPTH): Context[] {
    const called = this.below(roots, maxDistance);
    const named = roots
      .flatMap((node) => this.definitions.namedIn(this.spanOf(node)))
      .map((range) => ({ range, distance: 1 }));
    const rankOf = ({ distance, isMarkup }: Context): number => distance + (isMarkup ? maxDistance : 0);
    return [...called, ...named].sort((left, right) => rankOf(left) - rankOf(right));
  }

  /** A template that a function renders counts as called. */
  private below(roots: readonly FunctionNode[], maxDistance: number): Context[] {
    const distances = new Map(roots.map((node) => [node.id, { node, distance: 0 }]));
    for (const { node, distance } of distances.values()) {
      if (distance === maxDistance) break;
      for (const callee of this.calleesOf(node)) {
        if (!distances.has(callee.id)) distances.set(callee.id, { node: callee, distance: distance + 1 });
      }
    }
    return [...distances.values()]
      .filter(({ distance }) => distance > 0)
      .map(({ node, distance }) => ({
        range: this.spanOf(node),
        distance,
        isMarkup: languageOfPath(node.file) === 'template',
      }));
  }

  /** The callers of the function at this line. Where the call graph has none, the lines that name it stand in. */
  above(file: string, line: number): Context[] {
    const holder = this.holderOf(file, line);
    const callers = holder ? this.callersOf(holder).filter((caller) => !this.isTopLevel(caller)) : [];
    const ranges =
      callers.length > 0 ? callers.map((caller) => this.spanOf(caller)) : this.mentions(file, line, holder);
    return ranges.slice(0, MAX_CALLERS_SLICED).map((range) => ({ range, distance: 1 }));
  }

  private mentions(home: string, line: number, holder?: FunctionNode): LineRange[] {
    const { source } = this;
    const isParsed = this.functionsIn(home).length > 0;
    // The search reads every file, which a large repository can afford only for the few that were not parsed.
    if (isParsed && (source.isLarge || !holder)) return [];
    const heading = source
      .lines(home)
      .slice(Math.max(0, line - MAX_FUNCTION_LINES), line)
      .findLast((text) => DEFINITION.test(text));
    const name = holder ? lastWord(holder.name) : DEFINITION.exec(heading ?? '')?.[1];
    if (!name || name === 'anonymous' || !/^\w{3,}$/.test(name)) return [];
    const call = new RegExp(`\\b${name}\\s?\\(`);
    const found: LineRange[] = [];
    for (const { path: file } of source.files) {
      if (found.length >= MAX_CALLERS_SLICED || !source.snapshot.text(file).includes(name)) continue;
      for (const [at, text] of source.lines(file).entries()) {
        const isOwn = holder && file === home && holder.line <= at + 1 && at < holder.end_line;
        if (call.test(text) && !isOwn && DEFINITION.exec(text)?.[1] !== name)
          found.push(source.range(file, at - 4, at + 3));
      }
    }
    return found;
  }

  private indexByName(): Map<string, FunctionNode[]> {
    const functions = this.source.snapshot.files.flatMap(({ path }) => this.functionsIn(path).slice(1));
    const index = groupBy(functions, ({ name }) => lastWord(name));
    index.delete('');
    index.delete('anonymous');
    return index;
  }
}

export function encloses(outer: FunctionSpan, inner: FunctionSpan): boolean {
  return outer.file === inner.file && outer.line <= inner.line && inner.end_line <= outer.end_line;
}

function lastWord(name: string): string {
  return name.split(/[^\p{L}\p{N}_$]/u).at(-1) ?? '';
}
