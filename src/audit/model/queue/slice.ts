import { countTokens } from '../../../core/tokens.js';
import type { LineRange } from '../../report/review.js';
import { MAX_SLICE_TOKENS } from '../limits.js';
import { linesOf, mergeRanges, type Source } from './source.js';

/** Lines that are gathered for one context. It refuses what would take it past the limit. */
export class Slice {
  private readonly lines = new Map<string, Set<number>>();
  private readonly added: LineRange[] = [];
  /** An upper bound: each range is charged a heading, although ranges that touch will share one. */
  tokens = 0;
  limit: number = MAX_SLICE_TOKENS;

  constructor(private readonly source: Source) {}

  /** What the ranges would add. */
  costOf(ranges: readonly LineRange[]): number {
    let total = 0;
    for (const range of mergeRanges(ranges)) {
      const held = this.lines.get(range.file);
      const fresh = linesOf(range).filter((line) => !held?.has(line));
      if (fresh.length > 0) total += countTokens(this.source.heading(range)) + 2;
      for (const line of fresh) total += this.source.lineTokens(range.file, line);
    }
    return total;
  }

  /** Adds all of the ranges, or none. */
  add(ranges: readonly LineRange[]): boolean {
    const cost = this.costOf(ranges);
    if (this.tokens + cost > this.limit) return false;
    this.tokens += cost;
    for (const range of ranges) {
      const held = this.lines.get(range.file) ?? new Set();
      this.lines.set(range.file, held);
      for (const line of linesOf(range)) held.add(line);
      this.added.push(range);
    }
    return true;
  }

  ranges(): LineRange[] {
    return this.source.join(this.added);
  }
}
