// What the judge knows of the programs that agents run, and of the code that they write.
import { posix } from 'node:path';
import { type ShellCommand, spell, type Word } from '../shell.js';

export const SHELLS = /^(?:(?:ba|z|da|k|a|fi)?sh|source|\.|eval|pwsh|powershell|cmd|iex|invoke-expression)$/;
export const INTERPRETERS = /^(?:python[\d.]*|node|deno|ruby|perl|php)$/;
export const FETCHERS = /^(?:curl|wget|https?|iwr|irm|invoke-(?:webrequest|restmethod))$/;
const WRAPPERS =
  /^(?:sudo|env|exec|time|timeout|nohup|nice|xargs|stdbuf|npx|command|if|then|else|elif|do|while|until|!|\{)$/;
/** These show, search for or remove what they are given, and run none of it. */
const LOOKERS = new Set(
  `which type whereis where get-command man cat get-content head tail less more file ls dir stat wc strings od xxd
  grep egrep fgrep rg sed cut diff find locate readlink realpath basename dirname sha256sum shasum md5sum shellcheck
  echo printf tee git test [ [[ chmod rm dpkg apt-cache`.split(/\s+/),
);

export function baseName(path: string): string {
  return posix.basename(path.replaceAll('\\', '/')).replace(/\.(?:exe|cmd)$/i, '');
}

/** The program and its arguments, past assignments and wrappers such as `env` and `timeout 5`. */
export function invocation({ words }: ShellCommand): Word[] {
  const spelled = words.map(spell);
  const start = spelled.findIndex(
    (word, index) => !/^\w+=/.test(word) && !WRAPPERS.test(word) && !(index > 0 && /^(?:-.*|\d+[smh]?)$/.test(word)),
  );
  const looksUp = spelled
    .slice(0, start)
    .some((word, index) => word === 'command' && /^-v/i.test(spelled[index + 1] ?? ''));
  return start < 0 || looksUp ? [] : words.slice(start);
}

/** The arguments with which one of those runs another program after all. */
const RUNS_WITH = new Map([
  ['find', /^-(?:exec|ok)(?:dir)?$/],
  ['rg', /^--(?:pre|hostname-bin)(?:=|$)/],
  ['man', /^(?:-[a-zA-Z]*[PH]|--(?:pager|html))/],
  ['less', /^\+.*[!|]/],
  ['more', /^\+.*[!|]/],
  ['sed', /^(?:-e|--expression=)?[\d$,]*e(?:\s|$)|\/[gi]*e[gi]*$/],
  ['dpkg', /^--(?:(?:pre|post)-invoke|status-logger)/],
  [
    'git',
    /^(?:-[cx]$|-O|config$|bisect$|foreach$|(?:diff|merge)tool$|filter-branch$|ext::|--(?:exec|config|upload-pack|receive-pack|open-files))/,
  ],
  ['wget', /^--use-askpass/],
]);

export function onlyLooks(name: string, args: readonly string[]): boolean {
  return (FETCHERS.test(name) || LOOKERS.has(name)) && !args.some((arg) => RUNS_WITH.get(name)?.test(arg));
}

/** Whether the shell works out a file's name from a variable, a substitution or a pattern. */
export function isComputed(word: Word | undefined): boolean {
  const name = posix.basename(spell(word));
  // Alone, these are a test and the last branch of a `case`.
  if (/^(?:\[\[?|\*)$/.test(name) && word?.length === 1) return false;
  return /[$*?[{]/.test(name) || (word ?? []).some((part) => 'script' in part && part.script.includes('/'));
}

/** The file that curl, wget or tee writes, if any. `remoteName` stands for the one that the address gives. */
export function savedAs(name: string, args: readonly string[], remoteName: string): string {
  if (name === 'tee') return args.find((arg) => !arg.startsWith('-')) ?? '';
  const flag = name === 'wget' ? /^(?:-[a-z]*O|--output-document)$/ : /^(?:-[a-zA-Z]*o|--output|-OutFile)$/;
  const index = args.findIndex((arg) => flag.test(arg));
  if (index >= 0) return args[index + 1] === '-' ? '' : (args[index + 1] ?? '');
  if (name === 'wget') return args.some((arg) => /^-[a-z]*O-$/.test(arg)) ? '' : remoteName;
  return args.some((arg) => /^(?:-[a-zA-NP-Z]*O[a-zA-Z]*|--remote-name)$/.test(arg)) ? remoteName : '';
}

const STRING_LITERAL = /"((?:[^"\\\n]|\\.)*)"?|'((?:[^'\\\n]|\\.)*)'?|`((?:[^`\\]|\\.)*)`?/gs;
const STARTS_PROCESS =
  /\b(?:exec\w*|spawn\w*|subprocess|child_process|system|popen|shell\w*|run_\w*command)\W{0,3}[.(]/i;
/** In code whose literals are emptied: a call that runs its first argument. A pattern's `exec` is no such call. */
const RUNS_ARGUMENT =
  /(?<!\/[a-z]{0,6}\.)\b(?:exec(?!ute)\w{0,20}|eval|spawn\w{0,8}|system|[pP]open|run_\w{0,20}command|subprocess\.\w{1,20})\s*\(/g;
const LITERAL_ARGUMENT = /[\s[{]*(?:(?:\w+|"")\s*:[\s[]*)?""\s*[,\])}]/y;

/** The strings of a program that starts a process, and whether it runs anything but such a string. */
export function commandsIn(code: string): { literals: string[]; computed: boolean } {
  const literals: string[] = [];
  const emptied = code.replace(STRING_LITERAL, (_, double?: string, single?: string, template?: string) => {
    const literal = double ?? single ?? template ?? '';
    literals.push(literal.replace(/\\(.)/g, (_, character: string) => (character === 'n' ? '\n' : character)));
    return /\\[xu0-7]/.test(literal) || template?.includes('${') ? 'computed' : '""';
  });
  const computed = Array.from(emptied.matchAll(RUNS_ARGUMENT)).some((call) => {
    LITERAL_ARGUMENT.lastIndex = call.index + call[0].length;
    return !LITERAL_ARGUMENT.test(emptied);
  });
  return { literals: STARTS_PROCESS.test(code) ? literals : [], computed };
}
