// The parts of a file that did not become IR, and why.
import { TooIntricate } from '../ir/budget.js';
import { Untranslatable } from '../languages/untranslatable.js';

export interface Fault {
  line: number;
  endLine: number;
  reason: string;
  /** The engine failed, and the file is not to blame. */
  isOurs?: true;
}

/** For an error that ended the reading of a file, all of which is then lost. */
export function faultOf(error: unknown, lines: number): Fault {
  const whole = { line: 1, endLine: lines };
  if (error instanceof Untranslatable) return { ...whole, reason: error.message };
  if (error instanceof TooIntricate) return { ...whole, reason: 'code that expands past the size limit' };
  if (error instanceof RangeError && error.message.includes('call stack'))
    return { ...whole, reason: 'nesting too deep to follow' };
  if (process.env.PROBATIVE_DEBUG) throw error;
  return { ...whole, reason: 'the engine failed on it', isOurs: true };
}

/** The names on the faults' lines, and on the line before each, where a broken call may start. */
export function namesNear(faults: readonly Fault[], masked: string): string[] {
  const lines = masked.split('\n');
  const names = new Set<string>();
  let next = 0;
  for (const { line, endLine } of faults.toSorted((left, right) => left.line - right.line)) {
    for (const text of lines.slice(Math.max(next, line - 2), endLine))
      for (const [name] of text.matchAll(/[\p{L}_][\p{L}\d_]*/gu)) names.add(name.toLowerCase());
    next = Math.max(next, endLine);
  }
  return [...names];
}
