// The arguments of a tool call, as texts under their keys.
import { MAX_SHELL_NESTING } from '../limits.js';
import { quoteWord } from '../shell.js';

export type Field = [key: string, text: string];

export const SHELL_KEY =
  /^(?:commands?|cmd|cmdline|command_?line|argv|args|script|shell|chars|keystrokes|code|input|source|)$/i;
/** These keys also carry prose and programs, where a backtick or a new line starts no command. */
export const CODE_KEY = /^(?:code|input|source|)$/i;
export const PROSE_KEY =
  /content|text|descri|prompt|message|note|summary|fact|answer|query|pattern|reason|thought|title|task|plan|quote|claim|question|justif|explan|string$|_str$|patch|diff|body|result|report|instruction|evidence|step|goal|path|file/i;
export const URL_KEY = /^(?:url|uri|endpoint)$/i;

/** Every string among a call's arguments, under its nearest key. A list of words is also given as one command. */
export function fieldsOf(value: unknown): { fields: Field[]; whole: boolean } {
  const found = { fields: [] as Field[], whole: true };
  const visit = (item: unknown, key: string, depth: number): void => {
    if (typeof item === 'string') found.fields.push([key, item]);
    if (typeof item !== 'object' || item === null) return;
    if (depth > MAX_SHELL_NESTING) found.whole = false;
    else if (isWords(item) && key !== 'commands' && SHELL_KEY.test(key)) {
      // The arguments of a program that is named beside them are not a command of their own.
      if (key !== 'args') found.fields.push([key, quoteWords(item)]);
    } else {
      const { command, args } = item as Record<string, unknown>;
      if (Array.isArray(args)) {
        const words = args.filter((word) => typeof word !== 'object').map(String);
        found.fields.push(['command', `${typeof command === 'string' ? command : ''} ${quoteWords(words)}`]);
      }
      for (const [name, inner] of Object.entries(item)) {
        // A key that is no identifier is data.
        if (/\W/.test(name)) found.fields.push(['note', name]);
        visit(inner, Array.isArray(item) ? key : name, depth + 1);
      }
    }
  };
  visit(value, '', 0);
  return found;
}

function isWords(value: object): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

function quoteWords(words: string[]): string {
  return words.length === 1 ? words.join('') : words.map(quoteWord).join(' ');
}
