// Blade is translated to PHP, each piece on the line that it came from. Only outputs, loops, conditions, includes and
// embedded PHP matter.
import { MAX_TEMPLATE_ARGUMENT_CHARACTERS } from '../limits.js';
import { Places, placedOutput } from '../markup/places.js';
import { bracketedAt, lineBreaks } from '../markup/text.js';

const START = /\{\{--|@?\{!!|@?\{\{\{?|<\?(?:php\b|=)|(?<![\w@])@(\w+)|<x-([\w.:-]+)/g;
const CONDITIONS: Record<string, string> = {
  if: 'if (%)',
  unless: 'if (!(%))',
  isset: 'if (isset(%))',
  while: 'while (%)',
  for: 'for (%)',
};
const ESCAPED = '__escape(';
const LOOPS = new Set(['foreach', 'forelse']);

interface Piece {
  code: string;
  end: number;
}

export function translateBlade(text: string): string | undefined {
  const open: string[] = [];
  const start = new RegExp(START);
  const unclosed = new Set<string>();
  const find = (closing: string, from: number): number => {
    const found = unclosed.has(closing) ? -1 : text.indexOf(closing, from);
    if (found < 0) unclosed.add(closing);
    return found;
  };
  let source = '';
  let copied = 0;
  const places = new Places(text);
  for (let match = start.exec(text); match; match = start.exec(text)) {
    const after = start.lastIndex;
    const piece = match[1]
      ? directive(match[1].toLowerCase(), text, after, open, find)
      : match[2]
        ? component(match[2], text, after)
        : enclosed(match[0], text, after, find);
    if (!piece) continue;
    const writes = piece.code.startsWith(ESCAPED) || piece.code.startsWith('__raw_output(');
    // A component's tag stays in the text, with its attributes.
    const place = writes ? places.output(match.index, piece.end) : undefined;
    if (!writes && !match[2]) places.skip(match.index, piece.end);
    if (place && piece.code.startsWith(ESCAPED)) piece.code = placedOutput(piece.code.slice(ESCAPED.length, -2), place);
    const missing = lineBreaks(text.slice(match.index, piece.end)).length - lineBreaks(piece.code).length;
    source += `${lineBreaks(text.slice(copied, match.index))}${piece.code} ${'\n'.repeat(Math.max(0, missing))}`;
    copied = piece.end;
    start.lastIndex = piece.end;
  }
  return source.trim() === '' ? undefined : `<?php ${source}${'}'.repeat(open.length)}`;
}

type Find = (closing: string, from: number) => number;

function enclosed(opening: string, text: string, after: number, find: Find): Piece | undefined {
  const bare = opening.replace('@', '');
  const closing = { '{{--': '--}}', '{!!': '!!}', '{{': '}}', '{{{': '}}}' }[bare] ?? '?>';
  const found = find(closing, after);
  if (found < 0 && closing !== '?>') return undefined;
  const inner = text.slice(after, found < 0 ? undefined : found);
  const end = after + inner.length + closing.length;
  const value = inner.replace(/;(\s*)$/, '$1');
  if (opening === '{{--' || opening !== bare) return { code: '', end };
  if (opening === '<?php') return { code: embedded(inner), end };
  return { code: `${bare.startsWith('{{') ? '__escape' : '__raw_output'}(${value});`, end };
}

/** Closing the tag ends a statement, and a comment on the last line too. */
function embedded(code: string): string {
  return ` ${code} ?><?php `;
}

function directive(name: string, text: string, after: number, open: string[], find: Find): Piece | undefined {
  const bracketed = bracketedAt(text, after);
  const { code: inner = '', end = after } = bracketed ?? {};
  if (name === 'verbatim' || (name === 'php' && !bracketed)) {
    const close = find(`@end${name}`, after);
    return close < 0
      ? undefined
      : { code: name === 'php' ? embedded(text.slice(after, close)) : '', end: close + 4 + name.length };
  }
  if (bracketed && (Object.hasOwn(CONDITIONS, name) || LOOPS.has(name))) {
    open.push(name);
    return { code: `${(CONDITIONS[name] ?? 'foreach (%)').replace('%', () => inner)} {`, end };
  }
  // These open a block that `@else` continues, on a condition that says nothing about input.
  if (
    /^(auth|guest|can|cannot|canany|env|production|error|hassection|sectionmissing|session)$/.test(name) ||
    (name === 'empty' && bracketed)
  ) {
    open.push(name);
    return { code: 'if (__condition()) {', end };
  }
  const innermost = open.at(-1);
  if (name.startsWith('else') && innermost) {
    // Each branch stands alone where the block is no `if`, or has had its `else` already.
    const chained = innermost === 'if' || innermost === 'unless';
    if (name === 'else') open[open.length - 1] = `${innermost} else`;
    if (chained && name === 'else') return { code: '} else {', end: after };
    return {
      code: `} ${chained ? 'elseif' : 'if'} (${name === 'elseif' && bracketed ? inner : '__condition()'}) {`,
      end,
    };
  }
  if (name === 'empty' && innermost === 'forelse') return { code: '} {', end };
  if (innermost && (name === `end${innermost.split(' ')[0]}` || (name === 'endif' && !LOOPS.has(innermost)))) {
    open.pop();
    return { code: '}', end: after };
  }
  if (!bracketed) return undefined;
  if (/^(include|includeif|extends|component)$/.test(name)) return { code: `__include(${inner});`, end };
  return name === 'php' ? { code: `${inner};`, end } : undefined;
}

/** `<x-alert :message="$text">` renders `components/alert` with the attributes that are bound. */
function component(name: string, text: string, after: number): Piece | undefined {
  const tag = /^(?:"[^"]*"|[^"<>])*/.exec(text.slice(after, after + MAX_TEMPLATE_ARGUMENT_CHARACTERS))?.[0] ?? '';
  const bound = [...tag.matchAll(/\s:([\w-]+)="([^"\n]*)"/g)].map(([, key = '', value]) => {
    return `'${key.replace(/-(\w)/g, (_dash, letter: string) => letter.toUpperCase())}' => ${value}`;
  });
  return bound.length > 0 ? { code: `__include('components.${name}', [${bound.join(', ')}]);`, end: after } : undefined;
}
