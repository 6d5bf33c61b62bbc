import { existsSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';
import { ProbativeError } from '../../core/errors.js';
import { parseShell, type Word } from '../shell.js';

export const PLACEHOLDERS = ['task', 'model', 'tap_url', 'mcp_config', 'trial_dir'] as const;
export type Placeholders = Record<(typeof PLACEHOLDERS)[number], string>;
const PLACEHOLDER = new RegExp(`\\{(${PLACEHOLDERS.join('|')})\\}`, 'g');
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const NEEDS_SHELL = `No shell is used. For one, write: sh -c 'COMMAND "$1"' sh {task}`;

/** A command line split into words, with its placeholders still in them. */
export interface CommandTemplate {
  words: string[];
  /** Assignments written in front of the program. */
  variables: Record<string, string>;
}

interface Surroundings {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

function refusal(message: string, fix: string): ProbativeError {
  return new ProbativeError('bad_command', message, fix);
}

/** Splits as a shell would, with quotes, `$NAME` and `~/`. */
export function parseCommand(line: string, { cwd, env }: Surroundings): CommandTemplate {
  const commands = parseShell(process.platform === 'win32' ? line.replace(/\\(?!")/g, '/') : line);
  const [command] = commands;
  if (!command) throw refusal('The command is empty.', "Write it as 'COMMAND {task}'.");
  if (commands.length > 1 || command.output || command.input || command.document) {
    throw refusal(`The command has a pipe, a list or a redirection: ${line}`, NEEDS_SHELL);
  }
  const expand = (word: Word): string =>
    word
      .map((part) => {
        if ('script' in part) throw refusal(`The command has a substitution: ${line}`, NEEDS_SHELL);
        if ('text' in part) return part.text;
        const value = env[part.variable];
        if (value === undefined) throw refusal(`The command uses $${part.variable}, which is not set.`, 'Set it.');
        return value;
      })
      .join('')
      .replace(/^~(?=\/)/, () => env.HOME ?? '~');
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
  const looksLikePath = /^[^\s{]*(?:\/[^\s{]*|\w\.\w+)$/.test(path) || /^\.\.?\//.test(path);
  return looksLikePath && !isAbsolute(path) && existsSync(resolve(cwd, path)) ? option + resolve(cwd, path) : word;
}

export function parseAgentCommand(line: string, surroundings: Surroundings): CommandTemplate {
  const template = parseCommand(line, surroundings);
  if (!uses(template, 'task')) throw refusal(`The command has no {task}: ${line}`, "Write it as 'COMMAND {task}'.");
  const isScript = (word: string, index: number): boolean =>
    word.includes('{task}') &&
    /^-[a-z]*c$/.test(template.words[index - 1] ?? '') &&
    template.words.slice(0, index).some((earlier) => /^(?:ba|z|da|k)?sh$/.test(basename(earlier)));
  if (template.words.some(isScript)) {
    throw refusal('{task} stands inside a shell script, where the text of the task would be run.', NEEDS_SHELL);
  }
  return template;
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
  const names = words.map((word) => (word.startsWith('-') ? word : basename(word)));
  return names.find((name) => !launcher.test(name) && /^[\w.@-]+$/.test(name)) ?? names[0] ?? 'agent';
}
