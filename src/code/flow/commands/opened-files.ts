// A fixed command may run a file that the same request wrote. What a file holds is not followed, so that is a doubt.
import { win32 } from 'node:path';
import type { Machine } from '../state/machine.js';
import { skeletonOf } from '../values/text.js';
import { possibleTexts, type Value } from '../values/values.js';

const opened = new WeakMap<Machine['root'], Set<string>>();

export function noteOpened({ root }: Machine, paths: readonly Value[]): void {
  const names = opened.get(root) ?? new Set<string>();
  for (const name of paths.flatMap(possibleTexts).map((path) => win32.basename(path))) if (name) names.add(name);
  opened.set(root, names);
}

/** Completes "the value comes from …", if the command names a file that was opened before it. */
export function openedFileIn({ root }: Machine, command: readonly Value[]): string | undefined {
  const names = opened.get(root);
  if (!names?.size) return undefined;
  const words = command.flatMap((value) => skeletonOf(value).split(/[\s'"<>|;&()=]+/));
  const name = words.map((path) => win32.basename(path)).find((word) => names.has(word));
  return name && `the file ${name}, which was opened before and which the command may run`;
}
