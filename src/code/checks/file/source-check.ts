import type { FileIR, Position } from '../../ir/ir.js';
import { lineOf } from '../../ir/position.js';
import type { Notice, SeenSetting } from '../../notice.js';
import { MAX_OPTION_LINES } from '../limits.js';

/** The state of the checks on one parsed file. */
export class SourceCheck {
  notices: Notice[] = [];
  readonly settings: SeenSetting[] = [];
  /** Lines at which options nest too deep to be checked. */
  readonly tooDeep = new Set<number>();
  /** What the whole file is about. */
  topics = 0;
  private split: string[] | undefined;

  constructor(
    readonly ir: FileIR,
    private readonly text: string,
  ) {}

  line(number: number): string {
    this.split ??= this.text.split('\n');
    return this.split[number - 1] ?? '';
  }

  report(at: Position, notice: Omit<Notice, 'line'>, word = '', isQuoted = false): void {
    this.notices.push({ ...notice, line: this.lineWith(at, word, isQuoted) });
  }

  /** The IR gives literals no position, so the line of an option is looked up by its `word`. */
  lineWith(at: Position, word: string, isQuoted = false): number {
    const first = lineOf(at);
    const forms = isQuoted ? ['"', "'", '`'].map((quote) => word + quote) : [word];
    const holds = (line: string): boolean =>
      forms.some((form) => line.includes(form)) && !/^\s*(?:#|\/\/|\*)/.test(line);
    const offset = Array.from({ length: word ? MAX_OPTION_LINES : 0 }, (_, index) =>
      this.line(first + index),
    ).findIndex(holds);
    return first + Math.max(offset, 0);
  }
}
