// Which quote is open at the end of a query, a script or a shell line.
import { HOLE } from '../../ir/partial-text.js';

/** In SQL or XPath. With `backslashes`, one of those escapes the character after it. */
export function quoteIn(query: string, backslashes: boolean): string {
  let quote = '';
  for (let index = 0; index < query.length; index++) {
    const character = query[index] as string;
    if (quote) {
      // `ESCAPE '\'` is a whole string in the databases that need it.
      if (character === '\\' && backslashes && !/escape\s*'$/i.test(query.slice(Math.max(0, index - 9), index)))
        index++;
      else if (character === quote) quote = '';
    } else if (character === "'" || character === '"' || character === '`') quote = character;
    else if (query.startsWith('--', index)) index = endOf(query, '\n', index);
    else if (query.startsWith('/*', index) && backslashes) index = endOf(query, '*/', index + 2);
  }
  return quote;
}

function endOf(text: string, closer: string, from: number): number {
  const end = text.indexOf(closer, from);
  return end < 0 ? text.length : end + closer.length - 1;
}

/** In JavaScript and its like. A comment counts as code, since a line break or a star ends it. */
export function scriptQuoteIn(script: string): string {
  let quote = '';
  for (let index = 0; index < script.length; index++) {
    const character = script[index] as string;
    if (quote) {
      if (character === '\\') index++;
      // No such string spans lines, so what looked like its start was in a regular expression.
      else if (character === quote || (character === '\n' && quote !== '`')) quote = '';
    } else if (character === "'" || character === '"' || character === '`') quote = character;
    else if (script.startsWith('//', index)) index = endOf(script, '\n', index);
    else if (script.startsWith('/*', index)) index = endOf(script, '*/', index + 2);
  }
  return quote;
}

export interface ShellContext {
  quote: string;
  /** The next word names the program. */
  isProgram: boolean;
  /** The command hands its arguments to another shell, which reads them again. */
  isRunAgain: boolean;
  /** The last command of the line, as far as it goes. */
  command: string;
}

const RUNS_AGAIN =
  /(?:^|[\s/])(?:(?:(?:ba|z|k|da|a)?sh|su|python[\d.]*|perl|ruby|node|php)\s(?:[^'"]{0,80}\s)?-\w?[cer]|eval|watch|ssh\s[^'"]{0,200}\S)\s/;
const ONLY_WRAPPERS = /^\s*(?:(?:sudo|env|exec|nohup|time|nice|\w+=\S*)\s+)*['"]?$/;

export function shellContext(line: string): ShellContext {
  const outer: { quote: string; start: number; closer: string; isProgram: boolean }[] = [];
  let isComment = false;
  let quote = '';
  let start = 0;
  for (let index = 0; index < line.length; index++) {
    const character = line[index] as string;
    if (quote === "'") quote = character === "'" ? '' : quote;
    else if (character === '\\') index++;
    else if (character === outer.at(-1)?.closer && !quote) ({ quote, start } = outer.pop() ?? { quote, start });
    else if (character === '`' || line.startsWith('$(', index)) {
      outer.push({
        quote,
        start,
        closer: character === '`' ? '`' : ')',
        isProgram: ONLY_WRAPPERS.test(line.slice(start, index).slice(0, 400)),
      });
      if (character === '$') index++;
      [quote, start] = ['', index + 1];
    } else if (quote) quote = character === '"' ? '' : quote;
    else if (character === "'" || character === '"') quote = character;
    else if (';|&\n'.includes(character) && line[index - 1] !== '>') start = index + 1;
    // In a comment no quote opens, and a line break starts a command.
    if (!quote && (character === '\n' || (character === '#' && /\s/.test(line[index - 1] ?? ' '))))
      isComment = character === '#';
  }
  const command = line.slice(start, start + 400);
  return {
    quote,
    command: line.slice(start),
    isProgram: !command.includes(HOLE) && ONLY_WRAPPERS.test(command),
    isRunAgain:
      RUNS_AGAIN.test(command) || outer.some(({ closer, isProgram }) => closer === '`' || isProgram) || isComment,
  };
}
