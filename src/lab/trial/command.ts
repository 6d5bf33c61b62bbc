import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { ProbativeError } from '../../core/errors.js';
import { baseName } from '../evidence/programs.js';
import { parseShell, type Word } from '../shell.js';

const PLACEHOLDERS = ['task', 'model', 'tap_url', 'mcp_config', 'mcp_url', 'mcp_token', 'trial_dir'] as const;
export type Placeholders = Record<(typeof PLACEHOLDERS)[number], string>;
const PLACEHOLDER = new RegExp(`\\{(${PLACEHOLDERS.join('|')})\\}`, 'g');
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const NEEDS_SHELL = `No shell is used. For one, write: sh -c 'COMMAND "$1"' sh {task}`;

/** Stands for a backslash while a line is split. No command line can hold it. */
const KEPT_BACKSLASH = '\0';

/** A command line split into words, with its placeholders still in them. */
export interface CommandTemplate {
  words: string[];
  /** Assignments written in front of the program. */
  variables: Record<string, string>;
}

interface Surroundings {
  cwd: string;
  env: NodeJS.ProcessEnv;
  platform?: NodeJS.Platform;
}

function refusal(message: string, fix: string): ProbativeError {
  return new ProbativeError('bad_command', message, fix);
}

/** Splits as a shell would, with quotes, `$NAME` and `~/`. On Windows, a backslash escapes only a double quote. */
export function parseCommand(line: string, { cwd, env, platform = process.platform }: Surroundings): CommandTemplate {
  const commands = parseShell(platform === 'win32' ? line.replace(/\\(?!")/g, KEPT_BACKSLASH) : line);
  const [command] = commands;
  if (!command) throw refusal('The command is empty.', "Write it as 'COMMAND {task}'.");
  if (commands.length > 1 || command.output || command.input || command.document) {
    throw refusal(`The command has a pipe, a list or a redirection: ${line}`, NEEDS_SHELL);
  }
  const expand = (word: Word): string =>
    word
      .map((part) => {
        if ('script' in part) throw refusal(`The command has a substitution: ${line}`, NEEDS_SHELL);
        if ('text' in part) return part.text.replaceAll(KEPT_BACKSLASH, '\\');
        const value = env[part.variable];
        if (typeof value !== 'string')
          throw refusal(`The command uses $${part.variable}, which is not set.`, 'Set it.');
        return value;
      })
      .join('')
      .replace(/^~(?=[/\\])/, () => env.HOME ?? env.USERPROFILE ?? '~');
  const words = command.words.map(expand);
  const variables: Record<string, string> = {};
  for (let match = ASSIGNMENT.exec(words[0] ?? ''); match; match = ASSIGNMENT.exec(words[0] ?? '')) {
    variables[match[1] ?? ''] = match[2] ?? '';
    words.shift();
  }
  if (words.length === 0) throw refusal(`The command names no program: ${line}`, "Write it as 'COMMAND {task}'.");
  return { words: words.map((word) => anchored(word, cwd)), variables };
}

/** The agent starts in a scratch folder, where `./agent.js` would no longer be found. */
function anchored(word: string, cwd: string): string {
  const [, option = '', path = ''] = /^(--[\w-]+=)?(.*)$/s.exec(word) ?? [];
  const looksLikePath = (!/[\s{]/.test(path) && /[/\\]|\w\.\w+$/.test(path)) || /^\.\.?[/\\]/.test(path);
  return looksLikePath && !isAbsolute(path) && existsSync(resolve(cwd, path)) ? option + resolve(cwd, path) : word;
}

export function parseAgentCommand(line: string, surroundings: Surroundings): CommandTemplate {
  const template = parseCommand(line, surroundings);
  if (!uses(template, 'task')) throw refusal(`The command has no {task}: ${line}`, "Write it as 'COMMAND {task}'.");
  if (scriptsIn(template.words).some((script) => script.includes('{task}'))) {
    throw refusal('{task} stands inside a shell script, where the text of the task would be run.', NEEDS_SHELL);
  }
  return template;
}

/** The words that a shell among them would run: one for a POSIX shell, and all the rest for cmd and PowerShell. */
function scriptsIn(words: string[]): string[] {
  const from = (shell: RegExp): string[] => {
    const start = words.findIndex((word) => shell.test(baseName(word)));
    return start < 0 ? [] : words.slice(start);
  };
  const posix = from(/^(?:ba|z|da|k)?sh$/i).filter((_, index, all) => /^-[a-z]*c$/.test(all[index - 1] ?? ''));
  const windows = from(/^(?:cmd|pwsh|powershell)$/i);
  const flag = windows.findIndex((word) => /^(?:\/[ck]|-c|-command)$/i.test(word));
  return flag < 0 ? posix : [...posix, ...windows.slice(flag)];
}

export function uses({ words, variables }: CommandTemplate, placeholder: keyof Placeholders): boolean {
  return [...words, ...Object.values(variables)].some((word) => word.includes(`{${placeholder}}`));
}

/** One pass, word by word: whatever a value holds, it stays inside its one argument. */
export function fillCommand({ words, variables }: CommandTemplate, values: Placeholders): CommandTemplate {
  const fill = (word: string): string => word.replace(PLACEHOLDER, (_, name: keyof Placeholders) => values[name]);
  const filled = Object.entries(variables).map(([name, value]) => [name, fill(value)]);
  return { words: words.map(fill), variables: Object.fromEntries(filled) };
}

/** The program's name, or its script's where the program is only an interpreter. */
export function nameOf({ words }: CommandTemplate): string {
  const launcher = /^(?:node|npx|bun|deno|python[\d.]*|uvx?|run|env|-.*)$/;
  const names = words.map((word) => (word.startsWith('-') ? word : baseName(word)));
  return names.find((name) => !launcher.test(name) && /^[\w.@-]+$/.test(name)) ?? names[0] ?? 'agent';
}
