// A guard that the project writes and uses, and that no visit came to. The map has then missed how it is attached.
import { lineOf } from '../ir/position.js';
import type { Hop } from '../results.js';
import { closureOf } from '../wiring/view.js';
import { MIN_ROUTES_OF_SCHEME } from './limits.js';
import { soundsLikeGuard } from './visit/guards.js';
import type { World } from './world.js';

const REFUSES =
  /\b40[13]\b|unauthori[sz]ed|forbidden|(?:access|permission)[ _]?denied|not[ _]?authenticated|redirect.*(?:log|sign)[-_]?in/i;
const SEES_REQUEST = /\b(?:req|ctx|next)\b|request|context|session|cookie|current_?user/i;
const SHOWS_NO_USE =
  /^\s*(?:import|from|use|using|export\s*\{|module\.exports|exports\.|\/\/|#|\/?\*)|\brequire\(|^\s*\w+,?\s*$/;
const HANDLES_REQUEST =
  /^(?:handle|process|use|call|__call__|__invoke|dispatch|Invoke(?:Async)?|ServeHTTP|canActivate|preHandle|doFilter\w*)$/;

export function unenteredGuard(world: World): Hop | undefined {
  if (world.routes.length < MIN_ROUTES_OF_SCHEME) return undefined;
  const attached = new Set(
    world.routes.flatMap(({ placed }) =>
      [placed?.route.handler, ...(placed?.middleware ?? [])].map((value) => closureOf(value)?.ir),
    ),
  );
  for (const { path: file, ir } of world.files.filter(({ path }) => REFUSES.test(world.text(path))))
    for (const each of ir.functions) {
      const owner = each.owner === undefined ? undefined : ir.classes[each.owner];
      const name = HANDLES_REQUEST.test(each.name) ? (owner?.name ?? '') : each.name;
      if (!soundsLikeGuard(name)) continue;
      // A function that makes a guard runs at start-up, and a visit comes only to what it made.
      const made = ir.functions.filter((other) => other === each || ir.functions[other.parent ?? 0] === each);
      if (made.some((other) => world.entered.has(other) || attached.has(other))) continue;
      const line = lineOf(each.at);
      const body = world
        .lines(file)
        .slice(line - 1, each.endLine)
        .join('\n');
      if (REFUSES.test(body) && SEES_REQUEST.test(body) && isUsed(world, name))
        return { file, line, note: `${name} turns callers away, and it was not seen on which routes` };
    }
  return undefined;
}

function isUsed(world: World, name: string): boolean {
  const word = name.replace(/\W/g, '');
  const mention = new RegExp(`(?<!(?:def|function|func|fn|class|const|let|var) )\\b${word}\\b`);
  const uses = (text: string): boolean => mention.test(text) && !SHOWS_NO_USE.test(text) && !/^func /.test(text);
  return world.files.some(({ path }) => world.text(path).includes(word) && world.lines(path).some(uses));
}
