// The patterns to exclude, as they are typed on one line.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { withHome } from './input.js';

/** What stands in quotes, or else between commas. A comma in braces belongs to its pattern. */
const PIECE = /"([^"]+)"|'([^']+)'|(?!\s)(?:\{[^{}]*\}|(?!\s["'])[^,，;])+/g;

/** Spaces separate patterns too, except in quotes or in the name of something in `folder`. */
export function patternsIn(text: string, folder: string): string[] {
  return [...text.matchAll(PIECE)].flatMap(([bare, double, single]) => {
    const quoted = double ?? single;
    if (quoted) return withHome(quoted);
    const whole = withHome(bare.trim());
    const spacedName = /^.*\s[^/\\]*/.exec(whole)?.[0];
    const isOne = !spacedName || [resolve(folder, spacedName), resolve(spacedName)].some(existsSync);
    return isOne ? whole : bare.trim().split(/\s+/).map(withHome);
  });
}
