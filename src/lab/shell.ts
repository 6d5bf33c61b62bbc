// Reads shell text. Nothing here runs it.

export type WordPart = { text: string } | { variable: string } | { script: string };
export type Word = WordPart[];

export interface ShellCommand {
  words: Word[];
  /** What joins it to the next command. */
  joiner: '|' | '&&' | '||' | ';';
  /** Where `>` or `>>` sends its standard output. */
  output?: { file: Word; append: boolean };
  /** The file after `<`. */
  input?: Word;
  /** A here-document or here-string. */
  document?: Word;
}

const OPERATOR = /&&|\|\||\|&?|[;\n()]|&(?!>)/y;
const REDIRECT = /(\d?|&)(<<<|<<-?|>>|>&|>|<)(?!\()/y;
const VARIABLE = /\$(?:\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))/y;
const ENDS_WORD = /[\s;&|()<>]/;

/** Lenient, because models write broken shell too: an open quote runs to the end. */
export function parseShell(script: string): ShellCommand[] {
  return new Reader(script).commands();
}

/** A word with its variables and substitutions left as written. */
export function spell(word: Word | undefined): string {
  const spellPart = (part: WordPart): string => {
    if ('text' in part) return part.text;
    return 'variable' in part ? `$${part.variable}` : `$(${part.script})`;
  };
  return (word ?? []).map(spellPart).join('');
}

export function quoteWord(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

class Reader {
  private position = 0;
  private pending: { command: ShellCommand; end: string; literal: boolean }[] = [];

  constructor(private readonly source: string) {}

  commands(): ShellCommand[] {
    const commands: ShellCommand[] = [];
    let command: ShellCommand = { words: [], joiner: ';' };
    while (this.position < this.source.length) {
      if (this.match(/(?:[^\S\n]|\\\n)+|#[^\n]*/y)) continue;
      const operator = this.match(OPERATOR)?.[0];
      if (operator === undefined) {
        const redirect = this.match(REDIRECT);
        if (redirect) this.redirect(command, redirect[1] ?? '', redirect[2] ?? '');
        else command.words.push(this.word());
        continue;
      }
      if (operator === '\n') this.documents();
      if (command.words.length === 0) continue;
      if (operator === '&&' || operator === '||') command.joiner = operator;
      else if (operator.startsWith('|')) command.joiner = '|';
      commands.push(command);
      command = { words: [], joiner: ';' };
    }
    return command.words.length > 0 ? [...commands, command] : commands;
  }

  private match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.position;
    const found = pattern.exec(this.source) ?? undefined;
    if (found) this.position = pattern.lastIndex;
    return found;
  }

  private redirect(command: ShellCommand, stream: string, operator: string): void {
    this.match(/[ \t]+/y);
    const literal = /['"\\]/.test(this.source[this.position] ?? '');
    const target = this.word();
    if (operator === '<<<') command.document = target;
    else if (operator.startsWith('<<')) this.pending.push({ command, end: spell(target), literal });
    else if (operator === '<') command.input = target;
    else if (operator !== '>&' && stream !== '2') command.output = { file: target, append: operator === '>>' };
  }

  private documents(): void {
    for (const { command, end, literal } of this.pending.splice(0)) {
      let text = '';
      while (this.position < this.source.length) {
        const line = this.match(/[^\n]*\n?/y)?.[0] ?? '';
        if (line.trim() === end) break;
        text += line;
      }
      command.document = literal ? [{ text }] : new Reader(text).expandable(undefined);
    }
  }

  private word(): Word {
    const parts: Word = [];
    if (this.match(/[<>]\(/y)) return [{ script: this.untilClosingParenthesis() }];
    while (this.position < this.source.length && !ENDS_WORD.test(this.source.charAt(this.position))) {
      const quoted = this.match(/'([^']*)'?|\\\n|\\(.?)/y);
      if (quoted) parts.push({ text: quoted[1] ?? quoted[2] ?? '' });
      else if (this.match(/"/y)) for (const part of this.expandable('"')) parts.push(part);
      else parts.push(this.expansion() ?? { text: this.match(/.[^\s;&|()<>'"\\$`]*/sy)?.[0] ?? '' });
    }
    return parts;
  }

  /** The inside of double quotes, or of a here-document. */
  private expandable(end: string | undefined): Word {
    const parts: Word = [];
    while (this.position < this.source.length) {
      if (this.source[this.position] === end) {
        this.position++;
        break;
      }
      const escaped = this.match(end ? /\\\n|\\(["\\$`])/y : /\\\n|\\([\\$`])/y);
      if (escaped) parts.push({ text: escaped[1] ?? '' });
      else parts.push(this.expansion() ?? { text: this.match(/.[^"\\$`]*/sy)?.[0] ?? '' });
    }
    return parts;
  }

  private expansion(): WordPart | undefined {
    if (this.match(/\$\(/y)) return { script: this.untilClosingParenthesis() };
    const backticks = this.match(/`([^`]*)`?/y);
    if (backticks) return { script: backticks[1] ?? '' };
    const variable = this.match(VARIABLE);
    return variable && { variable: variable[1] ?? variable[2] ?? '' };
  }

  private untilClosingParenthesis(): string {
    const start = this.position;
    for (let depth = 1; this.position < this.source.length; ) {
      const piece = this.match(/'[^']*'?|"[^"]*"?|\\.?|[()]|[^'"\\()]+/sy)?.[0];
      if (piece === '(') depth++;
      if (piece === ')' && --depth === 0) return this.source.slice(start, this.position - 1);
    }
    return this.source.slice(start);
  }
}
