/**
 * The texts that a pattern such as `a.{b,c}{,Sync}` stands for, or nothing if they are more than `most`. `group` finds
 * braces with no others inside, and captures the choices.
 */
export function expandBraces(pattern: string, group: RegExp, most: number): string[] | undefined {
  const finished = new Set<string>();
  const pending = [pattern];
  let count = 1;
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const found = group.exec(next);
    if (!found) {
      finished.add(next);
      continue;
    }
    const choices = (found[1] ?? '').split(',');
    count += choices.length - 1;
    if (count > most) return undefined;
    const [before, after] = [next.slice(0, found.index), next.slice(found.index + found[0].length)];
    for (const choice of choices.reverse()) pending.push(before + choice + after);
  }
  return [...finished];
}
