import type { ReactNode } from 'react';

const KEYWORDS =
  'as async await break case catch class const def default defer do elif else end except export extends false False final finally for foreach from func function go if import in interface let module namespace new nil None not null package private protected public raise range return self static struct switch this throw throws true True try type use using var void while with yield';
const KEYWORD_SET = new Set(KEYWORDS.split(' '));
const STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`/.source;
const tokens = (comment: RegExp): RegExp =>
  new RegExp(`(${comment.source})|(${STRING})|(\\b\\d[\\w.]*)|([A-Za-z_$][\\w$]*)`, 'g');
const HASH_STYLE = tokens(/#.*/);
const SLASH_STYLE = tokens(/\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?:\s.*|\/|$)/);

/** Colours one line by itself. It only wraps the line's own characters, so a wrong guess changes no text. */
export function highlight(line: string, file: string): ReactNode[] {
  const pieces: ReactNode[] = [];
  let end = 0;
  for (const match of line.matchAll(/\.(py|rb|ya?ml|toml|sh|env)$/i.test(file) ? HASH_STYLE : SLASH_STYLE)) {
    const [text, comment, string, number] = match;
    const isCalled = line[match.index + text.length] === '(';
    const kind =
      (comment && 'comment') ||
      (string && 'string') ||
      (number && 'literal') ||
      (KEYWORD_SET.has(text) ? 'keyword' : isCalled && 'call');
    if (!kind) continue;
    pieces.push(
      line.slice(end, match.index),
      <span key={match.index} className={kind}>
        {text}
      </span>,
    );
    end = match.index + text.length;
  }
  return [...pieces, line.slice(end)];
}
