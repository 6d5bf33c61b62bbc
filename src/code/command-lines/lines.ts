// A shell line, read as its programs would read it. Quoting keeps a value from the shell, and not from them.
import { HOLE } from '../ir/partial-text.js';
import { opensInFolder, programName, programNamed } from './programs.js';
import { readCommand, runsInput, type Word } from './roles.js';

const WORD = /(?:[^\s'"]|'[^']*'?|"[^"]*"?)+/g;
/** Programs that build commands from what they read. */
const BUILDERS = /^(?:xargs|parallel)$/;

function wordsOf(command: string): Word[] {
  const texts = (command.match(WORD) ?? []).map((word) => word.replace(/['"]/g, ''));
  const first = texts.findIndex((text) => !/^\w+=/.test(text));
  return texts.slice(Math.max(0, first)).map((text) => ({ texts: [text], many: false }));
}

/** What a program makes of the word that `command` ends in, or of the next one. */
export type WordFate =
  | { is: 'data' }
  /** It goes to a program that is not known to leave it alone. With `isWhole`, the value starts the word. */
  | { is: 'argument'; of: string; isWhole: boolean }
  | { is: 'code'; of: string };

export function fateOfWord(command: string): WordFate {
  const words = wordsOf(command + HOLE);
  const last = words.at(-1)?.texts[0] ?? '';
  const isRedirection = /[<>]\s*['"]?[^\s'"]*$/.test(command);
  const { role, reader } = readCommand(words).parts.at(-1) ?? { role: 'argument', reader: '' };
  if (isRedirection || /^\w+=/.test(words[0]?.texts[0] ?? '') || programNamed(reader)?.kind === 'plain')
    return { is: 'data' };
  return role === 'code' ? { is: 'code', of: reader } : { is: 'argument', of: reader, isWhole: last === HOLE };
}

/** Whether `line` ends inside a word that its program opens as a file in a fixed folder. */
export function endsInOpenedFolder(line: string): boolean {
  const words = wordsOf((line.split(/[;|&\n]/).at(-1) ?? '') + HOLE);
  const reader = readCommand(words).parts.at(-1)?.reader ?? '';
  return opensInFolder(reader, words.at(-1)?.texts[0] ?? '');
}

/** A quick test of whether `fateOfWord` can find data: all other commands are judged nearly alike. */
export function isPlainCommand(command: string): boolean {
  const [name = ''] = /\S+/.exec(command.slice(0, 100)) ?? [];
  return programNamed(name)?.kind === 'plain' || /[<>]\s*\S*$/.test(command.slice(-100));
}

/** The program, if any, that runs what is piped to it. */
export function pipedRunner(line: string): string | undefined {
  for (const command of line.split(/(?<!\|)\|(?!\|)/).slice(1)) {
    const words = wordsOf(command.split(/[;&\n]/)[0] ?? '');
    const name = programName(words[0]?.texts[0] ?? '');
    if (BUILDERS.test(name) || runsInput(readCommand(words).input)) return name;
  }
  return undefined;
}
