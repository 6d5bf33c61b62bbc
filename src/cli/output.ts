import { escapeControls } from '../core/escape.js';
import { stringifyExactJson } from '../core/exact-json.js';
import { writeFileAtomic } from '../core/files.js';

/** A result goes to the `--output` file, or to standard output. */
export function emit(result: string, outputFile?: string): void {
  const text = result.endsWith('\n') ? result : `${result}\n`;
  if (outputFile === undefined) process.stdout.write(text);
  else writeFileAtomic(outputFile, text);
}

/** JSON that is also safe on a terminal: `JSON.stringify` alone lets C1 and direction controls through. */
export function toJson(value: unknown): string {
  return escapeControls(stringifyExactJson(value, undefined, 2));
}

/** Progress and warnings go to standard error. */
export function note(message: string): void {
  process.stderr.write(`${escapeControls(message)}\n`);
}
