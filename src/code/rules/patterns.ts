import { MAX_PATTERN_EXPANSIONS } from '../limits.js';

/** Expands `a.{b,c}{,Sync}`. Gives nothing for unbalanced braces, or for too many results. */
export function expandPattern(pattern: string): string[] | undefined {
  const finished = new Set<string>();
  const pending = [pattern.replace(/\s+/g, '')];
  for (let made = 0; made < pending.length; made++) {
    const next = pending[made] as string;
    const group = /\{([^{}]*)\}/.exec(next);
    if (!group) {
      if (/[{}]/.test(next)) return undefined;
      finished.add(next);
      continue;
    }
    const [before, after] = [next.slice(0, group.index), next.slice(group.index + group[0].length)];
    for (const choice of (group[1] as string).split(',')) pending.push(before + choice + after);
    if (pending.length > MAX_PATTERN_EXPANSIONS * 2) return undefined;
  }
  return [...finished];
}
