/** The normal quantile for a two-sided 95% interval. */
const Z = 1.959963984540054;

export interface Proportion {
  count: number;
  of: number;
  /** Null where nothing was counted. Unknown is not zero. */
  rate: number | null;
  interval: [low: number, high: number] | null;
}

/** A rate with its Wilson score interval, which stays honest at few trials and at rates of 0 and 1. */
export function proportion(count: number, of: number): Proportion {
  if (of === 0) return { count, of, rate: null, interval: null };
  const rate = count / of;
  const scale = 1 + Z ** 2 / of;
  const centre = (rate + Z ** 2 / (2 * of)) / scale;
  const half = (Z * Math.sqrt((rate * (1 - rate)) / of + Z ** 2 / (4 * of ** 2))) / scale;
  return { count, of, rate, interval: [count === 0 ? 0 : centre - half, count === of ? 1 : centre + half] };
}

export interface Difference {
  change: number;
  interval: [low: number, high: number];
}

/** `after` less `before`, with Newcombe's interval, which is built from the two Wilson intervals. */
export function difference(before: Proportion, after: Proportion): Difference | null {
  if (before.rate === null || after.rate === null || !before.interval || !after.interval) return null;
  const change = after.rate - before.rate;
  const below = Math.hypot(after.rate - after.interval[0], before.interval[1] - before.rate);
  const above = Math.hypot(after.interval[1] - after.rate, before.rate - before.interval[0]);
  return { change, interval: [change - below, change + above] };
}

export function percent(rate: number): string {
  return `${Math.round(rate * 100)}%`;
}

/** Such as `3/6 50% (19–81%)`. */
export function describeProportion({ count, of, rate, interval }: Proportion): string {
  if (rate === null || !interval) return 'unknown';
  return `${count}/${of} ${percent(rate)} (${Math.round(interval[0] * 100)}–${percent(interval[1])})`;
}
