import { MAX_LEAD_CHARACTERS } from './limits.js';

export interface Span {
  start: number;
  end: number;
}

export interface SecretMatch extends Span {
  /** Such as `aws-access-key`. */
  kind: string;
}

/** The kind of a value that is masked only because it might be a secret. Nobody is warned of it. */
export const POSSIBLE_SECRET = 'possible-secret';

/** What a word without quotes is: a variable in `code`, a value in `settings`, and either in `text`. */
export type TextForm = 'code' | 'settings' | 'text';

/** In order, and with no two overlapping. Of two kinds, the surer stays. */
export function mergeSpans(found: readonly SecretMatch[]): SecretMatch[] {
  const spans: SecretMatch[] = [];
  for (const { kind, start, end } of found.toSorted((left, right) => left.start - right.start)) {
    const last = spans.at(-1);
    if (!last || start >= last.end) spans.push({ kind, start, end });
    else {
      last.end = Math.max(last.end, end);
      if (last.kind === POSSIBLE_SECRET) last.kind = kind;
    }
  }
  return spans;
}

/** The text of the line before the offset, within the limit. */
export function leadOf(text: string, offset: number): string {
  const before = text.slice(Math.max(0, offset - MAX_LEAD_CHARACTERS), offset);
  return before.slice(before.lastIndexOf('\n') + 1);
}

/** What a sticky pattern matches at the offset. */
export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(text) ?? undefined;
}
