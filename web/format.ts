import { stringifyExactJson } from '../src/core/exact-json.js';
import { describeCost, describeGaps, describeTotalCost, type Spend } from '../src/core/usage.js';

const CONTROLS = /(?![\t\n\r])[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\u{e0000}-\u{e007f}]/gu;

/** Spells out characters that would hide or reorder what a reader sees. */
export const visible = (text: string): string =>
  text.replace(CONTROLS, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

export const count = (number: number): string => Math.round(number).toLocaleString('en');
export const counted = (number: number, noun: string): string => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
/** Rounded down, so that 100% means all. */
export const percent = (ratio: number): string => `${Math.floor(ratio * 1000 + 1e-6) / 10}%`;
export const dollars = describeCost;
/** A sum that lacks some usage is not the whole cost. */
export const spent = (spend: Spend): string =>
  [describeTotalCost(spend.cost, spend), describeGaps(spend)].filter(Boolean).join(', with ');
export const words = (name: string): string => name.replaceAll('_', ' ');
export const placeOf = ({ file, line }: { file: string; line?: number }): string => (line ? `${file}:${line}` : file);
/** Each number keeps the digits that it was written with. */
export const json = (value: unknown, indent = 2): string => stringifyExactJson(value, undefined, indent) ?? '';
export const sum = <Item>(items: readonly Item[], amountOf: (item: Item) => number): number =>
  items.reduce((total, item) => total + amountOf(item), 0);

/** Local time, as 2025-01-31 14:05:09. */
export const when = (time: number | string): string => new Date(time).toLocaleString('sv');
export const clock = (time: number | string): string => when(time).slice(11);

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${Math.floor(milliseconds / 60_000)} min ${Math.floor(milliseconds / 1000) % 60} s`;
}

export const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Whether every word of a filter is in one of the texts. `CWE-79` is not in `CWE-798`, nor `a.py:16` in `data.py:162`. */
export function matches(filter: string | undefined, ...texts: (string | undefined)[]): boolean {
  if (!filter) return true;
  const text = texts.join(' ').toLowerCase();
  return filter
    .toLowerCase()
    .replace(/\bcwe[\s:_-]*0*(?=\d)/g, 'cwe-')
    .split(/\s+/)
    .every((word) => {
      if (!text.includes(word)) return false;
      const isExact = /(^cwe-|:)\d+$/.test(word);
      return !isExact || new RegExp(`${/^\w.*\./.test(word) ? '(?<![\\w-])' : ''}${escaped(word)}(?!\\d)`).test(text);
    });
}

/** Writes `ROOT/a/b.py:6:12`, `~/app/a/b.py:6`, `./a/b.py:6` and `a\b.py:6` as a report does: `a/b.py:6`. */
export function fromRoot(filter: string, root: string): string {
  const slashed = (text: string): string => text.replaceAll('\\', '/');
  const isPlace = /\.\w+(:\d+)*\s*$/.test(filter) || filter.includes(root);
  // The page does not know the home folder, so `~` may stand for any folder above the root.
  const names = slashed(root).split('/');
  const roots = [slashed(root), ...names.map((_name, depth) => ['~', ...names.slice(depth + 1)].join('/')), '.'];
  return (isPlace ? slashed(filter) : filter)
    .replace(new RegExp(`(?<!\\S)(?:${roots.map(escaped).join('|')})/`, 'g'), '')
    .replace(/(\.\w+:\d+):\d+/g, '$1');
}
