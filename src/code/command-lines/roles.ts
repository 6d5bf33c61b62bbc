// Reading a command's words as its programs would: which word names a program, which is a script, which is only data.
import { HOLE } from '../ir/partial-text.js';
import { type Program, programName, programNamed } from './programs.js';

export interface Word {
  /** The texts that it may be, with a hole for each unknown part. */
  texts: readonly string[];
  /** It stands for any number of words. */
  many: boolean;
}

/** From the mildest up. An `operand` cannot be an option, and goes to a program that never runs one. */
const ROLES = ['operand', 'argument', 'likely_script', 'script', 'program', 'code'] as const;
export type Role = (typeof ROLES)[number];

/** What becomes of standard input, from the mildest up. A `script` is a POSIX shell's, and `code` any other language's. */
const INPUTS = ['data', 'unknown', 'script', 'code'] as const;
export type InputUse = (typeof INPUTS)[number];

/** A word's role, and the program that reads it. */
interface Part {
  role: Role;
  reader: string;
}

export interface Reading {
  parts: Part[];
  input: InputUse;
}

const SCRIPT_OPTION = /^(-[A-Za-z]*c[A-Za-z]*|--command)$/;
const SHELL_VALUED = /^([-+][A-Za-z]*[oO]|--rcfile|--init-file)$/;
const ONLY_REPORTS = /^(--version|--help|-V)$/;
const UNNAMED = 'a program';

/** A word that may be several texts gets the gravest role that any of them leads to. */
export function readCommand(words: readonly Word[]): Reading {
  const reader = new CommandReader(words);
  reader.command(0);
  const parts = words.map((_, index): Part => reader.parts[index] ?? { role: 'argument', reader: UNNAMED });
  return { parts, input: reader.input };
}

/** What a whole command line does with standard input. Each command of a list or pipeline may read it. */
export function inputOfLine(line: string): InputUse {
  const uses = line.split(/[;|&\n]+/).map((command, index) => {
    const texts = command.split(/\s+/).filter((text) => text !== '' && !/^\w+=|^\d*>/.test(text));
    const isFed = texts.some((text) => text.startsWith('<')) || (index > 0 && /(^|[^|])\|([^|]|$)/.test(line));
    return isFed ? 'unknown' : readCommand(texts.map((text) => ({ texts: [text], many: false }))).input;
  });
  return uses.reduce((left, right) => graver(INPUTS, left, right));
}

export function runsInput(use: InputUse): boolean {
  return use === 'script' || use === 'code';
}

function graver<Item>(order: readonly Item[], left: Item, right: Item): Item {
  return order.indexOf(right) > order.indexOf(left) ? right : left;
}

class CommandReader {
  readonly parts: (Part | undefined)[] = [];
  input: InputUse = 'data';
  private readonly started = new Set<number>();

  constructor(private readonly words: readonly Word[]) {}

  /** Reads the command that begins with this word. */
  command(start: number): void {
    const word = this.words[start];
    if (!word || this.started.has(start)) return;
    this.started.add(start);
    this.give(start, word.many ? 'likely_script' : 'program', UNNAMED);
    for (const text of word.texts) {
      const name = programName(text);
      this.run(programNamed(text), start + 1, name === '' || name.includes(HOLE) ? UNNAMED : name);
    }
  }

  private run(program: Program | undefined, from: number, name: string): void {
    if (program?.kind === 'shell') this.shell(from, name);
    else if (program?.kind === 'interpreter') this.interpreter(program, from, name);
    else if (program?.kind === 'wrapper') this.wrapper(program, from, name);
    else if (program?.kind === 'windows') this.windows(from, name);
    else if (program?.kind === 'plain') this.plain(from, name);
    else if (program?.kind === 'host') {
      const verb = this.words.findIndex((_, index) => index >= from && this.may(index, program.verbs));
      this.arguments(from, name, verb < 0 ? undefined : verb + 1);
      if (verb >= 0) this.run(program.next, verb + 1, name);
    } else {
      if (program?.kind === 'batch') this.reads('script');
      // Where the program is a setting, such as `$SHELL`, its option tells what it is.
      if (name === UNNAMED && this.may(from, /^[-/]c$/i)) this.give(from + 1, 'likely_script', name);
      this.arguments(from, name);
    }
  }

  private shell(from: number, name: string): void {
    let [index, hasScript, readsInput] = [from, false, false];
    for (; this.isOption(index, /^[-+/]./) && !this.isPath(index); index++) {
      if (this.onlyReports(index)) return;
      hasScript ||= this.may(index, SCRIPT_OPTION);
      readsInput ||= this.may(index, /^-[A-Za-z]*s[A-Za-z]*$/);
      this.give(index, 'code', name);
      if (this.may(index, SHELL_VALUED)) this.give(++index, 'program', name);
    }
    if (index >= this.words.length || readsInput || this.may(index, /^(-|\/dev\/stdin)$/)) this.reads('script');
    if (!readsInput) this.give(index++, hasScript ? 'script' : 'program', name);
    this.arguments(index, `a script that ${name} runs`);
  }

  private interpreter(program: Extract<Program, { kind: 'interpreter' }>, from: number, name: string): void {
    let [index, hasCode] = [from, false];
    for (; this.isOption(index, /^-./) && !this.may(index, /^-m$/); index++) {
      if (this.onlyReports(index)) return;
      this.give(index, 'code', name);
      if (this.may(index, program.code)) {
        hasCode = true;
        this.give(++index, 'code', name);
      } else if (program.valued && this.may(index, program.valued)) this.give(++index, 'argument', name);
    }
    if (this.may(index, /^-m$/)) index++;
    if (!hasCode && (index >= this.words.length || this.may(index, /^(-|\/dev\/stdin)$/))) this.reads('code');
    if (!hasCode) this.give(index++, program.inline ? 'code' : 'program', name);
    this.arguments(index, program.inline ? name : `a script that ${name} runs`);
  }

  private wrapper(program: Extract<Program, { kind: 'wrapper' }>, from: number, name: string): void {
    let [index, operands, hasCode] = [from, program.operands ?? 0, false];
    for (; index < this.words.length && !this.words[index]?.many; index++) {
      if (this.onlyReports(index)) return;
      if (program.code && this.may(index, program.code)) {
        hasCode ||= !program.joins;
        this.give(++index, 'script', name);
      } else if (program.valued && this.may(index, program.valued)) this.give(++index, 'argument', name);
      else if (this.isOption(index, /^(-|\w+=)/)) this.give(index, 'argument', name);
      // A host's name that begins with input may be an option that runs a command.
      else if (operands-- > 0)
        this.give(index, program.joins && this.may(index, /^\uFFFC/) ? 'program' : 'argument', name);
      else break;
    }
    // With no command, `ssh host`, `su` and `sudo -s` start a shell.
    if (index >= this.words.length && !hasCode && name !== 'env') this.reads('script');
    if (program.joins) this.joined(index, name);
    else this.command(index);
  }

  /** The words are joined with spaces, and a shell runs the line. */
  private joined(from: number, name: string): void {
    const words = this.words.slice(from);
    for (const index of words.keys()) this.give(from + index, 'script', name);
    if (words.length > 0) this.reads(inputOfLine(words.map(({ texts }) => texts[0]).join(' ')));
  }

  private windows(from: number, name: string): void {
    const file = this.words.findIndex((_, index) => index >= from && this.may(index, /^-f(ile)?$/i));
    const end = file < 0 ? this.words.length : file + 2;
    for (let index = from; index < end; index++) this.give(index, 'code', name);
    const last = this.words.length - 1;
    if (last < from || this.isOption(last, /^[-/]/)) this.reads('code');
    this.arguments(end, `a script that ${name} runs`);
  }

  private plain(from: number, name: string): void {
    let optionsEnded = false;
    for (const [index, { texts, many }] of this.words.entries()) {
      if (index < from) continue;
      const isOperand = optionsEnded || texts.every((text) => /^[^-\uFFFC]/.test(text));
      this.give(index, isOperand && !many ? 'operand' : 'argument', name);
      optionsEnded ||= !many && texts.every((text) => text === '--');
    }
  }

  /** A program that is not in the table may be a wrapper too, so a shell with a script among its words counts. */
  private arguments(from: number, name: string, end = this.words.length): void {
    this.reads('unknown');
    for (let index = from; index < end; index++) {
      const { texts, many } = this.words[index] as Word;
      const next = many ? index : index + 1;
      const startsScript = texts.some((text) => {
        const program = programNamed(text);
        if (program?.kind === 'windows') return this.may(next, /^[-/]c(ommand)?$/i);
        if (program?.kind === 'interpreter') return !program.inline && this.may(next, program.code);
        return program?.kind === 'shell' && this.may(next, SCRIPT_OPTION);
      });
      this.give(index, 'argument', name);
      if (startsScript) this.command(index);
    }
  }

  private give(index: number, role: Role, reader: string): void {
    const part = this.parts[index];
    if (!part || graver(ROLES, part.role, role) !== part.role) this.parts[index] = { role, reader };
  }

  private reads(use: InputUse): void {
    this.input = graver(INPUTS, this.input, use);
  }

  private may(index: number, pattern: RegExp): boolean {
    return this.words[index]?.texts.some((text) => pattern.test(text)) ?? false;
  }

  private onlyReports(index: number): boolean {
    return this.words[index]?.texts.every((text) => ONLY_REPORTS.test(text)) ?? false;
  }

  private isOption(index: number, pattern: RegExp): boolean {
    return !this.words[index]?.many && this.may(index, pattern);
  }

  /** `/c` is an option where a branch chose between `sh` and `cmd`. `/srv/job.sh` is not. */
  private isPath(index: number): boolean {
    return this.words[index]?.texts.every((text) => /^\/(?![ck]$)/i.test(text)) ?? false;
  }
}
