// Colours source with Prism. Only its tokens are used and never its HTML, so no text becomes markup.
import { createRequire } from 'node:module';
import { runInNewContext } from 'node:vm';
import type { Grammar, TokenStream } from 'prismjs';
import { MAX_COLOURING_MS } from './limits.js';

/** A stretch of one line, with Prism's name for it, such as `keyword`. */
export type Piece = [text: string, kind?: string];

const LANGUAGES: [ending: RegExp, language: string][] = [
  [/\.([cm]?js|es6?|jsm|jsx)$/i, 'javascript'],
  [/\.([cm]?ts|tsx)$/i, 'typescript'],
  [/\.(html?|xml|jinja2?|j2|njk|twig|ejs|hbs|vue|svelte|erb|ftl|jsp|cshtml|razor|aspx|tmpl|gohtml)$/i, 'markup'],
  [/\.(pyw?|wsgi)$/i, 'python'],
  [/\.java$/i, 'java'],
  [/\.cs$/i, 'csharp'],
  [/\.go$/i, 'go'],
  [/\.(php|phtml|inc)$/i, 'php'],
  [/\.(rb|rake|ru)$/i, 'ruby'],
  [/\.rs$/i, 'rust'],
  [/\.json$/i, 'json'],
  [/\.ya?ml$/i, 'yaml'],
  [/\.toml$/i, 'toml'],
  [/\.(sh|env)$/i, 'bash'],
];

const require = createRequire(import.meta.url);

/** Nothing for a file in no known language, and where it takes too long: crafted text can hold a grammar for minutes. */
function tokensOf(text: string, file: string): TokenStream | undefined {
  const language = LANGUAGES.find(([ending]) => ending.test(file))?.[1];
  if (!language) return undefined;
  const prism: typeof import('prismjs') = require('prismjs');
  if (!prism.languages[language]) require('prismjs/components/index.js')([language]);
  const tokenize = (): TokenStream => prism.tokenize(text, prism.languages[language] as Grammar);
  try {
    return runInNewContext('tokenize()', { tokenize }, { timeout: MAX_COLOURING_MS });
  } catch (error) {
    // The error of a time-out belongs to the other context, so it is no instance of our `Error`.
    if (error instanceof RangeError || (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT')
      return undefined;
    throw error;
  }
}

/** The pieces of each line. Give the file from its start, since a comment or a string may have begun there. */
export function highlight(lines: readonly string[], file: string): Piece[][] {
  const text = lines.join('\n');
  const rows: Piece[][] = [[]];
  const add = (token: TokenStream, kind?: string): void => {
    if (Array.isArray(token)) for (const inner of token) add(inner, kind);
    else if (typeof token !== 'string') add(token.content, token.type);
    else {
      for (const [place, part] of token.split('\n').entries()) {
        if (place > 0) rows.push([]);
        if (part !== '') rows.at(-1)?.push(kind ? [part, kind] : [part]);
      }
    }
  };
  add(tokensOf(text, file) ?? text);
  return rows.slice(0, lines.length);
}
