// What the trials of several parts share.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { ProbativeError } from '../../dist/core/errors.js';

export const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

export const number = (value) => value.toLocaleString('en-US');

export function bytes(value) {
  const power = [3, 2, 1].find((exponent) => value % 1024 ** exponent === 0) ?? 0;
  return `${number(value / 1024 ** power)} ${['bytes', 'KB', 'MB', 'GB'][power]}`;
}

export function duration(milliseconds) {
  const units = { days: 86_400_000, h: 3_600_000, min: 60_000, s: 1000, ms: 1 };
  const [unit, length] = Object.entries(units).find(([, size]) => milliseconds % size === 0 && milliseconds > size);
  return `${number(milliseconds / length)} ${unit}`;
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Whether `work` is refused with a message that matches. Any other failure is thrown. */
export async function isRefused(message, work) {
  try {
    await work();
    return false;
  } catch (error) {
    if (error instanceof ProbativeError && message.test(error.message)) return true;
    throw error;
  }
}

/** Runs the built command line to its end. */
export async function probative(args, { input, ...options } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], options);
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}

export const repeat = (count, piece, between = '\n') =>
  Array.from({ length: count }, (_, index) => piece(index)).join(between);

/** A limit whose value is one constant. */
export const limit = (name, edge, past, usual, isLimited, more = {}) => ({
  name,
  value: number(edge),
  past,
  edge,
  usual,
  isLimited,
  ...more,
});
