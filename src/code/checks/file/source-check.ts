import type { FileIR, Position } from '../../ir/ir.js';
import { lineOf } from '../../ir/position.js';
import { MAX_OPTION_LINES } from '../limits.js';
import type { Notice } from '../notice.js';

/** The state of the checks on one parsed file. */
export class SourceCheck {
  notices: Notice[] = [];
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

  /** The IR gives literals no position, so the line of an option is looked up by its `word`. */
  report(at: Position, notice: Omit<Notice, 'line'>, word = '', isQuoted = false): void {
    const first = lineOf(at);
    const forms = isQuoted ? ['"', "'", '`'].map((quote) => word + quote) : [word];
    const holds = (line: string): boolean =>
      forms.some((form) => line.includes(form)) && !/^\s*(?:#|\/\/|\*)/.test(line);
    const offset = Array.from({ length: word ? MAX_OPTION_LINES : 0 }, (_, index) =>
      this.line(first + index),
    ).findIndex(holds);
    this.notices.push({ ...notice, line: first + Math.max(offset, 0) });
  }
}
