// A secret is known by the name beside it. A later result may hold it alone: a part of the file, or a line that the model edited.
import { isRealKey, MIN_SECRET_LENGTH } from '../../core/redact.js';
import type { Span } from '../../core/secrets/span.js';

/** Finds any of many values in one pass over a text. */
export class KnownValues {
  private readonly values = new Set<string>();
  /** The lengths of the values, by their first characters. */
  private readonly lengths = new Map<string, Set<number>>();

  /** A short plain word, such as `postgres`, is left out: it would vanish from every later result. */
  add(value: string): void {
    if (!isRealKey(value)) return;
    for (const form of [value, JSON.stringify(value).slice(1, -1)]) {
      const opening = form.slice(0, MIN_SECRET_LENGTH);
      this.values.add(form);
      this.lengths.set(opening, (this.lengths.get(opening) ?? new Set<number>()).add(form.length));
    }
  }

  placesIn(text: string): Span[] {
    const spans: Span[] = [];
    if (this.values.size === 0) return spans;
    for (let start = 0; start < text.length; start++) {
      const lengths = this.lengths.get(text.slice(start, start + MIN_SECRET_LENGTH));
      if (!lengths) continue;
      const fitting = [...lengths].filter((length) => this.values.has(text.slice(start, start + length)));
      if (fitting.length === 0) continue;
      const end = Math.min(text.length, start + Math.max(...fitting));
      spans.push({ start, end });
      start = end - 1;
    }
    return spans;
  }
}
